#include "rig.hpp"

#include <orrery/model.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace orrery::renderer {
namespace {

/// Room for cubic keys that overshoot, and for layers that add up.
constexpr float reach_margin = 1.5F;

glm::vec3 vertex_at(const float* values, std::size_t vertex) {
    return glm::make_vec3(values + 3 * vertex);
}

/// The most that a node can be moved from its parent, stretched, and morphed.
struct Limits {
    float distance = 0;
    float scale = 1;
    float weight = 1;
};

void widen(Limits& limits, const orr_channel& channel) {
    const std::size_t parts = channel.interpolation == ORR_KEYS_CUBIC ? 3 : 1;
    for (std::size_t key = 0; key < channel.key_count; ++key) {
        const std::span value(channel.values + (key * parts + parts / 2) * channel.width,
                              channel.width);
        if (channel.path == ORR_PATH_TRANSLATION) {
            limits.distance = std::max(limits.distance, glm::length(glm::make_vec3(value.data())));
        } else if (channel.path != ORR_PATH_ROTATION) {
            float& most = channel.path == ORR_PATH_SCALE ? limits.scale : limits.weight;
            for (const float part : value) {
                most = std::max(most, std::abs(part));
            }
        }
    }
}

/// Distances and scales are from the model's origin, whichever way the nodes turn.
std::vector<Limits> limits_of(const orr_model& model) {
    std::vector<Limits> all;
    for (const orr_node& node : std::span(model.nodes, model.node_count)) {
        const glm::mat4 matrix = glm::make_mat4(node.to_parent);
        all.push_back({glm::length(glm::vec3(matrix[3])), largest_scale(matrix)});
    }
    for (const orr_model_clip& clip : clips(model)) {
        for (const orr_channel& channel : channels(clip)) {
            widen(all[channel.node], channel);
        }
    }
    const std::size_t ordered = model.node_order != nullptr ? model.node_count : 0;
    for (const std::uint32_t node : std::span(model.node_order, ordered)) {
        if (const std::uint32_t parent = model.nodes[node].parent; parent != ORR_MODEL_NONE) {
            all[node].distance = all[parent].distance + all[parent].scale * all[node].distance;
            all[node].scale *= all[parent].scale;
        }
    }
    return all;
}

std::vector<Box> shifts_of(const orr_model& model, std::uint32_t mesh) {
    std::vector<Box> shifts;
    for (std::uint32_t target = 0; target < model.meshes[mesh].target_count; ++target) {
        Extent extent;
        extent.add({0, 0, 0});
        for (const orr_primitive& primitive : primitives(model, mesh)) {
            const float* values = primitive.targets[target].positions;
            for (std::size_t i = 0; values != nullptr && i < primitive.vertex_count; ++i) {
                extent.add(vertex_at(values, i));
            }
        }
        shifts.push_back(extent.box());
    }
    return shifts;
}

void add_by_joint(const orr_primitive& primitive, std::vector<Extent>& extents) {
    for (std::size_t i = 0; i < std::size_t{4} * primitive.vertex_count; ++i) {
        if (primitive.weights[i] > 0) {
            extents[primitive.joints[i]].add(vertex_at(primitive.positions, i / 4));
        }
    }
}

} // namespace

Rig::Rig(const orr_model& model)
    : node_count_(model.node_count), weight_count_(model.morph_weight_count) {
    add_bones(model);
    for (std::size_t placement = 0; placement < model.placement_count; ++placement) {
        add_mesh(model, placement);
    }

    std::vector<float> to_model;
    for (const orr_node& node : std::span(model.nodes, model.node_count)) {
        to_model.insert(to_model.end(), std::begin(node.to_model), std::end(node.to_model));
    }
    pose(to_model, {model.morph_weights, weight_count_}, rest_);
    reach_ = find_reach(model);
}

