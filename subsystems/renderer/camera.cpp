#include "camera.hpp"

#include "overlays.hpp"

#include <orrery/error.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::renderer {
namespace {

constexpr float steepest_pitch = 1.55F;
constexpr float shortest_distance = 1e-4F;
constexpr float longest_distance = 1e8F;
constexpr float distance_to_nothing = 10;

/// The share of the picture that a framed scene fills.
constexpr float fill = 0.9F;

glm::quat rotation_of(const Orbit& orbit) {
    return glm::angleAxis(orbit.yaw, glm::vec3(0, 1, 0)) *
           glm::angleAxis(-orbit.pitch, glm::vec3(1, 0, 0));
}

glm::dvec3 target_of(const Orbit& orbit) {
    return {orbit.target.x, orbit.target.y, orbit.target.z};
}

/// Of what it shows at its target.
float height_of(const Orbit& orbit) {
    return 2 * orbit.distance * std::tan(orbit.field_of_view / 2);
}

/// A scene too large for its bounds to be finite leaves the orbit as it is.
void aim(Orbit& orbit, glm::dvec3 target, double distance) {
    if (!std::isfinite(target.x + target.y + target.z + distance)) {
        return;
    }
    orbit.target = {target.x, target.y, target.z};
    orbit.distance =
        static_cast<float>(std::clamp<double>(distance, shortest_distance, longest_distance));
}

bool is_ground(const Box& box) {
    return box.half_extents.y * 8 < std::min(box.half_extents.x, box.half_extents.z);
}

/// The boxes worth looking at. A ground that is far wider than all that stands on it would leave
/// those things as specks, so in its place come the things with some room, down to its surface.
/// Sprites and particles count only where there is no model.
std::vector<Box> subjects_of(const Scene& scene) {
    Extent things;
    scene.each_box([&](const Box& box) {
        if (!is_ground(box)) {
            things.add(box);
        }
    });
    const double size = things.empty() ? 0 : glm::distance(things.low, things.high);

    std::vector<Box> subjects;
    Extent grounds;
    scene.each_box([&](const Box& box) {
        if (size > 0 && is_ground(box) && glm::length(box.half_extents) > size) {
            grounds.add(box);
        } else {
            subjects.push_back(box);
        }
    });
    if (subjects.empty()) {
        for (const Card& card : scene.overlays->cards) {
            subjects.push_back({card.middle(), (glm::abs(card.right) + glm::abs(card.up)) / 2.0F});
        }
    }
    if (grounds.empty()) {
        return subjects;
    }

    for (Box& subject : subjects) {
        Extent column;
        column.add(Box{subject.centre, subject.half_extents + static_cast<float>(size / 20)});
        column.low.y = std::min(column.low.y, grounds.high.y);
        subject = column.box();
    }
    return subjects;
}

/// Along one axis of the picture: where the eye is, sideways and backwards, when the two sides of
/// its frustum just touch the subjects.
glm::dvec2 fit_between_sides(const std::vector<Box>& subjects, glm::dvec3 origin,
                             glm::vec3 sideways, glm::vec3 backwards, float slope) {
    const glm::mat3 sides(backwards * slope + sideways, backwards * slope - sideways, backwards);
    Extent extent;
    for (const Box& box : subjects) {
        extent.add(box, sides, origin);
    }
    return {(extent.high.x - extent.high.y) / 2, (extent.high.x + extent.high.y) / (2 * slope)};
}

void frame(Orbit& orbit, const Scene& scene, float aspect) {
    const std::vector<Box> subjects = subjects_of(scene);
    Extent all;
    for (const Box& box : subjects) {
        all.add(box);
    }
    if (all.empty()) {
        return;
    }

    const glm::dvec3 centre = all.box().centre;
    const glm::mat3 axes = glm::mat3_cast(rotation_of(orbit));
    const float slope = std::tan(orbit.field_of_view / 2) * fill;
    const glm::dvec2 across = fit_between_sides(subjects, centre, axes[0], axes[2], slope * aspect);
    const glm::dvec2 upright = fit_between_sides(subjects, centre, axes[1], axes[2], slope);
    aim(orbit, centre + glm::dmat3(axes) * glm::dvec3(across.x, upright.x, 0),
        std::max(across.y, upright.y));
}

/// Circles the point ahead that is as far away as the middle of the scene.
void take_over(Orbit& orbit, const View& view, const Scene& scene) {
    Extent all;
    for (const Box& box : subjects_of(scene)) {
        all.add(box);
    }
    const glm::vec3 back = view.rotation * glm::vec3(0, 0, 1);
    const double distance = std::max<double>(
        all.empty() ? 0 : glm::distance(view.eye, all.box().centre), view.near_distance * 10);

    orbit.yaw = std::atan2(back.x, back.z);
    orbit.pitch = std::asin(std::clamp(back.y, -1.0F, 1.0F));
    orbit.orthographic = view.orthographic();
    orbit.field_of_view = view.orthographic()
                              ? 2 * std::atan(view.height / 2 / static_cast<float>(distance))
                              : view.field_of_view;
    aim(orbit, view.eye - glm::dvec3(back) * distance, distance);
}

} // namespace

