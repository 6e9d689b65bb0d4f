#pragma once

#include "protocol/wire_value.hpp"
#include "remote/client.hpp"
#include "scene/scene.hpp"

namespace orrery {

/// Throws if the text is malformed.
inline Value value_of(const api::Assignment& assignment) {
    return assignment.has_text() ? parse_assignment("value=" + assignment.text()).value
                                 : from_wire(assignment.value());
}

} // namespace orrery
