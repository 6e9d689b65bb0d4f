// Reads all of a model, and holds it to what <orrery/abi/model.h> says.
#pragma once

#include <orrery/model.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>
#include <vector>

namespace orrery::test {

class ModelPromises {
public:
    /// `expect` gets each promise, and whether it is kept.
    ModelPromises(const orr_model& model, void (*expect)(bool, std::string_view))
        : model_(&model), expect_(expect) {}

    void check() const {
        const orr_model& model = *model_;
        check_nodes();
        for (std::uint32_t mesh = 0; mesh < model.mesh_count; ++mesh) {
            for (const orr_primitive& part : primitives(model, mesh)) {
                check(part, model.meshes[mesh].target_count);
            }
        }
        for (const orr_material& material : std::span(model.materials, model.material_count)) {
            check(material);
        }
        for (const orr_placement& placement : placements(model)) {
            check(placement);
        }
        for (const orr_model_clip& clip : clips(model)) {
            for (const orr_channel& channel : channels(clip)) {
                check(channel, clip.duration);
            }
        }
    }

private:
    static bool are_finite(const float* numbers, std::size_t count) {
        return numbers == nullptr || std::all_of(numbers, numbers + count,
                                                 [](float value) { return std::isfinite(value); });
    }

    template <class T>
    static bool are_below(const T* indices, std::size_t count, std::size_t limit) {
        return std::all_of(indices, indices + count, [&](T index) { return index < limit; });
    }

    void check_nodes() const {
        std::vector<bool> seen(model_->node_count);
        for (const std::uint32_t index : std::span(model_->node_order, model_->node_count)) {
            const orr_node& node = model_->nodes[index];
            expect_(!seen.at(index) && (node.parent == ORR_MODEL_NONE || seen.at(node.parent)),
                    "each node comes once, after its parent");
            seen[index] = true;
            expect_(are_finite(node.to_model, 16) && are_finite(node.rotation, 4) &&
                        are_finite(node.scale, 3),
                    "a node's numbers are finite");
            expect_(node.first_weight + node.weight_count <= model_->morph_weight_count,
                    "a node's weights are among the model's");
        }
    }

    void check(const orr_primitive& part, std::uint32_t target_count) const {
        const std::size_t count = part.vertex_count;
        expect_(part.material < model_->material_count, "a primitive's material exists");
        expect_(are_below(part.indices, part.index_count, count), "each index has a vertex");
        expect_(part.index_count % part.topology == 0, "the indices make whole elements");
        expect_(are_finite(part.positions, 3 * count) && are_finite(part.normals, 3 * count) &&
                    are_finite(part.weights, 4 * count) && are_finite(part.uvs[0], 2 * count) &&
                    are_finite(part.uvs[1], 2 * count) && are_finite(part.colors, 4 * count) &&
                    are_finite(part.tangents, 4 * count),
                "a vertex's numbers are finite");
        for (const orr_morph_target& target : std::span(part.targets, target_count)) {
            expect_(are_finite(target.positions, 3 * count) &&
                        are_finite(target.normals, 3 * count),
                    "a morph target's numbers are finite");
        }
    }

    void check(const orr_material& material) const {
        expect_(are_finite(material.base_color, 4) && are_finite(material.emissive, 3),
                "a material's colours are finite");
        for (const orr_texture& map : material.maps) {
            expect_(map.image == ORR_MODEL_NONE || map.image < model_->image_count,
                    "a map's image exists");
            expect_(are_finite(map.transform, 6), "a map's transform is finite");
        }
    }

    void check(const orr_placement& placement) const {
        expect_(placement.mesh < model_->mesh_count && placement.node < model_->node_count,
                "a placement's mesh and node exist");
        const orr_skin* skin = skin_of(*model_, placement);
        if (skin == nullptr || placement.mesh >= model_->mesh_count) {
            return;
        }
        expect_(are_below(skin->joints, skin->joint_count, model_->node_count) &&
                    are_finite(skin->inverse_binds, std::size_t{16} * skin->joint_count),
                "each joint has a node and a finite matrix");
        for (const orr_primitive& part : primitives(*model_, placement.mesh)) {
            expect_(are_below(part.joints, std::size_t{4} * part.vertex_count, skin->joint_count),
                    "a vertex's joints are in its skin");
        }
    }

    void check(const orr_channel& channel, float duration) const {
        const std::span times(channel.times, channel.key_count);
        const std::size_t per_key = channel.interpolation == ORR_KEYS_CUBIC ? 3 : 1;
        expect_(channel.node < model_->node_count, "a channel's node exists");
        expect_(std::ranges::adjacent_find(times, std::greater_equal()) == times.end() &&
                    times.front() >= 0 && times.back() <= duration,
                "key times rise, within the clip");
        expect_(are_finite(channel.values, per_key * channel.width * channel.key_count),
                "a key's numbers are finite");
    }

    const orr_model* model_;
    void (*expect_)(bool, std::string_view);
};

} // namespace orrery::test
