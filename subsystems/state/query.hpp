#pragma once

#include "permissions.hpp"

namespace orrery::state {

/// See `orr_state::next_view`.
bool next_view(Permissions& permissions, orr_query& query, orr_view& view);

} // namespace orrery::state
