#pragma once

#include "timeline/stored_command.hpp"

#include <functional>
#include <string>

namespace orrery::sweep {

/// Tells one input from another. It is the same in every process of one build.
inline std::size_t digest_of(const Script& input) {
    std::string bytes;
    for (const Journal::Entry& entry : input) {
        stored::Entry stored;
        to_stored(entry, stored);
        stored.AppendToString(&bytes);
    }
    return std::hash<std::string>()(bytes);
}

} // namespace orrery::sweep
