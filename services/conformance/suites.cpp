#include "suites.hpp"

#include <vector>

namespace orrery::conformance {

std::span<const Suite> suites() {
    static const std::vector<Suite> all{
        // In the order of their interfaces' names.
        animation_suite(), audio_suite(),         input_suite(), physics_suite(),
        renderer_suite(),  sound_decoder_suite(), state_suite(), state_control_suite(),
    };
    return all;
}

} // namespace orrery::conformance
