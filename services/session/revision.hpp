#pragma once

#include "session.hpp"

#include <cstddef>

namespace orrery {

/// Puts `entries` in place of the journal's from number `first` on, and runs every tick since
/// again. It does what a client would: it seeks, drops the future, and submits and steps. The
/// session ends at the tick where it was. If that fails, the journal and the world are as they
/// were.
void revise_past(Session& session, std::size_t first, const Script& entries);

} // namespace orrery
