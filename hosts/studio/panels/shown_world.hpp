// What the editor's panels ask before they read or change the world.
#pragma once

#include "editor/layers.hpp"
#include "editor/workbench.hpp"

#include <vector>

namespace orrery::studio {

/// For looking at on every frame. It waits for no device, so a table that lies on one is as it was
/// when the hash was last taken.
inline World shown_world(Workbench& bench) {
    return World(*bench.engine().find<orr_state>());
}

/// The living entities of the selection that are in no locked layer.
inline std::vector<Entity> editable_selection(Workbench& bench, World world) {
    std::vector<Entity> entities = bench.selection().living(world);
    std::erase_if(entities,
                  [&](Entity entity) { return is_in_layers(world, entity, bench.locked_layers); });
    return entities;
}

/// What a drag from the tree carries: the selection if the entity is in it. None is locked.
inline std::vector<Entity> dragged_with(Workbench& bench, World world, Entity entity) {
    if (bench.selection().contains(entity)) {
        return editable_selection(bench, world);
    }
    return world.alive(entity) && !is_in_layers(world, entity, bench.locked_layers)
               ? std::vector{entity}
               : std::vector<Entity>{};
}

} // namespace orrery::studio
