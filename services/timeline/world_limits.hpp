#pragma once

#include "record_file.hpp"

namespace orrery {

/// Throws if a world's tables are too many, or would cost far more than their bytes. Both a world
/// that is stored and one that is loaded must pass.
void check_limits(const stored::World& world);

} // namespace orrery
