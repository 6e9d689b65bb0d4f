// For a recipe that makes a model of one primitive.
#pragma once

#include <orrery/math.hpp>
#include <orrery/model.hpp>
#include <orrery/resources.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace orrery {

/// White, rough and without maps.
inline orr_material plain_material() {
    orr_material material{
        .base_color = {1, 1, 1, 1}, .roughness = 0.8F, .normal_scale = 1, .occlusion_strength = 1};
    for (orr_texture& map : material.maps) {
        map.image = ORR_MODEL_NONE;
    }
    return material;
}

struct SimpleModel {
    std::vector<Vec3> positions;        ///< At least one.
    std::vector<std::uint32_t> indices; ///< Three for each triangle.

    /// Each is empty, or has one for each position. Without normals the faces are flat.
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;

    orr_material material = plain_material();
    std::vector<orr_image> images; ///< Their pixels must come from the load.

    [[nodiscard]] orr_bounds bounds() const {
        const auto along = [&](float Vec3::* axis) {
            return std::ranges::minmax(positions, {}, axis);
        };
        const auto [west, east] = along(&Vec3::x);
        const auto [bottom, top] = along(&Vec3::y);
        const auto [north, south] = along(&Vec3::z);
        return {{west.x, bottom.y, north.z}, {east.x, top.y, south.z}};
    }
};

/// Copies it into memory that lives as long as the resource, as a model of one node.
inline const orr_model* keep_model(const Load& load, const SimpleModel& model) {
    const orr_primitive primitive{
        .positions = &load.keep(model.positions)->x,
        .normals = model.normals.empty() ? nullptr : &load.keep(model.normals)->x,
        .uvs = {model.uvs.empty() ? nullptr : &load.keep(model.uvs)->x},
        .indices = load.keep(model.indices),
        .vertex_count = static_cast<std::uint32_t>(model.positions.size()),
        .index_count = static_cast<std::uint32_t>(model.indices.size()),
        .topology = ORR_TOPOLOGY_TRIANGLES,
        .bounds = model.bounds()};
    orr_node node{.parent = ORR_MODEL_NONE, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    orr_placement placement{};
    for (const std::size_t diagonal : {0, 5, 10, 15}) {
        node.to_parent[diagonal] = node.to_model[diagonal] = placement.to_model[diagonal] = 1;
    }

    return load.keep(
        std::array{orr_model{.struct_size = sizeof(orr_model),
                             .placement_count = 1,
                             .node_count = 1,
                             .mesh_count = 1,
                             .primitive_count = 1,
                             .material_count = 1,
                             .image_count = static_cast<std::uint32_t>(model.images.size()),
                             .placements = load.keep(std::array{placement}),
                             .nodes = load.keep(std::array{node}),
                             .meshes = load.keep(std::array{orr_mesh{0, 1}}),
                             .primitives = load.keep(std::array{primitive}),
                             .materials = load.keep(std::array{model.material}),
                             .images = model.images.empty() ? nullptr : load.keep(model.images),
                             .bounds = primitive.bounds,
                             .node_order = load.keep(std::array{0U})}});
}

} // namespace orrery
