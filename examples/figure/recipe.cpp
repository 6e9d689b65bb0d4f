#include "recipe.hpp"

#include "body.hpp"
#include "clips.hpp"

#include <orrery/recipe.hpp>

#include <algorithm>
#include <numeric>

namespace figure {
namespace {

using namespace orrery;

constexpr std::array<Vec3, 6> accents{{{0.95F, 0.27F, 0.03F},
                                       {0.03F, 0.3F, 0.85F},
                                       {0.05F, 0.5F, 0.2F},
                                       {0.75F, 0.04F, 0.06F},
                                       {0.95F, 0.62F, 0.03F},
                                       {0.36F, 0.12F, 0.75F}}};

orr_material material(Vec3 color, float roughness, Vec3 light = {}) {
    orr_material made{.base_color = {color.x, color.y, color.z, 1},
                      .emissive = {light.x, light.y, light.z},
                      .roughness = roughness};
    for (orr_texture& map : made.maps) {
        map.image = ORR_MODEL_NONE;
    }
    return made;
}

/// In the order of `Paint`.
std::array<orr_material, paint_count> materials_for(std::uint64_t seed) {
    return {material({0.8F, 0.8F, 0.77F}, 0.4F), material(accents[seed % accents.size()], 0.35F),
            material({0.045F, 0.05F, 0.06F}, 0.7F), material({0.008F, 0.012F, 0.02F}, 0.2F),
            material({0.1F, 0.3F, 0.35F}, 0.5F, {0.25F, 1.6F, 2})};
}

void set_translation(std::span<float, 16> matrix, Vec3 to) {
    std::ranges::copy(
        std::array<float, 16>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, to.x, to.y, to.z, 1},
        matrix.begin());
}

void include(orr_bounds& bounds, Vec3 point) {
    const std::array parts{point.x, point.y, point.z};
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
        bounds.min[axis] = std::min(bounds.min[axis], parts[axis]);
        bounds.max[axis] = std::max(bounds.max[axis], parts[axis]);
    }
}

constexpr orr_bounds no_bounds{{1e9F, 1e9F, 1e9F}, {-1e9F, -1e9F, -1e9F}};

orr_primitive keep_primitive(const Load& load, const Surface& surface, std::uint32_t paint,
                             orr_bounds& whole) {
    orr_bounds bounds = no_bounds;
    for (const Vec3 point : surface.positions) {
        include(bounds, point);
        include(whole, point);
    }
    const std::vector weights(surface.positions.size(), std::array<float, 4>{1, 0, 0, 0});
    const orr_morph_target blink{paint == glow ? &load.keep(surface.blink)->x : nullptr, nullptr};
    return {.positions = &load.keep(surface.positions)->x,
            .normals = &load.keep(surface.normals)->x,
            .indices = load.keep(surface.indices),
            .vertex_count = static_cast<std::uint32_t>(surface.positions.size()),
            .index_count = static_cast<std::uint32_t>(surface.indices.size()),
            .topology = ORR_TOPOLOGY_TRIANGLES,
            .material = paint,
            .bounds = bounds,
            .joints = load.keep(surface.joints)->data(),
            .weights = load.keep(weights)->data(),
            .targets = load.keep(std::array{blink})};
}

/// Every node is a joint of the one skin, and the root also shows the mesh.
void add_skeleton(const Load& load, orr_model& model) {
    const std::span nodes = load.allocate<orr_node>(joint_count);
    const std::span inverse_binds = load.allocate<std::array<float, 16>>(joint_count);
    const std::span order = load.allocate<std::uint32_t>(joint_count);
    std::iota(order.begin(), order.end(), 0U);
    for (const std::uint32_t joint : order) {
        const Bone& bone = bones[joint];
        const Vec3 offset = offset_of(joint);
        nodes[joint] = {.name = {load.keep(bone.name), bone.name.size()},
                        .parent = bone.parent,
                        .translation = {offset.x, offset.y, offset.z},
                        .rotation = {0, 0, 0, 1},
                        .scale = {1, 1, 1},
                        .weight_count = joint == root ? 1U : 0U};
        set_translation(nodes[joint].to_parent, offset);
        set_translation(nodes[joint].to_model, bone.place);
        set_translation(inverse_binds[joint], -bone.place);
    }

    model.node_count = joint_count;
    model.nodes = nodes.data();
    model.node_order = order.data();
    model.skin_count = 1;
    model.skins =
        load.keep(std::array{orr_skin{order.data(), inverse_binds[0].data(), joint_count}});
}

void add_mesh(const Load& load, orr_model& model) {
    const std::array surfaces = make_body();
    const std::span primitives = load.allocate<orr_primitive>(paint_count);
    model.bounds = no_bounds;
    for (std::uint32_t paint = 0; paint < paint_count; ++paint) {
        primitives[paint] = keep_primitive(load, surfaces[paint], paint, model.bounds);
    }
    orr_placement placement{.node = root};
    set_translation(placement.to_model, {});

    model.primitive_count = model.material_count = paint_count;
    model.primitives = primitives.data();
    model.materials = load.keep(materials_for(load.seed()));
    model.morph_weight_count = model.mesh_count = model.placement_count = 1;
    model.morph_weights = load.allocate<float>(1).data();
    model.meshes = load.keep(std::array{orr_mesh{0, paint_count, 1, 0, model.morph_weights}});
    model.placements = load.keep(std::array{placement});
}

} // namespace

const orr_model* make_figure(const Load& load) {
    const RecipeParameters only_seed(load.parameters(), {});
    orr_model model{.struct_size = sizeof(orr_model)};
    add_skeleton(load, model);
    add_mesh(load, model);
    const std::vector clips = make_clips(load);
    model.clip_count = static_cast<std::uint32_t>(clips.size());
    model.clips = load.keep(clips);
    return load.keep(std::array{model});
}

} // namespace figure
