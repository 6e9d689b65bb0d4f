// The recipes that this module makes.
#pragma once

#include <orrery/resources.hpp>

#include <array>

namespace orrery::streaming {

inline constexpr std::array generator_names{"noise_heights", "random_walk", "rooms"};

void add_generators(const Resources& resources);

} // namespace orrery::streaming
