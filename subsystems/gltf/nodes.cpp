#include "accessors.hpp"
#include "import.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <limits>

namespace orrery::gltf {
namespace {

void store(const glm::dmat4& matrix, std::span<float, 16> out, const std::string& owner) {
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = to_float(glm::value_ptr(matrix)[i], owner);
    }
}

glm::dmat4 to_parent(const tinygltf::Node& node, const std::string& owner) {
    const auto has = [&](const std::vector<double>& numbers, std::size_t count, const char* name) {
        if (!numbers.empty() && numbers.size() != count) {
            throw Error("the " + std::string(name) + " of " + owner + " should have " +
                        std::to_string(count) + " numbers");
        }
        return !numbers.empty();
    };
    if (has(node.matrix, 16, "matrix")) {
        return glm::make_mat4(node.matrix.data());
    }

    glm::dmat4 matrix(1);
    if (has(node.translation, 3, "translation")) {
        matrix = glm::translate(matrix, glm::make_vec3(node.translation.data()));
    }
    if (const auto& q = node.rotation; has(q, 4, "rotation")) {
        matrix *= glm::mat4_cast(glm::normalize(glm::dquat(q[3], q[0], q[1], q[2])));
    }
    if (has(node.scale, 3, "scale")) {
        matrix = glm::scale(matrix, glm::make_vec3(node.scale.data()));
    }
    return matrix;
}

void link_parents(const Document& document, std::span<orr_node> nodes) {
    for (orr_node& node : nodes) {
        node.parent = ORR_MODEL_NONE;
    }
    for (std::uint32_t parent = 0; parent < nodes.size(); ++parent) {
        for (const int child : document.nodes[parent].children) {
            orr_node& node = nodes[checked_index(document.nodes, child, "node")];
            if (node.parent != ORR_MODEL_NONE) {
                throw Error(label("node", child) + " has two parents, or is in a cycle");
            }
            node.parent = parent;
        }
    }
}

std::vector<std::uint32_t> roots_of(std::span<const orr_node> nodes) {
    std::vector<std::uint32_t> roots;
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        if (nodes[index].parent == ORR_MODEL_NONE) {
            roots.push_back(index);
        }
    }
    return roots;
}

/// The given nodes and all below them, each once, and a parent before its children.
std::vector<std::uint32_t> descend(const Document& document,
                                   const std::vector<std::uint32_t>& roots) {
    std::vector<std::uint32_t> order;
    std::vector<bool> seen(document.nodes.size());
    const auto visit = [&](std::uint32_t index) {
        if (!seen[index]) {
            seen[index] = true;
            order.push_back(index);
        }
    };
    std::ranges::for_each(roots, visit);
    for (std::size_t next = 0; next < order.size();) {
        std::ranges::for_each(document.nodes[order[next++]].children, visit);
    }
    return order;
}

void compose_matrices(const Document& document, std::span<orr_node> nodes) {
    const std::vector<std::uint32_t> order = descend(document, roots_of(nodes));
    if (order.size() != nodes.size()) {
        throw Error("its nodes form a cycle");
    }

    std::vector<glm::dmat4> to_model(nodes.size());
    for (const std::uint32_t index : order) {
        orr_node& node = nodes[index];
        const std::string owner = label("node", index);
        const glm::dmat4 local = to_parent(document.nodes[index], owner);
        to_model[index] = node.parent == ORR_MODEL_NONE ? local : to_model[node.parent] * local;
        store(local, node.to_parent, owner);
        store(to_model[index], node.to_model, owner);
    }
}

/// A file with no scene shows all its nodes.
std::vector<std::uint32_t> scene_roots(const Document& document, std::span<const orr_node> nodes) {
    if (document.scenes.empty() && document.defaultScene == -1) {
        return roots_of(nodes);
    }
    const int scene = document.defaultScene == -1 ? 0 : document.defaultScene;
    std::vector<std::uint32_t> roots;
    for (const int node : element(document.scenes, scene, "scene").nodes) {
        roots.push_back(checked_index(document.nodes, node, "node"));
    }
    return roots;
}

/// A skinned mesh follows its joints and ignores its own node. In the bind pose all joints agree,
/// so the first speaks for them.
glm::dmat4 bind_pose(const Document& document, int index, std::span<const orr_node> nodes) {
    const tinygltf::Skin& skin = element(document.skins, index, "skin");
    if (skin.joints.empty()) {
        throw Error(label("skin", index) + " has no joints");
    }
    const orr_node& joint = nodes[checked_index(document.nodes, skin.joints.front(), "node")];
    glm::dmat4 matrix = glm::make_mat4(joint.to_model);
    if (skin.inverseBindMatrices != -1) {
        const std::vector<float> inverses = read_floats(document, skin.inverseBindMatrices, 16);
        matrix *= glm::dmat4(glm::make_mat4(inverses.data()));
    }
    return matrix;
}

std::vector<orr_placement> place_meshes(const Document& document, std::span<const orr_node> nodes) {
    std::vector<orr_placement> placed;
    for (const std::uint32_t index : descend(document, scene_roots(document, nodes))) {
        const tinygltf::Node& node = document.nodes[index];
        if (node.mesh == -1) {
            continue;
        }
        orr_placement placement{index, checked_index(document.meshes, node.mesh, "mesh")};
        store(node.skin == -1 ? glm::dmat4(glm::make_mat4(nodes[index].to_model))
                              : bind_pose(document, node.skin, nodes),
              placement.to_model, label("node", index));
        placed.push_back(placement);
    }
    return placed;
}

orr_bounds bounds_of(const orr_model& model) {
    glm::dvec3 low(std::numeric_limits<double>::max());
    glm::dvec3 high = -low;
    for (const orr_placement& placement : placements(model)) {
        const glm::dmat4 matrix = glm::make_mat4(placement.to_model);
        for (const orr_primitive& primitive : primitives(model, placement.mesh)) {
            for (std::size_t i = 0; i < primitive.vertex_count; ++i) {
                const glm::dvec4 vertex(glm::make_vec3(primitive.positions + 3 * i), 1);
                const glm::dvec3 point(matrix * vertex);
                low = glm::min(low, point);
                high = glm::max(high, point);
            }
        }
    }

    orr_bounds bounds{};
    for (int axis = 0; axis < 3 && low.x <= high.x; ++axis) {
        bounds.min[axis] = to_float(low[axis], "the scene");
        bounds.max[axis] = to_float(high[axis], "the scene");
    }
    return bounds;
}

} // namespace

void import_nodes(const Document& document, const Load& load, orr_model& model) {
    const std::span nodes = load.allocate<orr_node>(document.nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const std::string& name = document.nodes[index].name;
        nodes[index].name = {load.keep(name), name.size()};
    }
    link_parents(document, nodes);
    compose_matrices(document, nodes);
    model.nodes = nodes.data();
    model.node_count = static_cast<std::uint32_t>(nodes.size());

    const std::vector<orr_placement> placed = place_meshes(document, nodes);
    model.placements = load.keep(placed);
    model.placement_count = static_cast<std::uint32_t>(placed.size());
    model.bounds = bounds_of(model);
}

} // namespace orrery::gltf
