#pragma once

#include <orrery/abi/lines.h>
#include <orrery/fields.hpp>

namespace orrery {

/// A debug line, with the layout of `orr_line`.
struct Line {
    DVec3 from;
    DVec3 to;
    Color color;
};

} // namespace orrery
