#pragma once

#include "kernel.hpp"
#include "library.hpp"

#include <vector>

namespace orrery {

/// Sorts modules so that each starts after the providers of what it needs or can use, with ties by
/// name. Throws for a cycle, a missing provider, or two providers of one interface.
std::vector<Library> start_order(std::vector<Library> libraries, const Kernel& kernel);

} // namespace orrery
