// Runs many worlds and keeps the failures. docs/guides/sweep.md says how the parts fit together.
#pragma once

#include "ledger.hpp"
#include "plan.hpp"
#include "tally.hpp"
#include "workforce.hpp"

#include <functional>
#include <string>

namespace orrery::sweep {

struct Audience {
    /// Gets a line of news, such as a cause that is seen for the first time.
    std::function<void(const std::string&)> tell;

    /// Is called several times a second. What it throws ends the sweep, which can then be resumed.
    std::function<void()> after_wait;
};

/// Hands out seeds and failures to whichever worker is free, until the tally is complete. It first
/// takes up what the ledger holds, and throws if that is of another sweep.
void lead(const Plan& plan, Workforce& workforce, Ledger& ledger, Tally& tally,
          const Audience& audience);

} // namespace orrery::sweep
