#pragma once

#include "record_file.hpp"

#include "engine/journal.hpp"

namespace orrery {

void to_stored(const Journal::Entry& entry, stored::Entry& stored);

/// Throws for a kind of command that it does not know.
Journal::Entry from_stored(const stored::Entry& stored);

} // namespace orrery
