// The state machine, which does to an animator what game code could.
#pragma once

#include "tables.hpp"

namespace orrery::animation {

/// Takes at most one transition, and sets the animator if the state is new.
void run_machine(const Tables& tables, std::uint32_t slot, Animator& animator);

/// Throws if a state or a transition names what is not there.
void check_machine(const Tables& tables, std::uint32_t slot, Rig& rig);

} // namespace orrery::animation
