// How much room entities take up, as they are drawn.
#pragma once

#include "view_frame.hpp"

#include <limits>
#include <span>
#include <vector>

namespace orrery::studio {

/// The smallest and largest coordinates so far.
struct Extent {
    DVec3 low = DVec3{1, 1, 1} * std::numeric_limits<double>::infinity();
    DVec3 high = -low;

    void add(DVec3 point);
    void add(const DrawnBox& box);

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] DVec3 middle() const { return (low + high) / 2.0; }
    [[nodiscard]] DrawnBox box() const;
};

/// The living among them, then their descendants, until there are `most`.
std::vector<Entity> with_descendants(World world, std::span<const Entity> entities,
                                     std::size_t most = SIZE_MAX);

/// One for each living entity, with its descendants. If none of those is drawn, it is its origin.
std::vector<Extent> extents_of(const ViewFrame& frame, std::span<const Entity> entities);

/// Round them all. Empty if none is alive.
Extent extent_of(const ViewFrame& frame, std::span<const Entity> entities);

/// Where the picture shows its origin, which may be between two ticks.
DVec3 drawn_origin(const ViewFrame& frame, Entity entity);

} // namespace orrery::studio
