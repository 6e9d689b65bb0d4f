#include "suites.hpp"

#include <vector>

namespace orrery::conformance {

std::span<const Suite> suites() {
    static const std::vector<Suite> all{
        // In the order of their interfaces' names.
        physics_suite(),
        state_suite(),
        state_control_suite(),
    };
    return all;
}

} // namespace orrery::conformance
