#include "lighting_reader.hpp"

#include "gpu_model.hpp"
#include "model_lights.hpp"

#include <orrery/panorama.hpp>
#include <orrery/resources.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::renderer {
namespace {

/// A lamp with no range of its own ends where it would add this much to a white surface.
constexpr float faintest_light = 1.0F / 512;

/// With the lights that models hold, once for each entity.
constexpr std::size_t most_lamps = 1'000'000;

glm::dvec3 position_of(const Transform& transform) {
    return {transform.position.x, transform.position.y, transform.position.z};
}

glm::quat rotation_of(const Transform& transform) {
    const Quat q = transform.rotation;
    return glm::normalize(glm::quat(q.w, q.x, q.y, q.z));
}

glm::vec4 vector_of(Color color) {
    return {color.r, color.g, color.b, color.a};
}

/// High, warm, and to the left of a view that frames the scene, so that its shadows can be seen.
Lamp daylight() {
    return {.backwards = glm::normalize(glm::vec3(-0.45F, 0.7F, 0.55F)), .color = {1.1F, 1, 0.86F}};
}

Lamp lamp_of(const Light& light, const Transform& transform) {
    return {.kind = light.kind,
            .position = position_of(transform),
            .backwards = rotation_of(transform) * glm::vec3(0, 0, 1),
            .color = glm::vec3(vector_of(light.color)) * light.intensity,
            .range = light.range,
            .inner_angle = light.inner_angle,
            .outer_angle = light.outer_angle,
            .shadows = light.shadows};
}

float peak_of(const Lamp& lamp) {
    return std::max({lamp.color.r, lamp.color.g, lamp.color.b});
}

/// Takes out the first directional lamp that casts shadows, or else the first of all.
std::optional<Lamp> take_sun(std::vector<Lamp>& lamps) {
    auto found = std::ranges::find_if(lamps, [](const Lamp& lamp) {
        return lamp.kind == LightKind::directional && lamp.shadows;
    });
    if (found == lamps.end()) {
        found = std::ranges::find(lamps, LightKind::directional, &Lamp::kind);
    }
    if (found == lamps.end()) {
        return std::nullopt;
    }
    const Lamp sun = *found;
    lamps.erase(found);
    return sun;
}

std::optional<View> camera_in_models(const Scene& scene) {
    for (const Group& group : scene.groups) {
        if (const std::optional<View>& view = group.model->lights.camera;
            view && !group.objects.empty()) {
            return carried_by(group.objects.front(), *view);
        }
    }
    return std::nullopt;
}

template <class T> Entity first_with(const Read<T>& table) {
    Entity first;
    table.each([&](std::uint32_t slot, const T& /*row*/) {
        first = first ? first : table.world().entity_at(slot);
    });
    return first;
}

} // namespace

LightingReader::LightingReader(const Gl& gl, Host host, World world, Motion& motion)
    : gl_(&gl), host_(host), lamp_limit_(host, most_lamps, "lights, in view or not"), world_(world),
      motion_(&motion), cameras_(world), local_camera_(world), lights_(world), materials_(world),
      shaders_(world), sky_(world), settings_(world), clock_(world) {}

void LightingReader::declare(Access& access) const {
    cameras_.declare(access);
    local_camera_.declare(access);
    lights_.declare(access);
    materials_.declare(access);
    shaders_.declare(access);
    sky_.declare(access);
    settings_.declare(access);
    clock_.declare(access);
}

void LightingReader::begin_frame(Lighting& lighting) {
    lighting.finishes.clear();
    any_styled_ = materials_.size() != 0 || shaders_.size() != 0;
}

