#pragma once

#include "contacts.hpp"

namespace orrery::bullet {

/// Emits the tick's hits, and a `begin` or an `end` for each difference between the contacts and
/// the table of touches, which it then renews. So a restart or a loaded save repeats no event.
void emit_events(const Tables& tables, const Contacts& contacts);

} // namespace orrery::bullet
