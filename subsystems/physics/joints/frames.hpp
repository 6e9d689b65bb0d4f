// From a `Joint` as someone wrote it to the record that the solver works from.
#pragma once

#include "world/objects.hpp"

#include <optional>

namespace orrery::physics {

/// The objects that a joint names. The world is a static object with no entity.
struct Ends {
    const Object* body = nullptr;
    const Object* base = nullptr;
};

/// None while the joint is slack. Any thread.
std::optional<Ends> ends_of(const JointRecord& record, const Objects& objects);

/// The record of a joint that is new or edited; `before` may be null. Throws if the joint is bad.
/// Only the ends that it did not name before must be fit to be joined.
JointRecord renewed_record(const Tables& tables, const Objects& objects, std::uint32_t slot,
                           const JointRecord* before);

/// Takes the record's frames from the present poses.
void capture(JointRecord& record, const Joint& joint, Ends ends);

/// Checks and records the joints that have no record, so that a scene's mistakes show as it loads.
void admit_joints(const Tables& tables, const Objects& objects);

/// Where a frame's anchor is in the world.
inline DVec3 anchor_of(const JointFrame& frame, const Object& end) {
    return end.position + end.rotation * frame.anchor;
}

} // namespace orrery::physics
