#include "model_lights.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <array>
#include <cmath>
#include <span>

namespace orrery::renderer {
namespace {

glm::vec3 unit_or(glm::vec3 vector, glm::vec3 fallback) {
    const float length = glm::length(vector);
    return std::isnormal(length) ? vector / length : fallback;
}

/// The rotation that looks and stands as `axes` do, whatever their scale.
glm::quat rotation_of(const glm::mat3& axes) {
    const glm::vec3 back = unit_or(axes[2], {0, 0, 1});
    const glm::vec3 right = unit_or(glm::cross(axes[1], back), {1, 0, 0});
    return glm::normalize(glm::quat_cast(glm::mat3(right, glm::cross(back, right), back)));
}

Lamp lamp_of(const orr_model_light& light, const glm::mat4& to_model) {
    constexpr std::array kinds{LightKind::directional, LightKind::point, LightKind::spot};

    // Under one lux, a white Lambert surface has a luminance of one over pi.
    return {.kind = kinds.at(light.kind),
            .position = to_model[3],
            .backwards = unit_or(to_model[2], {0, 0, 1}),
            .color = glm::make_vec3(light.color) * (light.intensity / pi),
            .range = light.range,
            .inner_angle = light.inner_angle,
            .outer_angle = light.outer_angle};
}

View view_of(const orr_model_camera& camera, const glm::mat4& to_model) {
    View view{.eye = to_model[3], .rotation = rotation_of(to_model)};
    view.near_distance = std::max(camera.near_plane, 1e-4F);
    if (camera.far_plane > view.near_distance) {
        view.far_distance = camera.far_plane;
    }
    if (camera.orthographic) {
        view.height = 2 * std::abs(camera.half_height);
    } else {
        view.field_of_view = std::min(camera.vertical_fov, 3.0F);
    }
    return view;
}

} // namespace

ModelLights lights_of(const orr_model& model) {
    const auto place_of = [&](std::uint32_t node) {
        return glm::make_mat4(model.nodes[node].to_model);
    };

    ModelLights lights;
    for (const orr_model_light& light : std::span(model.lights, model.light_count)) {
        lights.lamps.push_back(lamp_of(light, place_of(light.node)));
    }
    if (model.camera_count != 0) {
        lights.camera = view_of(*model.cameras, place_of(model.cameras->node));
    }
    return lights;
}

Lamp carried_by(const Object& object, Lamp lamp) {
    lamp.position = object.position + glm::dmat3(object.basis) * lamp.position;
    lamp.backwards = unit_or(object.basis * lamp.backwards, lamp.backwards);
    return lamp;
}

View carried_by(const Object& object, View view) {
    view.eye = object.position + glm::dmat3(object.basis) * view.eye;
    view.rotation = rotation_of(object.basis * glm::mat3_cast(view.rotation));
    return view;
}

} // namespace orrery::renderer
