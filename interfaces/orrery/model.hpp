// Reads a model: `resources.acquire<orr_model>("fox.glb")`.
#pragma once

#include <orrery/abi/model.h>
#include <orrery/interface.hpp>

#include <cstdint>
#include <span>

ORRERY_INTERFACE(orr_model, ORR_MODEL_ID);

namespace orrery {

inline std::span<const orr_placement> placements(const orr_model& model) {
    return {model.placements, model.placement_count};
}

inline std::span<const orr_primitive> primitives(const orr_model& model, std::uint32_t mesh) {
    return {model.primitives + model.meshes[mesh].first_primitive,
            model.meshes[mesh].primitive_count};
}

inline std::span<const orr_model_clip> clips(const orr_model& model) {
    return {model.clips, model.clip_count};
}

inline std::span<const orr_channel> channels(const orr_model_clip& clip) {
    return {clip.channels, clip.channel_count};
}

/// Null if the placement is not skinned.
inline const orr_skin* skin_of(const orr_model& model, const orr_placement& placement) {
    return placement.skin < model.skin_count ? &model.skins[placement.skin] : nullptr;
}

/// A mesh counts once for each of its placements.
inline std::uint64_t triangle_count(const orr_model& model) {
    std::uint64_t count = 0;
    for (const orr_placement& placement : placements(model)) {
        for (const orr_primitive& primitive : primitives(model, placement.mesh)) {
            count += primitive.topology == ORR_TOPOLOGY_TRIANGLES ? primitive.index_count / 3 : 0;
        }
    }
    return count;
}

} // namespace orrery
