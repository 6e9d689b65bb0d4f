// Each suite has a source of its own, and a place in the list in suites.cpp.
#pragma once

#include "suite.hpp"

namespace orrery::conformance {

Suite animation_suite();
Suite audio_suite();
Suite input_suite();
Suite physics_suite();
Suite renderer_suite();
Suite sound_decoder_suite();
Suite state_suite();
Suite state_control_suite();

} // namespace orrery::conformance
