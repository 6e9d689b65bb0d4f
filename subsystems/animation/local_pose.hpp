// Each node's translation, rotation and scale relative to its parent, as a structure of arrays.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::animation {

/// It is the same whatever the processor's vectors hold, so that the width cannot change a bit.
inline constexpr std::size_t block_nodes = 8;

/// One number for each node of a block.
struct alignas(32) Strip {
    std::array<float, block_nodes> lanes;

    friend bool operator==(const Strip&, const Strip&) = default;
};

/// The first strip and the number of strips of a translation, a rotation and a scale, by ORR_PATH_.
inline constexpr std::array<std::size_t, 3> first_strip{0, 3, 7};
inline constexpr std::array<std::size_t, 3> strip_count{3, 4, 3};

using NodeBlock = std::array<Strip, 10>;

constexpr std::size_t blocks_for(std::size_t nodes) {
    return (nodes + block_nodes - 1) / block_nodes;
}

/// After blending, a rotation need not have length one.
struct LocalPose {
    std::vector<NodeBlock> blocks;
    std::vector<float> weights; ///< Of the morph targets.

    /// The first `strip_count[path]` numbers are the node's.
    [[nodiscard]] std::array<float, 4> get(std::uint32_t node, std::size_t path) const {
        std::array<float, 4> values{};
        for (std::size_t i = 0; i < strip_count[path]; ++i) {
            values[i] = blocks[node / block_nodes][first_strip[path] + i].lanes[node % block_nodes];
        }
        return values;
    }

    void set(std::uint32_t node, std::size_t path, const std::array<float, 4>& values) {
        for (std::size_t i = 0; i < strip_count[path]; ++i) {
            blocks[node / block_nodes][first_strip[path] + i].lanes[node % block_nodes] = values[i];
        }
    }
};

} // namespace orrery::animation
