#pragma once

#include <orrery/plugin.hpp>

namespace playground {

/// Adds the systems of "playground_spout", which makes bodies, and of "playground_drain", a sensor
/// that removes them.
void add_spouts_and_drains(orrery::Setup& setup);

} // namespace playground
