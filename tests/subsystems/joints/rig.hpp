#pragma once

#include "../physics/lab.hpp"
#include "tables.hpp"

#include <orrery/components/joint.hpp>

#include <vector>

namespace orrery::physics {

inline constexpr Vec3 along_z{0, 0, 1};

inline Thing bead(DVec3 position, float kilograms, Vec3 velocity = {}) {
    return {{position}, Collider{.radius = 0.02F}, Body{.mass = kilograms}, Velocity{velocity}};
}

inline Thing bar(DVec3 position, Vec3 half_extents, float kilograms) {
    Thing thing = slab(position, half_extents);
    thing.body = Body{.mass = kilograms};
    thing.velocity = Velocity{};
    return thing;
}

/// A lab with joints.
class Rig : public Lab {
public:
    using Lab::Lab;

    Entity join(const Joint& joint) {
        const Entity entity = add({});
        set(entity, joint);
        return entity;
    }

    template <class Change> void change(Entity entity, const Change& change) {
        auto joint = read<Joint>(entity);
        change(joint);
        set(entity, joint);
    }

    [[nodiscard]] JointState state(Entity joint) const { return read<JointState>(joint); }

    [[nodiscard]] bool asleep(Entity body) const {
        return table<ObjectRecord>().at(body.slot)->asleep;
    }

    /// Links of 1 kg and 25 cm, end to end from `top` along X, or else downwards.
    std::vector<Entity> add_chain(DVec3 top, int count, bool level) {
        const DVec3 half = level ? DVec3{0.125, 0, 0} : DVec3{0, -0.125, 0};
        const Vec3 size = level ? Vec3{0.125F, 0.03F, 0.03F} : Vec3{0.03F, 0.125F, 0.03F};
        std::vector<Entity> links;
        for (int i = 0; i < count; ++i) {
            const Entity link = add(bar(top + half * (2.0 * i + 1), size, 1));
            join({.body = link, .base = links.empty() ? Entity{} : links.back(), .anchor = -half});
            links.push_back(link);
        }
        return links;
    }
};

} // namespace orrery::physics
