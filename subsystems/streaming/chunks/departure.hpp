#pragma once

#include "tables.hpp"

namespace orrery::streaming {

/// Takes out the chunks that every observer has left, with all that is in them and every body that
/// has no chunk under it, and keeps what making those chunks again would not bring back.
void send_away(const Tables& tables);

} // namespace orrery::streaming
