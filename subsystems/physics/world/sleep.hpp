// Puts bodies to sleep. `Activity` wakes them.
#pragma once

#include "activity.hpp"
#include "contacts/contacts.hpp"
#include "joints/joints.hpp"

#include <span>

namespace orrery::physics {

/// Counts how long a dynamic body has been nearly still, given its new velocity and how far it
/// shifted and turned in this tick.
void time_stillness(Object& body, const Velocity& velocity, const Velocity& moved,
                    const Step& step);

/// Stops each island in which every body has been still for long enough, and writes the records of
/// `drowsy`, which has all that are or were still. An island is the dynamic bodies that contacts
/// and joints join; it is found afresh, so there is none to store or to split.
void put_islands_to_sleep(const Tables& tables, std::span<Object* const> drowsy,
                          const Activity& activity, Contacts& contacts,
                          std::span<const ActiveJoint> joints);

} // namespace orrery::physics
