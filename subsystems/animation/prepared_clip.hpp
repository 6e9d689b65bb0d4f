// A clip's keys, laid out so that eight nodes are sampled at once, after ozz-animation.
#pragma once

#include "keys.hpp"
#include "local_pose.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::animation {

inline constexpr std::uint32_t most_slerp_terms = 25;

/// One property of one block of nodes, with a key wherever any of the nodes has one.
struct KeyRun {
    std::size_t first = 0; ///< Among the clip's strips.
    std::uint32_t timeline = 0;
    std::uint32_t slerp_terms = 0; ///< As many as the widest turn between two keys needs.
};

/// It depends on the model alone: sampling leaves nothing behind, so any time costs the same.
struct PreparedClip {
    /// The first has one key, and serves all that is constant.
    std::vector<std::vector<float>> timelines{{0.0F}};
    std::vector<std::array<KeyRun, 3>> blocks;
    std::vector<Strip> strips;

    /// Those with step or cubic keys, and those of morph weights, are sampled one by one.
    std::vector<const orr_channel*> other_channels;
};

/// What no channel moves stays at rest. The result points into the model.
PreparedClip prepare_clip(const orr_model& model, std::span<const orr_channel> channels);

} // namespace orrery::animation
