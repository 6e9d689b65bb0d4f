#pragma once

#include "divergence.hpp"

#include "engine/engine.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

struct GateResult {
    std::string name;
    std::string claim; ///< What passing it shows.
    std::optional<Divergence> divergence;
};

struct Verdict {
    std::uint64_t tick = 0;
    std::uint64_t hash = 0;
    std::vector<GateResult> gates;
};

/// Runs the scene once plainly and once for each gate, in lockstep, and compares after every tick.
Verdict verify(EngineOptions options, std::uint64_t ticks);

} // namespace orrery
