#include "import.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace orrery::gltf {
namespace {

orr_model_camera convert(const tinygltf::Camera& source, const std::string& owner) {
    orr_model_camera camera{.orthographic = source.type == "orthographic"};
    if (camera.orthographic) {
        const tinygltf::OrthographicCamera& lens = source.orthographic;
        camera.half_height = to_float(std::abs(lens.ymag), owner);
        camera.aspect = lens.ymag == 0 ? 0 : to_float(std::abs(lens.xmag / lens.ymag), owner);
        camera.near_plane = to_float(lens.znear, owner);
        camera.far_plane = to_float(lens.zfar, owner);
    } else {
        const tinygltf::PerspectiveCamera& lens = source.perspective;
        camera.vertical_fov = to_float(lens.yfov, owner);
        camera.aspect = to_float(std::abs(lens.aspectRatio), owner);
        camera.near_plane = to_float(lens.znear, owner);
        camera.far_plane = to_float(lens.zfar, owner);
    }
    return camera;
}

bool can_see(const orr_model_camera& camera) {
    if (camera.orthographic) {
        return camera.half_height > 0 && camera.far_plane > camera.near_plane;
    }
    return camera.vertical_fov > 0 && camera.vertical_fov < std::numbers::pi_v<float> &&
           camera.near_plane > 0 && (camera.far_plane == 0 || camera.far_plane > camera.near_plane);
}

std::uint32_t kind_of(const std::string& type, const std::string& owner) {
    if (type == "directional") {
        return ORR_MODEL_LIGHT_DIRECTIONAL;
    }
    if (type == "point") {
        return ORR_MODEL_LIGHT_POINT;
    }
    if (type == "spot") {
        return ORR_MODEL_LIGHT_SPOT;
    }
    throw Error(owner + " has the unknown type \"" + type + '"');
}

orr_model_light convert(const tinygltf::Light& source, const std::string& owner) {
    orr_model_light light{.kind = kind_of(source.type, owner),
                          .color = {1, 1, 1},
                          .intensity = to_float(source.intensity, owner),
                          .range = to_float(source.range, owner)};
    copy_numbers(source.color, light.color, "the color of " + owner);
    if (std::min({light.intensity, light.range, std::ranges::min(light.color)}) < 0) {
        throw Error(owner + " has a negative intensity, range or color");
    }
    if (light.kind == ORR_MODEL_LIGHT_SPOT) {
        const double outer = std::clamp(source.spot.outerConeAngle, 0.0, std::numbers::pi / 2);
        light.outer_angle = static_cast<float>(outer);
        light.inner_angle = static_cast<float>(std::clamp(source.spot.innerConeAngle, 0.0, outer));
    }
    return light;
}

} // namespace

void import_cameras(Import& import, std::span<const std::uint32_t> scene) {
    const Document& document = import.document();
    std::vector<orr_model_camera> cameras;
    for (const std::uint32_t node : scene) {
        const int index = document.nodes[node].camera;
        if (index == -1) {
            continue;
        }
        const tinygltf::Camera& source = element(document.cameras, index, "camera");
        orr_model_camera camera = convert(source, label("camera", index));
        camera.name = import.keep(source.name);
        camera.node = node;
        if (can_see(camera)) {
            cameras.push_back(camera);
        } else {
            import.warn(label("camera", index) + " can see nothing, and is left out");
        }
    }
    import.keep(cameras, import.model().cameras, import.model().camera_count);
}

void import_lights(Import& import, std::span<const std::uint32_t> scene) {
    const Document& document = import.document();
    std::vector<orr_model_light> lights;
    for (const std::uint32_t node : scene) {
        const int index =
            Extension(document.nodes[node].extensions, "KHR_lights_punctual").integer("light", -1);
        if (index == -1) {
            continue;
        }
        const tinygltf::Light& source = element(document.lights, index, "light");
        orr_model_light& light = lights.emplace_back(convert(source, label("light", index)));
        light.name = import.keep(source.name);
        light.node = node;
    }
    import.keep(lights, import.model().lights, import.model().light_count);
}

} // namespace orrery::gltf
