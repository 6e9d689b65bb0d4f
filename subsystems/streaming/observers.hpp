#pragma once

#include <orrery/components/streaming.hpp>
#include <orrery/table.hpp>

#include <string>
#include <vector>

namespace orrery::streaming {

/// An observer, and where it is in the world.
struct Viewpoint {
    Observer observer;
    Entity entity;
    Entity root; ///< Itself, or its farthest ancestor.
    DVec3 position;
    Vec3 velocity; ///< Its root's.
};

class Observers {
public:
    /// Each chunk, fold and falling body is held against each observer.
    static constexpr std::uint32_t most = 4096;

    explicit Observers(World world)
        : world_(world), observers_(world), parents_(world), transforms_(world),
          velocities_(world) {}

    void declare(Access& access) const {
        access.reads.insert(access.reads.end(),
                            {observers_.table(), transforms_.table(), velocities_.table()});
    }

    /// In order of slot. Throws if there are too many.
    [[nodiscard]] std::vector<Viewpoint> all() const {
        if (observers_.size() > most) {
            throw Error("the world has " + std::to_string(observers_.size()) +
                        " observers, and may have " + std::to_string(most));
        }
        std::vector<Viewpoint> all;
        observers_.each([&](std::uint32_t slot, const Observer& observer) {
            const Entity entity = world_.entity_at(slot);
            Entity root = entity;
            while (const Parent* parent = parents_.at(root.slot)) {
                root = parent->entity;
            }
            const Velocity* velocity = velocities_.at(root.slot);
            all.push_back({observer, entity, root, world_.world_transform(entity).position,
                           velocity != nullptr ? velocity->linear : Vec3{}});
        });
        return all;
    }

private:
    World world_;
    Read<Observer> observers_;
    Read<Parent> parents_;
    Read<Transform> transforms_;
    Read<Velocity> velocities_;
};

} // namespace orrery::streaming
