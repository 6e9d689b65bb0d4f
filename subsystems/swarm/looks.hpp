// What a picture needs beside the boids. shaders/draw.comp has the same layout.
#pragma once

#include <orrery/swarm.hpp>

namespace orrery::swarm {

struct Looks {
    std::array<Color, Swarm::most_flocks> colors{};
    std::array<float, Swarm::most_flocks> sizes{};
    float cell_size = 1;
    float lag = 0;  ///< In ticks.
    float beat = 0; ///< How far through a beat of the wings the first boid is.
};

} // namespace orrery::swarm
