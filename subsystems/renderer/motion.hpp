#pragma once

#include <orrery/system.hpp>

#include <cstdint>
#include <vector>

namespace orrery::renderer {

/// Remembers where entities were a tick ago, so that a frame can fall between two ticks.
class Motion {
public:
    Motion(World world, Jobs jobs);

    void declare(Access& access) const;

    /// After every tick and every jump. It costs only what has changed.
    void observe(const Tick& tick);

    /// The entity's world transform, `lag` ticks ago (0 to 1). What was not there a tick ago, or
    /// had another parent, is shown where it is now.
    [[nodiscard]] Transform world_transform(Entity entity, float lag);

    /// The same relative to its parent, for a caller that has the entity's row, or null for none.
    [[nodiscard]] Transform local_transform(Entity entity, Entity parent, const Transform* now,
                                            float lag) const;

private:
    struct Pose {
        Entity entity;
        Entity parent;
        Transform transform;
    };

    void refresh(orr_run slots);
    [[nodiscard]] Entity parent_of(Entity entity) const;

    Query<const Transform, Entity> placed_;
    Read<Transform> transforms_;
    Read<Parent> parents_;

    /// By slot. Local transforms are kept, so that a child swings around its parent on an arc.
    std::vector<Pose> before_;
    std::vector<Pose> latest_;
    std::vector<orr_run> changed_; ///< Where the two may differ.
    std::uint64_t cursor_ = 0;
    bool jumped_ = false;

    std::vector<Transform> lineage_;
};

} // namespace orrery::renderer
