// Finds a small input that fails as a large one does. It removes by delta debugging (Zeller and
// Hildebrandt, 2002), and knows nothing of engines or processes.
#pragma once

#include "mishap.hpp"

#include "engine/journal.hpp"

#include <cstdint>
#include <functional>
#include <optional>

namespace orrery::sweep {

/// An input, and how a world fails on it.
struct Case {
    Script input;
    Mishap mishap;
};

/// Runs a world on an input, up to a tick at most. None if it did not fail.
using Attempt = std::function<std::optional<Mishap>(const Script& input, std::uint64_t last_tick)>;

struct ShrinkBounds {
    std::uint64_t first_tick = 0; ///< The one that the world starts at.
    std::uint64_t last_tick = 0;
    std::uint64_t most_attempts = 0;
};

/// Returns a case of the same cause with fewer commands, then plainer values, then an earlier end.
/// Unless the attempts ran out, it no longer fails so without any one of its commands. The result
/// depends only on the arguments and on the answers of `attempt`.
Case shrink(Case failing, const ShrinkBounds& bounds, const Attempt& attempt);

/// Drops the commands after the tick of the mishap.
void cut_at_mishap(Case& failing);

} // namespace orrery::sweep
