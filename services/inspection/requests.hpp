// What several kinds of request have in common.
#pragma once

#include "protocol/wire_value.hpp"
#include "remote/client.hpp"
#include "scene/scene.hpp"

#include <fmt/core.h>

namespace orrery {

/// The world waits while a request is answered, so no list in one is longer.
inline constexpr int most_request_items = 10000;

inline void check_count(std::string_view items, int count, int limit = most_request_items) {
    if (count > limit) {
        throw Error(fmt::format("a request has at most {} {}", limit, items));
    }
}

/// Throws if the text is malformed.
inline Value value_of(const api::Assignment& assignment) {
    return assignment.has_text() ? parse_value(assignment.text()) : from_wire(assignment.value());
}

} // namespace orrery
