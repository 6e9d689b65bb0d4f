// Puts bodies to sleep. Waking is part of finding contacts.
#pragma once

#include "contacts.hpp"
#include "objects.hpp"

#include <span>

namespace orrery::physics {

/// Counts how long a dynamic body has been nearly still, given how it moved in this tick.
void time_stillness(Object& object, Vec3 shift, Vec3 turn, const Step& step);

/// Stops each island in which every body has been still for long enough. An island is the dynamic
/// bodies that contacts join; it is found afresh, so there is none to store or to split.
void put_islands_to_sleep(std::span<Object* const> active,
                          std::span<const Contact* const> contacts);

} // namespace orrery::physics
