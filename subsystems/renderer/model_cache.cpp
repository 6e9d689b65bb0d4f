#include "model_cache.hpp"

#include "shapes.hpp"

#include <orrery/model.hpp>
#include <orrery/physics.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace orrery::renderer {
namespace {

constexpr std::uint64_t frames_kept_unused = 3600;

/// A streamed world leaves models behind as fast as its observer moves.
constexpr std::size_t most_kept_unused = 64;

orr_material glowing_magenta() {
    orr_material material = plastic(1);
    material.base_color[1] = 0;
    material.emissive[0] = material.emissive[2] = 0.3F;
    return material;
}

GpuModel upload_shape(const Gl& gl, const ShapeMesh& shape, const orr_material& material) {
    return upload_primitive(gl, shape.primitive(), material);
}

/// A bevel catches the light, which tells neighbouring boxes of one colour apart.
GpuModel upload_box(const Gl& gl) {
    const orr_material material = plastic(0.55F);
    GpuModel box = upload_shape(gl, bevelled_box_mesh(), material);
    box.parts.front().fit = Fit::bevelled_box;
    box.coarser = std::make_unique<GpuModel>(upload_shape(gl, box_mesh(), material));
    box.coarser_below_pixels = 24;
    return box;
}

GpuModel upload_round(const Gl& gl, ShapeMesh (*make_mesh)(std::uint32_t), Fit fit,
                      std::uint32_t divisions) {
    GpuModel model = upload_shape(gl, make_mesh(divisions), plastic(0.27F));
    model.parts.front().fit = fit;
    if (const std::uint32_t fewer = divisions / 2; fewer >= 3) {
        // With n divisions, the outline is within a third of a pixel of a circle of radius n^2 / 2.
        const float radius = static_cast<float>(fewer * fewer) / 2;
        model.coarser = std::make_unique<GpuModel>(upload_round(gl, make_mesh, fit, fewer));
        model.coarser_below_pixels = 2 * std::sqrt(3.0F) * radius;
    }
    return model;
}

/// A hull shows its faces, a height field none, and a mesh its sharp edges.
float crease_radians_of(Shape shape) {
    if (shape == Shape::hull) {
        return 0.01F;
    }
    return shape == Shape::mesh ? pi / 6 : pi;
}

} // namespace

ModelCache::ModelCache(const Gl& gl, Host host, World world)
    : gl_(&gl), host_(host), world_(world), box_(upload_box(gl)),
      sphere_(upload_round(gl, sphere_mesh, Fit::stretch, 24)),
      capsule_(upload_round(gl, capsule_mesh, Fit::capsule, 24)),
      placeholder_(upload_shape(gl, box_mesh(), glowing_magenta())) {}

const GpuModel* ModelCache::find(ResourceName file, Use use) {
    const std::pair key(file.name.blob, use);
    auto found = files_.find(key);
    if (found == files_.end()) {
        found = files_.emplace(key, Entry{load(file, use)}).first;
    }
    found->second.last_frame = frame_;
    return found->second.model ? &*found->second.model : nullptr;
}

void ModelCache::begin_frame() {
    ++frame_;
    std::erase_if(files_, [this](const auto& file) {
        return file.second.model && frame_ - file.second.last_frame > frames_kept_unused;
    });

    std::vector<decltype(files_)::iterator> unused;
    for (auto file = files_.begin(); file != files_.end(); ++file) {
        if (file->second.model && frame_ - file->second.last_frame > 1) {
            unused.push_back(file);
        }
    }
    std::ranges::sort(unused, std::greater{}, [](auto file) { return file->second.last_frame; });
    for (; unused.size() > most_kept_unused; unused.pop_back()) {
        files_.erase(unused.back());
    }
}

std::optional<GpuModel> ModelCache::load(ResourceName file, Use use) const {
    try {
        return use ? load_surface(file, *use) : load_model(std::string(world_.text(file.name)));
    } catch (const Error& error) {
        host_.warn(std::string(error.what()) + " (a magenta box is drawn in its place)");
        return std::nullopt;
    }
}

GpuModel ModelCache::load_model(const std::string& name) const {
    const auto model = Resources(host_.get<orr_resources>()).acquire<orr_model>(name);
    if (model->warnings.size != 0) {
        host_.warn(name + ": " + std::string(view(model->warnings)));
    }
    return upload_model(*gl_, *model);
}

GpuModel ModelCache::load_surface(ResourceName file, Shape shape) const {
    const std::string name = "the collider \"" + std::string(world_.text(file.name)) + '"';
    const auto* physics = host_.find<orr_physics>();
    if (physics == nullptr) {
        throw Error(name + " has no shape, because no module provides " ORR_PHYSICS_ID);
    }
    const ShapeMesh mesh = join_triangles(
        Physics(*physics).triangles({.shape = shape, .half_extents = {1, 1, 1}, .file = file}),
        crease_radians_of(shape));
    if (mesh.indices.empty()) {
        throw Error(name + " has no triangles");
    }

    orr_material material = plastic(shape == Shape::heightfield ? 0.9F : 0.55F);
    material.double_sided = shape != Shape::hull;
    return upload_shape(*gl_, mesh, material);
}

} // namespace orrery::renderer
