#include "import.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>

namespace orrery::gltf {
namespace {

constexpr std::size_t max_morph_weights = std::size_t{1} << 24U;

void store(const glm::dmat4& matrix, std::span<float, 16> out, const std::string& owner) {
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = to_float(glm::value_ptr(matrix)[i], owner);
    }
}

void set_rotation(const glm::dquat& rotation, orr_node& node) {
    const glm::quat unit(glm::normalize(rotation));
    std::ranges::copy(std::array{unit.x, unit.y, unit.z, unit.w}, node.rotation);
}

/// A mirror becomes a negative scale along x.
void take_apart(const glm::dmat4& matrix, const std::string& owner, orr_node& node) {
    glm::dmat3 axes(matrix);
    const bool mirrored = glm::determinant(axes) < 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double scale = glm::length(axes[axis]) * (mirrored && axis == 0 ? -1 : 1);
        axes[axis] /= scale == 0 ? 1 : scale;
        node.scale[axis] = to_float(scale, owner);
        node.translation[axis] = to_float(matrix[3][axis], owner);
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (node.scale[axis] == 0) {
            axes[axis] = glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
        }
    }
    set_rotation(glm::quat_cast(axes), node);
}

/// Sets the node's translation, rotation and scale, and returns its matrix.
glm::dmat4 read_transform(const tinygltf::Node& source, const std::string& owner, orr_node& node) {
    if (!source.matrix.empty()) {
        copy_numbers(source.matrix, node.to_parent, "the matrix of " + owner);
        const glm::dmat4 matrix = glm::make_mat4(node.to_parent);
        take_apart(matrix, owner, node);
        return matrix;
    }

    std::array<float, 4> q{0, 0, 0, 1};
    std::ranges::fill(node.scale, 1.0F);
    copy_numbers(source.translation, node.translation, "the translation of " + owner);
    copy_numbers(source.rotation, q, "the rotation of " + owner);
    copy_numbers(source.scale, node.scale, "the scale of " + owner);
    const glm::dquat rotation = glm::normalize(glm::dquat(q[3], q[0], q[1], q[2]));
    set_rotation(rotation, node);

    const glm::dvec3 translation = glm::make_vec3(node.translation);
    const glm::dvec3 scale = glm::make_vec3(node.scale);
    return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(rotation), scale);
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

void compose_matrices(const Document& document, std::span<const std::uint32_t> order,
                      std::span<orr_node> nodes) {
    std::vector<glm::dmat4> to_model(nodes.size());
    for (const std::uint32_t index : order) {
        orr_node& node = nodes[index];
        const std::string owner = label("node", index);
        const glm::dmat4 local = read_transform(document.nodes[index], owner, node);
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

void import_weights(Import& import, std::span<orr_node> nodes) {
    const Document& document = import.document();
    orr_model& model = import.model();
    std::size_t total = 0;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        nodes[index].first_weight = static_cast<std::uint32_t>(total);
        if (const int mesh = document.nodes[index].mesh; mesh != -1) {
            nodes[index].weight_count =
                model.meshes[checked_index(document.meshes, mesh, "mesh")].target_count;
            total += nodes[index].weight_count;
        }
    }
    if (total > max_morph_weights) {
        throw Error("its nodes have " + std::to_string(total) + " morph weights; they may have " +
                    std::to_string(max_morph_weights));
    }

    const std::span weights = import.allocate<float>(total);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const tinygltf::Node& source = document.nodes[index];
        const std::span own = weights.subspan(nodes[index].first_weight, nodes[index].weight_count);
        if (!own.empty()) {
            std::copy_n(model.meshes[source.mesh].weights, own.size(), own.begin());
            copy_numbers(source.weights, own, "the weights of " + label("node", index));
        }
    }
    model.morph_weights = weights.data();
    model.morph_weight_count = static_cast<std::uint32_t>(total);
}

} // namespace

std::vector<std::uint32_t> import_nodes(Import& import) {
    const Document& document = import.document();
    const std::span nodes = import.allocate<orr_node>(document.nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        nodes[index].name = import.keep(document.nodes[index].name);
    }
    link_parents(document, nodes);
    const std::vector<std::uint32_t> order = descend(document, roots_of(nodes));
    if (order.size() != nodes.size()) {
        throw Error("its nodes form a cycle");
    }
    compose_matrices(document, order, nodes);
    import_weights(import, nodes);

    import.model().nodes = nodes.data();
    import.keep(order, import.model().node_order, import.model().node_count);
    return descend(document, scene_roots(document, nodes));
}

} // namespace orrery::gltf
