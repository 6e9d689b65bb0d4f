// Changes where the selected entities are.
#pragma once

#include "adjustment.hpp"
#include "view_frame.hpp"

#include "editor/editing.hpp"

#include <vector>

namespace orrery::studio {

/// An entity as it was when a gesture began.
struct Placed {
    Entity entity;
    Transform own;
    Transform parent; ///< In the world.
};

/// Whether it is alive, has a place or a look, and is in no locked or hidden layer.
bool is_movable(const ViewFrame& frame, Entity entity);

/// The selected that can be moved, but for those that an ancestor among them carries along.
std::vector<Placed> movable_selection(const ViewFrame& frame);

/// Adds the changes that give the entity its adjusted transform, whatever it has come to since.
void add_changes(std::vector<Change>& changes, World world, const Placed& start,
                 const Adjustment& adjustment);

/// Lines up the selection's low sides (0), middles (0.5) or high sides (1) on one of the world's
/// axes.
void align_selection(const ViewFrame& frame, int axis, double share);

/// Lets each fall until it meets a collider, the lowest first. One that has sunk in is lifted out.
void drop_selection(const ViewFrame& frame);

} // namespace orrery::studio
