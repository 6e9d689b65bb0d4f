// The ways in which `collide` treats each kind of pair, and what they share.
#pragma once

#include "patch.hpp"

namespace orrery::physics {

/// A shape that dips below the plane of a face by less than this part of the smaller shape's size
/// is only skimming it. Its contact with that face's rim is left out, or it would trip on the seams
/// of a tiled floor.
inline constexpr float skimming_depth = 0.005F;

/// Lengths within this part of the smaller shape's size count as equal. Otherwise rounding would
/// choose between near equals, anew on each tick.
inline constexpr float preference = 0.002F;

/// Within this part of the smaller shape's size from the nearest points, the plane between them
/// stands in well for the shapes.
inline constexpr float short_travel = 0.25F;

inline float size_of(const Convex& a, const Convex& b) {
    return std::min(a.ball.radius, b.ball.radius);
}

inline float slack_of(const Convex& a, const Convex& b) {
    return preference / 2 * size_of(a, b);
}

/// Compilers turn `std::max` with zero into a branch, which a pile of bodies makes a coin toss.
inline float positive_part(float value) {
    return (std::abs(value) + value) / 2;
}

/// How much of a gap along `normal` the travel closes.
inline float closing_along(Vec3 travel, Vec3 normal) {
    return positive_part(-dot(travel, normal));
}

/// A round shape meets a rim with nearly the face's normal. That makes it hop only if it moves
/// toward the rim, and at rest the rim must bear it.
inline bool rolls_toward(Vec3 travel, Vec3 normal, float size) {
    return closing_along(travel, normal) > skimming_depth / 16 * size;
}

/// Whether the travel would carry a shape through the plane at the nearest points, more than
/// `drift` away from them, where the other shape might not be.
inline bool needs_cast(Vec3 travel, Vec3 normal, float gap, float drift) {
    const float closing = closing_along(travel, normal);
    if (gap <= 0 || closing <= gap) {
        return false;
    }
    const Vec3 across = cross(travel, normal) * (gap / closing);
    return dot(across, across) > drift * drift;
}

inline void restart(Manifold& manifold, Vec3 normal) {
    manifold.normal = normal;
    manifold.count = 0;
    manifold.features = {};
}

inline void rotate(Manifold& manifold, const Mat3& axes) {
    manifold.normal = axes * manifold.normal;
    for (ManifoldPoint& point : std::span(manifold.storage.data(), manifold.count)) {
        point.anchor = axes * point.anchor;
    }
}

/// Makes the second shape, whose origin is at `offset`, the first.
inline void swap_shapes(Manifold& manifold, Vec3 offset) {
    for (ManifoldPoint& point : std::span(manifold.storage.data(), manifold.count)) {
        point.anchor += manifold.normal * point.separation - offset;
    }
    manifold.normal = -manifold.normal;
}

inline Encounter reversed(const Encounter& encounter) {
    return {-encounter.offset, -encounter.travel, encounter.margin};
}

/// Along `axes`.
inline Encounter seen_from(const Mat3& axes, const Encounter& encounter) {
    const Mat3 back = transposed(axes);
    return {back * encounter.offset, back * encounter.travel, encounter.margin};
}

/// The moment of a tick that gives a contact its normal.
struct Meeting {
    SurfaceHit gap;
    Vec3 moved; ///< By the second shape, until then.
};

/// Now, unless that needs a cast: then it is the first touch, or the nearest approach of shapes
/// that pass within the margin. Nothing if they need no contact.
std::optional<Meeting> find_meeting(const Convex& a, const Convex& b, const Encounter& encounter);

/// Whether `other` stays clear of a face of `owner` all tick, although they are nearest elsewhere:
/// at `nearest` on `other`, along `normal`.
bool skims_rim(const Convex& owner, const Convex& other, const Encounter& encounter, Vec3 nearest,
               Vec3 normal);

/// Takes the points of a meeting back to now, and drops those that are out of reach. They stay
/// under the second shape, so that they give it no leverage that it will not have.
void rewind_patch(Patch& patch, const Meeting& meeting, const Encounter& encounter);

// Each returns how many manifolds it wrote.

std::uint32_t collide_spheres(float radius_a, float radius_b, const Encounter& encounter,
                              Manifold& manifold);
std::uint32_t collide_box_and_sphere(const Posed& box, const Posed& sphere,
                                     const Encounter& encounter, Manifold& manifold);
std::uint32_t collide_boxes(const Posed& a, const Posed& b, const Encounter& encounter,
                            Manifold& manifold);

/// Any two convex shapes. The three above are its short cuts.
std::uint32_t collide_convex(const Posed& a, const Posed& b, const Encounter& encounter,
                             Manifold& manifold);

std::uint32_t collide_surface(const Posed& surface, const Posed& shape, const Encounter& encounter,
                              std::span<Manifold, max_manifolds> manifolds);

} // namespace orrery::physics
