#pragma once

#include <orrery/world.hpp>

#include <algorithm>
#include <set>
#include <vector>

namespace orrery::studio {

/// The entities that the editor acts on, in the order in which they were picked.
class Selection {
public:
    [[nodiscard]] const std::vector<Entity>& entities() const { return entities_; }
    [[nodiscard]] bool empty() const { return entities_.empty(); }
    [[nodiscard]] bool contains(Entity entity) const { return members_.contains(entity); }

    /// The last one picked, or none.
    [[nodiscard]] Entity primary() const { return empty() ? Entity{} : entities_.back(); }

    void set(const std::vector<Entity>& entities) {
        entities_.clear();
        members_.clear();
        for (const Entity entity : entities) {
            add(entity);
        }
    }

    void add(Entity entity) {
        if (entity && members_.insert(entity).second) {
            entities_.push_back(entity);
        }
    }

    void toggle(Entity entity) {
        if (members_.erase(entity) != 0) {
            std::erase(entities_, entity);
        } else {
            add(entity);
        }
    }

    /// The dead stay selected, as a step back may bring them to life.
    [[nodiscard]] std::vector<Entity> living(World world) const {
        std::vector<Entity> alive;
        std::ranges::copy_if(entities_, std::back_inserter(alive),
                             [world](Entity entity) { return world.alive(entity); });
        return alive;
    }

private:
    std::vector<Entity> entities_;
    std::set<Entity> members_;
};

/// Those of them that have no ancestor among them.
std::vector<Entity> topmost(World world, const std::vector<Entity>& entities);

/// None for a root.
Entity parent_of(World world, Entity entity);

} // namespace orrery::studio
