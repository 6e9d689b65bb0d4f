// Skins, and the meshes that the default scene shows.
#include "import.hpp"

#include <orrery/model_bounds.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::gltf {
namespace {

const float* inverse_binds_of(Import& import, const tinygltf::Skin& skin,
                              const std::string& owner) {
    const std::size_t count = skin.joints.size();
    if (skin.inverseBindMatrices == -1) {
        const std::span identities = import.allocate<float>(count * 16);
        for (std::size_t i = 0; i < identities.size(); ++i) {
            identities[i] = i % 16 % 5 == 0 ? 1 : 0;
        }
        return identities.data();
    }
    const std::span matrices = import.floats(skin.inverseBindMatrices, 16);
    if (matrices.size() < count * 16) {
        throw Error(owner + " has " + std::to_string(count) + " joints, but only " +
                    std::to_string(matrices.size() / 16) + " inverse bind matrices");
    }
    return matrices.data();
}

/// The skin that carries the node's mesh, if any does.
std::uint32_t skin_for(Import& import, std::uint32_t index,
                       std::span<const std::uint32_t> joints_needed) {
    const tinygltf::Node& node = import.document().nodes[index];
    if (node.skin == -1) {
        return ORR_MODEL_NONE;
    }
    const std::uint32_t skin = checked_index(import.document().skins, node.skin, "skin");
    const std::uint32_t needed = joints_needed[node.mesh];
    const std::string mesh = label("mesh", node.mesh);
    if (needed == 0) {
        import.warn(label("node", index) + " has a skin, but " + mesh + " has no joints");
        return ORR_MODEL_NONE;
    }
    if (const std::uint32_t count = import.model().skins[skin].joint_count; needed > count) {
        throw Error(mesh + " uses " + label("joint", needed - 1) + ", but " + label("skin", skin) +
                    " has only " + std::to_string(count));
    }
    if (std::ranges::any_of(primitives(import.model(), node.mesh),
                            [](const orr_primitive& part) { return part.joints == nullptr; })) {
        throw Error(mesh + " is skinned, but one of its primitives has no joints");
    }
    return skin;
}

/// In the bind pose all joints agree, so the first speaks for them.
void put_on_skeleton(const orr_model& model, const orr_skin& skin, orr_placement& placement) {
    const float* joint = model.nodes[skin.joints[0]].to_model;
    for (std::size_t i = 0; i < 16; ++i) {
        double sum = 0;
        for (std::size_t k = 0; k < 4; ++k) {
            sum += static_cast<double>(joint[4 * k + i % 4]) * skin.inverse_binds[i - i % 4 + k];
        }
        placement.to_model[i] = to_float(sum, label("skin", placement.skin));
    }
}

/// What it takes to bound and to draw the placements. Every showing of a skinned or morphed mesh is
/// deformed by itself.
class Work {
public:
    void add(const orr_model& model, const orr_placement& placement) {
        const orr_mesh& mesh = model.meshes[placement.mesh];
        const double passes =
            mesh.target_count + (skin_of(model, placement) != nullptr ? 1.0 : 0.0);
        parts_ += mesh.primitive_count;
        for (const orr_primitive& part : primitives(model, placement.mesh)) {
            vertices_ += part.vertex_count;
            deformed_ += passes * part.vertex_count;
        }
        if (parts_ > 0x1p22 || vertices_ > 0x1p32 || deformed_ > 0x1p28) {
            throw Error(
                "its scene shows its meshes too often to be drawn; the limits are 4 million "
                "primitives, 4 billion vertices, and 268 million vertices over all skins "
                "and morph targets");
        }
    }

private:
    double parts_ = 0;
    double vertices_ = 0;
    double deformed_ = 0;
};

} // namespace

void import_skins(Import& import) {
    std::vector<orr_skin> skins;
    for (const tinygltf::Skin& source : import.document().skins) {
        const std::string owner = label("skin", skins.size());
        if (source.joints.empty()) {
            throw Error(owner + " has no joints");
        }
        std::vector<std::uint32_t> joints;
        joints.reserve(source.joints.size());
        for (const int joint : source.joints) {
            joints.push_back(checked_index(import.document().nodes, joint, "node"));
        }
        orr_skin& skin = skins.emplace_back();
        import.keep(joints, skin.joints, skin.joint_count);
        skin.inverse_binds = inverse_binds_of(import, source, owner);
    }
    import.keep(skins, import.model().skins, import.model().skin_count);
}

void import_placements(Import& import, std::span<const std::uint32_t> scene,
                       std::span<const std::uint32_t> joints_needed) {
    orr_model& model = import.model();
    std::vector<orr_placement> placed;
    Work work;
    for (const std::uint32_t node : scene) {
        const int mesh = import.document().nodes[node].mesh;
        if (mesh == -1) {
            continue;
        }
        orr_placement placement{.node = node,
                                .mesh = static_cast<std::uint32_t>(mesh),
                                .skin = skin_for(import, node, joints_needed)};
        if (const orr_skin* skin = skin_of(model, placement)) {
            put_on_skeleton(model, *skin, placement);
        } else {
            std::ranges::copy(model.nodes[node].to_model, placement.to_model);
        }
        work.add(model, placement);
        placed.push_back(placement);
    }
    import.keep(placed, model.placements, model.placement_count);

    model.bounds = drawn_bounds(model);
    for (int axis = 0; axis < 3; ++axis) {
        if (!std::isfinite(model.bounds.min[axis]) || !std::isfinite(model.bounds.max[axis])) {
            throw Error("the scene has a vertex that is not finite");
        }
    }
}

} // namespace orrery::gltf
