#include "camera_control.hpp"

#include <algorithm>

namespace orrery::studio {
namespace {

constexpr float steepest_pitch = 1.55F;
constexpr float distance_to_nothing = 10;
constexpr double farthest_ground = 200;

Quat rotation_of(const orr_orbit& orbit) {
    return Quat::around(up, orbit.yaw) * Quat::around(right, -orbit.pitch);
}

DVec3 target_of(const orr_orbit& orbit) {
    return {orbit.target[0], orbit.target[1], orbit.target[2]};
}

void aim(orr_orbit& orbit, DVec3 target) {
    orbit.target[0] = target.x;
    orbit.target[1] = target.y;
    orbit.target[2] = target.z;
}

DVec3 to_eye(const orr_orbit& orbit) {
    return rotation_of(orbit) * DVec3{0, 0, orbit.distance};
}

void turn(orr_orbit& orbit, Spot radians) {
    orbit.yaw -= radians.x;
    orbit.pitch = std::clamp(orbit.pitch + radians.y, -steepest_pitch, steepest_pitch);
}

} // namespace

std::optional<PickHit> pick_at(const ViewFrame& frame, Spot spot) {
    if (!frame.sight.holds(spot)) {
        return std::nullopt;
    }
    const auto pixel = [](float share, std::uint32_t count) {
        return std::min(static_cast<std::uint32_t>(share * static_cast<float>(count)), count - 1);
    };
    const Spot offset = spot - frame.sight.corner;
    return frame.renderer.pick(pixel(offset.x / frame.sight.size.x, frame.seen.size.width),
                               pixel(offset.y / frame.sight.size.y, frame.seen.size.height), {},
                               frame.seen.lag);
}

DVec3 focus_of(const ViewFrame& frame) {
    const Sight& sight = frame.sight;
    if (const std::optional<PickHit> hit = pick_at(frame, sight.middle())) {
        return hit->point;
    }
    // A flat game lies in the plane z = 0.
    const SightLine line = sight.line_through(sight.middle());
    const bool is_flat = sight.is_orthographic() && std::abs(line.direction.z) > 0.99;
    const std::optional<DVec3> ground = line.meet({}, unit_axis(is_flat ? 2 : 1));
    if (ground && length(*ground - sight.eye) < farthest_ground) {
        return *ground;
    }
    const float distance = frame.seen.orbit.distance;
    return sight.eye + line.direction * (distance > 0 ? distance : distance_to_nothing);
}

orr_orbit orbit_of(const ViewFrame& frame) {
    orr_orbit orbit = frame.seen.orbit;
    orbit.steered = true;
    if (orbit.distance > 0) {
        return orbit;
    }
    const Sight& sight = frame.sight;
    const Vec3 back = sight.rotation * -forward;
    const Vec3 across = sight.rotation * right;
    orbit.distance =
        std::max(static_cast<float>(length(focus_of(frame) - sight.eye)), sight.near_distance * 10);
    orbit.yaw =
        std::abs(back.y) < 0.999F ? std::atan2(back.x, back.z) : std::atan2(-across.z, across.x);
    orbit.pitch = std::asin(std::clamp(back.y, -1.0F, 1.0F));
    orbit.orthographic = sight.is_orthographic();
    orbit.field_of_view = sight.field_of_view;
    if (orbit.orthographic) {
        // What is behind the eye is cut off, so the eye stands well back.
        const DVec3 target = sight.eye - widen(back) * orbit.distance;
        orbit.field_of_view = 0.6F;
        orbit.distance = sight.height / 2 / std::tan(orbit.field_of_view / 2);
        aim(orbit, target);
    } else {
        aim(orbit, sight.eye - widen(back) * orbit.distance);
    }
    return orbit;
}

void swing(orr_orbit& orbit, Spot moved) {
    turn(orbit, moved * pi);
}

void pan(orr_orbit& orbit, Spot moved) {
    const double height = 2 * orbit.distance * std::tan(orbit.field_of_view / 2);
    aim(orbit, target_of(orbit) + rotation_of(orbit) * DVec3{-moved.x, moved.y, 0} * height);
}

void zoom(orr_orbit& orbit, float notches) {
    orbit.distance *= std::exp2(-0.2F * std::clamp(notches, -50.0F, 50.0F));
}

void fly(orr_orbit& orbit, Spot looked, Vec3 metres) {
    const DVec3 eye = target_of(orbit) + to_eye(orbit);
    turn(orbit, looked * (orbit.field_of_view * 2));
    if (orbit.orthographic) {
        // Moving along such a view would show nothing new.
        const float before = orbit.distance;
        orbit.distance *= std::exp(metres.z / before);
        metres.z = orbit.distance - before;
    }
    const Vec3 step = rotation_of(orbit) * Vec3{metres.x, 0, metres.z} + up * metres.y;
    aim(orbit, eye + widen(step) - to_eye(orbit));
}

void fit(orr_orbit& orbit, const Extent& extent, float aspect) {
    const double radius = length(extent.high - extent.low) / 2;
    const double half_angle = std::atan(std::tan(orbit.field_of_view / 2) * std::min(aspect, 1.0F));
    orbit.distance = static_cast<float>((radius > 0 ? radius : 1) * 1.5 / std::sin(half_angle));
    aim(orbit, extent.middle());
}

} // namespace orrery::studio
