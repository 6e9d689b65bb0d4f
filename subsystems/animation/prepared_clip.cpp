#include "prepared_clip.hpp"

#include <orrery/error.hpp>

#include <algorithm>

namespace orrery::animation {
namespace {

/// Nodes may share their keys in a file, and here they cannot.
constexpr std::size_t most_clip_mebibytes = 512;

/// For each node of a block, the channel of one property, or null.
using BlockChannels = std::array<const orr_channel*, block_nodes>;

bool is_constant(const orr_channel& channel) {
    const std::span values(channel.values, std::size_t{channel.key_count} * channel.width);
    return channel.interpolation != ORR_KEYS_CUBIC &&
           std::equal(values.begin() + channel.width, values.end(), values.begin());
}

std::vector<float> times_of(const BlockChannels& channels) {
    std::vector<float> times;
    for (const orr_channel* channel : channels) {
        if (channel != nullptr && !is_constant(*channel)) {
            times.insert(times.end(), channel->times, channel->times + channel->key_count);
        }
    }
    std::ranges::stable_sort(times);
    times.erase(std::ranges::unique(times).begin(), times.end());
    return times.empty() ? std::vector{0.0F} : times;
}

/// The lanes past the last node hold the identity.
std::array<float, 4> rest_of(const orr_model& model, std::size_t node, std::size_t path) {
    constexpr orr_node identity{.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    const orr_node& source = node < model.node_count ? model.nodes[node] : identity;
    const std::array<const float*, 3> parts{source.translation, source.rotation, source.scale};
    std::array<float, 4> values{};
    std::copy_n(parts[path], strip_count[path], values.begin());
    return values;
}

/// Gives each key the sign that is nearer the key before, and returns the least cosine between two.
float align_rotations(std::span<Strip> strips) {
    float least = 1;
    for (std::size_t lane = 0; lane < block_nodes; ++lane) {
        for (std::size_t key = 4; key < strips.size(); key += 4) {
            float cosine = 0;
            for (std::size_t i = key; i < key + 4; ++i) {
                cosine += strips[i - 4].lanes[lane] * strips[i].lanes[lane];
            }
            for (std::size_t i = key; cosine < 0 && i < key + 4; ++i) {
                strips[i].lanes[lane] = -strips[i].lanes[lane];
            }
            least = std::min(least, std::abs(cosine));
        }
    }
    return least;
}

/// Each term of the series is at most `(1 - cosine) / 2` of the one before.
std::uint32_t slerp_terms_for(float cosine) {
    const float ratio = (1 - cosine) / 2;
    std::uint32_t terms = 0;
    float neglected = ratio;
    while (neglected > 3e-8F && terms < most_slerp_terms) {
        neglected *= ratio;
        ++terms;
    }
    return terms;
}

KeyRun add_run(PreparedClip& clip, const orr_model& model, const BlockChannels& channels,
               std::size_t block, std::size_t path) {
    const std::vector<float> times = times_of(channels);
    const auto known = std::ranges::find(clip.timelines, times);
    KeyRun run{clip.strips.size(), static_cast<std::uint32_t>(known - clip.timelines.begin())};
    if (known == clip.timelines.end()) {
        clip.timelines.push_back(times);
    }

    const std::size_t width = strip_count[path];
    if ((run.first + times.size() * width) * sizeof(Strip) > most_clip_mebibytes << 20U) {
        throw Error("the keys of one of its clips take more than " +
                    std::to_string(most_clip_mebibytes) + " MiB; cut the clip into parts");
    }
    clip.strips.resize(run.first + times.size() * width);
    const std::span strips = std::span(clip.strips).subspan(run.first);
    for (std::size_t lane = 0; lane < block_nodes; ++lane) {
        std::array values = rest_of(model, block * block_nodes + lane, path);
        for (std::size_t key = 0; key < times.size(); ++key) {
            if (channels[lane] != nullptr) {
                sample(*channels[lane], times[key], values.data());
            }
            for (std::size_t i = 0; i < width; ++i) {
                strips[key * width + i].lanes[lane] = values[i];
            }
        }
    }
    if (path == ORR_PATH_ROTATION) {
        run.slerp_terms = slerp_terms_for(align_rotations(strips));
    }
    return run;
}

} // namespace

PreparedClip prepare_clip(const orr_model& model, std::span<const orr_channel> channels) {
    PreparedClip clip;
    std::vector<std::array<BlockChannels, 3>> sorted(blocks_for(model.node_count));
    for (const orr_channel& channel : channels) {
        if (channel.path != ORR_PATH_WEIGHTS &&
            (channel.interpolation == ORR_KEYS_LINEAR || is_constant(channel))) {
            sorted[channel.node / block_nodes][channel.path][channel.node % block_nodes] = &channel;
        } else {
            clip.other_channels.push_back(&channel);
        }
    }

    clip.blocks.resize(sorted.size());
    for (std::size_t block = 0; block < sorted.size(); ++block) {
        for (std::size_t path = 0; path < strip_count.size(); ++path) {
            clip.blocks[block][path] = add_run(clip, model, sorted[block][path], block, path);
        }
    }
    return clip;
}

} // namespace orrery::animation