void Rig::add_bones(const orr_model& model) {
    std::map<std::uint32_t, std::uint32_t> skins;
    for (const orr_placement& placement : placements(model)) {
        const auto next = static_cast<std::uint32_t>(bones_.size());
        const orr_skin* skin = skin_of(model, placement);
        if (skin == nullptr) {
            first_bones_.push_back(next);
            bones_.push_back({placement.node, glm::mat4(1)});
            continue;
        }
        const auto [found, is_new] = skins.try_emplace(placement.skin, next);
        first_bones_.push_back(found->second);
        for (std::size_t i = 0; is_new && i < skin->joint_count; ++i) {
            bones_.push_back({skin->joints[i], glm::make_mat4(skin->inverse_binds + 16 * i)});
        }
    }
}

void Rig::add_mesh(const orr_model& model, std::size_t placement) {
    const orr_placement& source = model.placements[placement];
    const orr_skin* skin = skin_of(model, source);
    std::vector<Extent> extents(skin != nullptr ? skin->joint_count : 1);
    for (const orr_primitive& primitive : primitives(model, source.mesh)) {
        if (skin != nullptr) {
            add_by_joint(primitive, extents);
        } else {
            extents[0].add(glm::make_vec3(primitive.bounds.min));
            extents[0].add(glm::make_vec3(primitive.bounds.max));
        }
    }

    Mesh mesh{{}, shifts_of(model, source.mesh), model.nodes[source.node].first_weight};
    for (std::uint32_t joint = 0; joint < extents.size(); ++joint) {
        if (!extents[joint].empty()) {
            mesh.pieces.push_back({first_bones_[placement] + joint, extents[joint].box()});
        }
    }
    meshes_.push_back(std::move(mesh));
}

Box Rig::find_reach(const orr_model& model) const {
    const std::vector<Limits> limits = limits_of(model);
    float radius = 0;
    for (std::size_t placement = 0; placement < meshes_.size(); ++placement) {
        const Mesh& mesh = meshes_[placement];
        glm::vec3 swell(0);
        for (std::size_t target = 0; target < mesh.shifts.size(); ++target) {
            const Box& shift = mesh.shifts[target];
            swell += (glm::abs(glm::vec3(shift.centre)) + shift.half_extents) *
                     std::max(limits[model.placements[placement].node].weight,
                              std::abs(model.morph_weights[mesh.first_weight + target]));
        }
        for (const auto& [index, box] : mesh.pieces) {
            const Bone& bone = bones_[index];
            const Box local = Box{box.centre, box.half_extents + swell}.moved(bone.inverse_bind);
            const float length =
                glm::length(glm::abs(glm::vec3(local.centre)) + local.half_extents);
            radius =
                std::max(radius, limits[bone.node].distance + limits[bone.node].scale * length);
        }
    }
    return {{0, 0, 0}, glm::vec3(radius * reach_margin)};
}

Box Rig::pose(std::span<const float> to_model, std::span<const float> weights,
              std::vector<glm::vec4>& rows) const {
    const std::size_t first = rows.size();
    for (const Bone& bone : bones_) {
        const glm::mat4 matrix = glm::transpose(
            glm::make_mat4(&to_model[std::size_t{16} * bone.node]) * bone.inverse_bind);
        rows.insert(rows.end(), {matrix[0], matrix[1], matrix[2]});
    }
    rows.resize(rows.size() + (weights.size() + 3) / 4, glm::vec4(0));
    for (std::size_t i = 0; i < weights.size(); ++i) {
        rows[first + weight_row() + i / 4][static_cast<int>(i % 4)] = weights[i];
    }

    // A skinned vertex is a mean of where its bones put it, so it lies within their pieces' box.
    Extent extent;
    for (const Mesh& mesh : meshes_) {
        Box shift;
        for (std::size_t target = 0; target < mesh.shifts.size(); ++target) {
            const float weight = weights[mesh.first_weight + target];
            shift.centre += mesh.shifts[target].centre * double{weight};
            shift.half_extents += mesh.shifts[target].half_extents * std::abs(weight);
        }
        for (const auto& [bone, box] : mesh.pieces) {
            extent.add_aligned(
                Box{box.centre + shift.centre, box.half_extents + shift.half_extents}.moved(
                    from_rows(&rows[first + std::size_t{3} * bone])));
        }
    }
    return extent.empty() ? Box{} : extent.box();
}

} // namespace orrery::renderer
