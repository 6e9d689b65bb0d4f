// The one ordering rule of modules and of systems: constraints first, ties by name.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace orrery {

struct Ordering {
    std::vector<std::size_t> order;

    /// Empty, or items that each wait for the next, with the first repeated at the end.
    std::vector<std::size_t> cycle;
};

/// Item `i` comes after those in `waits_for[i]`. Of the items that could come next, the lowest
/// does.
inline Ordering order_items(const std::vector<std::vector<std::size_t>>& waits_for) {
    Ordering result;
    std::vector<bool> placed(waits_for.size());
    const auto obstacle = [&](std::size_t item) {
        return std::ranges::find_if(waits_for[item],
                                    [&](std::size_t other) { return !placed[other]; });
    };

    for (std::size_t item = 0; item < placed.size();) {
        if (placed[item] || obstacle(item) != waits_for[item].end()) {
            ++item;
            continue;
        }
        placed[item] = true;
        result.order.push_back(item);
        item = 0;
    }

    if (result.order.size() < placed.size()) {
        auto item = static_cast<std::size_t>(std::ranges::find(placed, false) - placed.begin());
        while (std::ranges::find(result.cycle, item) == result.cycle.end()) {
            result.cycle.push_back(item);
            item = *obstacle(item);
        }
        result.cycle.erase(result.cycle.begin(), std::ranges::find(result.cycle, item));
        result.cycle.push_back(item);
    }
    return result;
}

} // namespace orrery
