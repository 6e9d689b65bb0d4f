#include "ground.hpp"

#include "slide.hpp"

#include <algorithm>

namespace orrery::character {
namespace {

constexpr float flat = 0.99999F;
constexpr float behind_edge = 0.01F;
constexpr float wedge_probe = 0.02F;

/// A character that followed the last tremors of a dynamic body would keep it awake.
constexpr float tremor_speed = 0.01F;

/// As physics holds a spin.
Vec3 held_spin(Vec3 angular) {
    const auto part = [](float value) { return std::clamp(value, -1e4F, 1e4F); };
    return {part(angular.x), part(angular.y), part(angular.z)};
}

/// The round end of a capsule meets the edge of a step at any angle, so the slope that counts is
/// that of the surface `inward` from the touch.
std::optional<Touch> find_tread(const Surroundings& around, const Touch& touch, float inward) {
    const float above = 6 * inward;
    const Vec3 start =
        touch.point - normalize(around.level(touch.normal)) * inward + around.up() * above;
    const std::optional<Touch> tread = around.look_down(start, above + 2 * behind_edge);
    return tread && tread->distance > 0 && around.is_walkable(tread->normal) ? tread : std::nullopt;
}

bool is_wedged(const Surroundings& around, Vec3 place) {
    const Vec3 end = slide(around, place, around.up() * -wedge_probe, Gait::glide).end;
    return dot(place - end, around.up()) < wedge_probe / 10;
}

} // namespace

std::optional<Ground> find_ground(const Surroundings& around, Vec3 from, float reach) {
    const Vec3 up = around.up();
    const std::optional<Touch> touch = around.sweep(from, -up, reach);
    if (!touch) {
        return std::nullopt;
    }
    Ground ground{*touch, touch->distance > leeway ? from - up * touch->distance : from,
                  touch->normal, dot(touch->point, up), Footing::firm};
    if (dot(touch->normal, up) > flat) {
        return ground;
    }

    const bool walkable = around.is_walkable(touch->normal);
    std::optional<Touch> tread = find_tread(around, *touch, behind_edge);
    if (!tread && !walkable) {
        // The edge may be bevelled.
        tread = find_tread(around, *touch, around.radius() / 3);
        ground.height = tread ? dot(tread->point, up) : ground.height;
    }
    if (tread) {
        ground.normal = tread->normal;
    } else if (!walkable) {
        ground.footing = is_wedged(around, ground.place) ? Footing::wedged : Footing::steep;
        ground.normal = ground.holds() ? up : ground.normal;
    }
    return ground;
}

Velocity motion_of(const Surroundings& around, const Ground& ground) {
    const Entity body = ground.touch.body;
    const Velocity* row = around.scenery().velocities.at(body.slot);
    Vec3 linear = around.velocity_at(ground.touch);
    if (row == nullptr ||
        (around.mobility(body) == Mobility::dynamic && length(linear) < tremor_speed)) {
        return {};
    }

    const Vec3 spin = held_spin(row->angular);
    if (spin != Vec3{}) {
        const DVec3 centre = around.scenery().physics.mass(body).centre;
        const Vec3 arm = narrow(around.in_world(ground.touch.point) - centre);
        const Vec3 axis = normalize(spin);
        const float angle = length(spin) * around.seconds();
        const float half_sine = sin(angle / 2);
        const Vec3 along = cross(axis, arm);
        const Vec3 bend =
            along * (sin(angle) - angle) + cross(axis, along) * (2 * half_sine * half_sine);
        linear += bend / around.seconds();
    }
    return {linear, around.up() * dot(spin, around.up())};
}

} // namespace orrery::character
