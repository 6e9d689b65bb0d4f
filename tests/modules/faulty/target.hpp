// What the faulty plugins share: each spoils the `gauge` of the entities that have one.
#pragma once

#include <orrery/plugin.hpp>

#include <cstdint>

struct Gauge {
    std::uint64_t from_tick = 1; ///< The plugin behaves before this tick.
    std::uint64_t count = 0;
    double level = 0;
};
ORRERY_COMPONENT(Gauge, "gauge", from_tick, count, level);