View choose_view(Orbit& orbit, const Scene& scene, float aspect) {
    if (scene.camera && !orbit.steered) {
        return *scene.camera;
    }
    if (orbit.distance == 0) {
        frame(orbit, scene, aspect);
    }

    const float distance = orbit.distance > 0 ? orbit.distance : distance_to_nothing;
    const glm::quat rotation = rotation_of(orbit);
    return {.eye = target_of(orbit) + glm::dvec3(rotation * glm::vec3(0, 0, distance)),
            .rotation = rotation,
            .field_of_view = orbit.field_of_view,
            .near_distance = distance / 50,
            .height = orbit.orthographic ? height_of(orbit) : 0};
}

Orbit orbit_from(const orr_orbit& given) {
    const DVec3 target{given.target[0], given.target[1], given.target[2]};
    if (!is_finite(target) || !is_finite(Vec3{given.yaw, given.pitch, given.distance})) {
        throw Error("the orbit camera's numbers must be finite");
    }
    const bool has_lens = given.field_of_view > 0 && given.field_of_view <= 3;
    if (given.distance <= 0 || !has_lens) {
        throw Error("the orbit camera needs a distance above 0, and a field of view above 0 and at "
                    "most 3");
    }
    return {.target = target,
            .yaw = std::remainder(given.yaw, 2 * pi),
            .pitch = std::clamp(given.pitch, -steepest_pitch, steepest_pitch),
            .distance = std::clamp(given.distance, shortest_distance, longest_distance),
            .field_of_view = given.field_of_view,
            .steered = given.steered,
            .orthographic = given.orthographic};
}

orr_viewpoint describe(const View& view, const Orbit& orbit, const Scene& scene) {
    orr_viewpoint seen{
        .eye = {view.eye.x, view.eye.y, view.eye.z},
        .rotation = {view.rotation.x, view.rotation.y, view.rotation.z, view.rotation.w},
        .field_of_view = view.field_of_view,
        .height = view.height,
        .near_distance = view.near_distance,
        .far_distance = view.far_distance};
    if (!scene.camera || orbit.steered) {
        seen.orbit = {.struct_size = sizeof(orr_orbit),
                      .distance = orbit.distance > 0 ? orbit.distance : distance_to_nothing,
                      .target = {orbit.target.x, orbit.target.y, orbit.target.z},
                      .yaw = orbit.yaw,
                      .pitch = orbit.pitch,
                      .field_of_view = orbit.field_of_view,
                      .orthographic = orbit.orthographic,
                      .steered = orbit.steered};
    }
    return seen;
}

void steer(Orbit& orbit, const orr_steering& steering, const Scene& scene, float aspect) {
    const View view = choose_view(orbit, scene, aspect);
    if (orbit.distance == 0 || (scene.camera && !orbit.steered)) {
        take_over(orbit, view, scene);
    }
    orbit.steered = true;

    const float height = height_of(orbit);
    const glm::vec3 pan = view.rotation * glm::vec3(steering.pan[0], steering.pan[1], 0) * height;
    aim(orbit, target_of(orbit) + glm::dvec3(pan), orbit.distance * std::exp2(-steering.zoom));
    orbit.yaw = std::remainder(orbit.yaw + steering.yaw, 2 * pi);
    orbit.pitch = std::clamp(orbit.pitch + steering.pitch, -steepest_pitch, steepest_pitch);
}

} // namespace orrery::renderer
