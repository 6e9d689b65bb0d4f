#include "mass.hpp"

#include "object.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

// Within these limits a mass and its inverse fit a float with room to spare.
constexpr float least_mass = 1e-9F;
constexpr float most_mass = 1e15F;

/// A body without a solid collider moves as a ball of this inertia, and by default of one kilogram.
constexpr float bare_inertia = 0.1F;

/// One collider's share, along the body's axes.
struct Lump {
    float kilograms = 0;
    Vec3 centre;
    Mat3 inertia;
};

Lump lump_of(const Object& collider) {
    const MassProperties shape = mass_properties(collider.geometry);
    const float kilograms = std::clamp(collider.density * shape.volume, least_mass, most_mass);
    if (!collider.is_part()) {
        return {kilograms, shape.centre, shape.inertia};
    }
    const Mat3 axes = axes_of(collider.local_rotation);
    return {kilograms, collider.local_position + axes * shape.centre, turned(shape.inertia, axes)};
}

/// What the parallel axis theorem adds for one kilogram at `offset`.
Mat3 inertia_of_point(Vec3 offset) {
    return diagonal(all_parts(dot(offset, offset))) +
           Mat3{offset * -offset.x, offset * -offset.y, offset * -offset.z};
}

Lump join(const Lump& a, const Lump& b) {
    const float kilograms = a.kilograms + b.kilograms;
    const float share_a = a.kilograms / kilograms;
    const float share_b = b.kilograms / kilograms;
    const Vec3 between = b.centre - a.centre;
    return {kilograms, a.centre + between * share_b,
            a.inertia * share_a + b.inertia * share_b +
                inertia_of_point(between) * (share_a * share_b)};
}

} // namespace

BodyMass weigh(const Object& body) {
    Lump whole;
    each_member(body, [&](const Object& collider) {
        if (collider.is_solid()) {
            whole = whole.kilograms > 0 ? join(whole, lump_of(collider)) : lump_of(collider);
        }
    });
    if (whole.kilograms == 0) {
        whole = {1, {}, diagonal(all_parts(bare_inertia))};
    }

    const Mat3& inertia = whole.inertia;
    const float per_size = 1 / (inertia.x.x + inertia.y.y + inertia.z.z);
    const float kilograms = body.settings.mass > 0 ? body.settings.mass : whole.kilograms;
    return {.kilograms = std::clamp(kilograms, least_mass, most_mass),
            .centre = whole.centre,
            .spins_evenly = inertia == diagonal(all_parts(inertia.x.x)),
            .inverse_inertia = inverse(inertia * per_size) * per_size,
            .inertia = inertia};
}

InverseMass inverse_mass_of(const Object& body) {
    if (!body.is_dynamic()) {
        return {};
    }
    const BodyMass& mass = body.mass;
    const float per_kilogram = 1 / mass.kilograms;
    const Vec3 linear = free_axes(body.settings.plane) * per_kilogram;
    if (body.settings.plane != Plane::none) {
        const Vec3 axis = free_turns(body.settings.plane);
        const Vec3 own_axis = inverse(body.rotation) * axis;
        return {linear, diagonal(axis * (per_kilogram / dot(own_axis, mass.inertia * own_axis)))};
    }
    const Mat3 angular = mass.inverse_inertia * per_kilogram;
    return {linear, mass.spins_evenly ? angular : turned(angular, axes_of(body.rotation))};
}

} // namespace orrery::physics
