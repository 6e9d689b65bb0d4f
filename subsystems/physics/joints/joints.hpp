#pragma once

#include "frames.hpp"
#include "joint_graph.hpp"
#include "world/activity.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// A joint that acts in this step.
struct ActiveJoint {
    std::uint32_t slot = 0;
    Ends ends;
    bool driven = false; ///< Its motor runs, so its bodies may not sleep.
};

/// Keeps the joints' records to match the joints, and wakes the bodies that joints disturb.
class Joints {
public:
    Joints(const Tables& tables, const Objects& objects, JointGraph& graph, Activity& activity)
        : tables_(&tables), objects_(&objects), graph_(&graph), activity_(&activity) {}

    /// Acts on the joints that were made, edited or removed since `cursor`, and on those that one
    /// of the `moving` objects pulls. Call it before anything else wakes a body.
    void take_edits(std::uint64_t cursor, std::span<Object* const> moving);

    /// Wakes what is joined to an object that is gone or replaced. Those joints are slack until
    /// they next act.
    void release(std::uint32_t slot);

    /// Lists the joints of the active bodies, once no more will wake.
    void gather();

    /// In order of slot.
    [[nodiscard]] std::span<const ActiveJoint> active() const { return active_; }

private:
    void renew(std::uint32_t slot);
    void wake(Entity end);
    void pull_sleepers(std::span<Object* const> moving);

    const Tables* tables_;
    const Objects* objects_;
    JointGraph* graph_;
    Activity* activity_;
    std::vector<ActiveJoint> active_;
};

} // namespace orrery::physics
