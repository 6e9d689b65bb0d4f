// The limits on how many colliders may overlap. The work on a heap in one spot grows with the
// square of its size.
#pragma once

#include "bodies.hpp"

#include <cstddef>
#include <string>

namespace orrery::bullet {

/// In one pass over the tree. A pair may count from both its ends.
inline constexpr std::size_t most_overlaps = 20'000'000;

/// Of colliders that can meet. Each pair takes over a kilobyte.
inline constexpr std::size_t spare_pairs = 100'000;
inline constexpr std::size_t pairs_per_collider = 16;

inline Error crowding_error(const Tables& tables, const Part& part) {
    return Error("too many colliders overlap around \"" + tables.world.label(part.entity) +
                 "\"; spread them out. A step takes at most " + std::to_string(most_overlaps) +
                 " overlaps of bounds, and " + std::to_string(spare_pairs) +
                 " pairs that can meet and " + std::to_string(pairs_per_collider) +
                 " more for each collider");
}

} // namespace orrery::bullet
