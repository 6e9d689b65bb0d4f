#pragma once

#include "bounds_tree.hpp"
#include "moving_tree.hpp"

#include <cstdint>
#include <vector>

namespace orrery::physics {

/// Objects whose bounds overlap.
struct Pairs {
    struct Pair {
        std::uint32_t place = 0; ///< In the moving tree.
        std::uint32_t other = 0;
    };

    std::vector<Pair> moving;  ///< The other is a later place.
    std::vector<Pair> resting; ///< The other is an item of the resting tree.
    std::uint64_t leaves_compared = 0;

    void clear() {
        moving.clear();
        resting.clear();
        leaves_compared = 0;
    }
};

/// Adds the pairs of one of the moving tree's leaves. Any thread.
void search_pairs(const MovingTree& moving, const BoundsTree& resting, std::uint32_t leaf,
                  Pairs& pairs);

} // namespace orrery::physics
