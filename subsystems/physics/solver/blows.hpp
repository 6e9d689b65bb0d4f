#pragma once

#include "contact_passes.hpp"
#include "contacts/events.hpp"

#include <span>

namespace orrery::physics {

/// Makes one hit of a blow that spans two ticks. A speculative contact slows its bodies just enough
/// that they meet as the tick ends, and stops them in the next. The first of the two gets the
/// impulse that is still to come, and the second is no hit. Any thread, after the substeps.
void join_blows(std::span<Outcome> outcomes, const Workspace& work);

} // namespace orrery::physics