Style LightingReader::style_of(Entity entity, const Model& model, Lighting& lighting) {
    const Material* material = any_styled_ ? materials_.at(entity.slot) : nullptr;
    const SurfaceShader* shader = any_styled_ ? shaders_.at(entity.slot) : nullptr;
    if (material == nullptr && shader == nullptr) {
        return {.blended = model.color.a < 1};
    }

    const Material factors = material != nullptr ? *material : Material{};
    const SurfaceShader function = shader != nullptr ? *shader : SurfaceShader{};
    const auto [x, y, z, w] = function.parameters;
    lighting.finishes.push_back({.emissive = vector_of(factors.emissive),
                                 .metallic_roughness = {factors.metallic, factors.roughness, 0, 0},
                                 .parameters = {x, y, z, w},
                                 .color = vector_of(function.color)});
    return {.shader = function.file ? find_shader(function.file) : nullptr,
            .finished = true,
            .blended = model.color.a < 1 || function.blend,
            .unlit = factors.unlit,
            .casts_shadow = factors.casts_shadow};
}

void LightingReader::read(Scene& scene, Entity camera, float lag) {
    Lighting& lighting = scene.lighting;
    const WorldClock& clock = clock_.get();
    lighting.seconds = std::max(static_cast<double>(clock.tick) - lag, 0.0) / clock.tick_rate;
    lighting.settings = settings_.get();
    lighting.sky = sky_.get();
    lighting.sky_image = find_sky(lighting.sky.file);
    read_lamps(scene, lag);

    scene.camera = read_camera(camera, lag);
    if (!scene.camera) {
        scene.camera = camera_in_models(scene);
    }
}

void LightingReader::read_lamps(Scene& scene, float lag) {
    std::vector<Lamp>& lamps = scene.lighting.lamps;
    lamps.clear();
    lights_.each([&](std::uint32_t slot, const Light& light) {
        lamps.push_back(lamp_of(light, motion_->world_transform(world_.entity_at(slot), lag)));
    });
    for (const Group& group : scene.groups) {
        for (const Lamp& lamp : group.model->lights.lamps) {
            if (!lamp_limit_.allows(lamps.size() + group.objects.size())) {
                break;
            }
            for (const Object& object : group.objects) {
                lamps.push_back(carried_by(object, lamp));
            }
        }
    }
    if (lamps.empty()) {
        lamps.push_back(daylight());
    }

    std::erase_if(lamps, [](const Lamp& lamp) { return !(peak_of(lamp) > 0); });
    scene.lighting.sun = take_sun(lamps);
    for (Lamp& lamp : lamps) {
        const float seen = std::sqrt(peak_of(lamp) * scene.lighting.sky.exposure / faintest_light);
        lamp.range = std::clamp(lamp.range > 0 ? lamp.range : seen, 1e-3F, 1e6F);
    }
}

std::optional<View> LightingReader::read_camera(Entity chosen, float lag) const {
    const LocalCamera local = world_.alive(chosen) ? LocalCamera{chosen} : local_camera_.get();
    const Entity entity = world_.alive(local.entity) ? local.entity : first_with(cameras_);
    if (!entity && !local.posed) {
        return std::nullopt;
    }
    const Camera* own = entity ? cameras_.at(entity.slot) : nullptr;
    const Camera lens = own != nullptr ? *own : Camera{};
    const Transform transform =
        local.posed ? Transform{.position = local.position, .rotation = local.rotation}
                    : motion_->world_transform(entity, lag);
    return View{.eye = position_of(transform),
                .rotation = rotation_of(transform),
                .field_of_view = lens.field_of_view,
                .near_distance = lens.near_distance,
                .far_distance = std::max(lens.far_distance, lens.near_distance * 1.001F),
                .height = lens.projection == CameraProjection::orthographic ? lens.height : 0};
}

const SkyImage* LightingReader::find_sky(ResourceName file) {
    if (file.name.blob != sky_file_) {
        sky_file_ = file.name.blob;
        sky_image_.reset();
        try {
            if (file) {
                const Resources resources(host_.get<orr_resources>());
                sky_image_.emplace(*gl_, *resources.acquire<orr_panorama>(world_.text(file.name)));
            }
        } catch (const Error& error) {
            host_.warn(std::string(error.what()) + " (the sky's colours are drawn in its place)");
        }
    }
    return sky_image_ ? &*sky_image_ : nullptr;
}

UserShader* LightingReader::find_shader(ResourceName file) {
    return &user_shaders_.try_emplace(file.name.blob, host_, world_.text(file.name)).first->second;
}

} // namespace orrery::renderer
