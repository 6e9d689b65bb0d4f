#include "selection.hpp"

#include <orrery/table.hpp>

namespace orrery::studio {

Entity parent_of(World world, Entity entity) {
    const Parent* parent = Read<Parent>(world).find(entity);
    return parent != nullptr ? parent->entity : Entity{};
}

std::vector<Entity> topmost(World world, const std::vector<Entity>& entities) {
    const std::set<Entity> all(entities.begin(), entities.end());
    std::vector<Entity> tops;
    for (const Entity entity : entities) {
        Entity ancestor = parent_of(world, entity);
        while (ancestor && !all.contains(ancestor)) {
            ancestor = parent_of(world, ancestor);
        }
        if (!ancestor) {
            tops.push_back(entity);
        }
    }
    return tops;
}

} // namespace orrery::studio
