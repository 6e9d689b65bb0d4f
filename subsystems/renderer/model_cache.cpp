#include "model_cache.hpp"

#include "shapes.hpp"

#include <orrery/model.hpp>

#include <cmath>

namespace orrery::renderer {
namespace {

constexpr std::uint64_t frames_kept_unused = 3600;

orr_material plastic(float roughness) {
    orr_material material{.base_color = {1, 1, 1, 1}, .roughness = roughness};
    for (orr_texture& map : material.maps) {
        map.image = ORR_MODEL_NONE;
    }
    return material;
}

orr_material glowing_magenta() {
    orr_material material = plastic(1);
    material.base_color[1] = 0;
    material.emissive[0] = material.emissive[2] = 0.3F;
    return material;
}

GpuModel upload_shape(const Gl& gl, const ShapeMesh& shape, const orr_material& material) {
    const orr_primitive primitive = shape.primitive();
    const orr_mesh mesh{0, 1};
    const orr_placement placement{.to_model = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    return upload_model(gl, {.placement_count = 1,
                             .mesh_count = 1,
                             .primitive_count = 1,
                             .material_count = 1,
                             .placements = &placement,
                             .meshes = &mesh,
                             .primitives = &primitive,
                             .materials = &material,
                             .bounds = primitive.bounds});
}

/// A bevel catches the light, which tells neighbouring boxes of one colour apart.
GpuModel upload_box(const Gl& gl) {
    const orr_material material = plastic(0.55F);
    GpuModel box = upload_shape(gl, bevelled_box_mesh(), material);
    box.parts.front().bevelled = true;
    box.coarser = std::make_unique<GpuModel>(upload_shape(gl, box_mesh(), material));
    box.coarser_below_pixels = 24;
    return box;
}

GpuModel upload_sphere(const Gl& gl, std::uint32_t divisions) {
    GpuModel sphere = upload_shape(gl, sphere_mesh(divisions), plastic(0.27F));
    if (const std::uint32_t fewer = divisions / 2; fewer >= 3) {
        // With n divisions, the outline is within a third of a pixel of a circle of radius n^2 / 2.
        const float radius = static_cast<float>(fewer * fewer) / 2;
        sphere.coarser = std::make_unique<GpuModel>(upload_sphere(gl, fewer));
        sphere.coarser_below_pixels = 2 * std::sqrt(3.0F) * radius;
    }
    return sphere;
}

} // namespace

ModelCache::ModelCache(const Gl& gl, Host host)
    : gl_(&gl), host_(host), box_(upload_box(gl)), sphere_(upload_sphere(gl, 24)),
      placeholder_(upload_shape(gl, box_mesh(), glowing_magenta())) {}

const GpuModel* ModelCache::find(std::string_view name) {
    auto found = files_.find(name);
    if (found == files_.end()) {
        found = files_.emplace(name, Entry{load(std::string(name))}).first;
    }
    found->second.last_frame = frame_;
    return found->second.model ? &*found->second.model : nullptr;
}

void ModelCache::begin_frame() {
    ++frame_;
    std::erase_if(files_, [this](const auto& file) {
        return file.second.model && frame_ - file.second.last_frame > frames_kept_unused;
    });
}

std::optional<GpuModel> ModelCache::load(const std::string& name) const {
    try {
        const auto model = Resources(host_.get<orr_resources>()).acquire<orr_model>(name);
        if (model->warnings.size != 0) {
            host_.warn(name + ": " + std::string(view(model->warnings)));
        }
        return upload_model(*gl_, *model);
    } catch (const Error& error) {
        host_.warn(std::string(error.what()) + " (a magenta box is drawn in its place)");
        return std::nullopt;
    }
}

} // namespace orrery::renderer
