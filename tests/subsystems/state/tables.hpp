// Tables of each kind and of several widths, and an engine that has only the state subsystem.
#pragma once

#include "support/test_engine.hpp"

#include <array>
#include <cstdint>

namespace orrery::test {

struct Score {
    std::uint32_t points = 0;
};
ORRERY_COMPONENT(Score, "score", points);

struct Wide {
    std::array<std::uint64_t, 25> words{};
};
ORRERY_COMPONENT(Wide, "wide", words);

struct Marked {};
ORRERY_COMPONENT(Marked, "marked");

struct Bead {
    std::uint32_t size = 7;
};
ORRERY_STRUCT(Bead, size);

struct Necklace {
    Owned<Bead> beads;
};
ORRERY_COMPONENT(Necklace, "necklace", beads);

struct Tile {
    std::uint32_t kind = 0;
};
ORRERY_ROWS(Tile, "tile", kind);

struct Ping {
    std::uint32_t number = 0;
};
ORRERY_EVENT(Ping, "ping", number);

struct Glow {
    float strength = 1;
};
ORRERY_LOCAL_COMPONENT(Glow, "glow", strength);

inline EngineOptions state_only() {
    return options_for("use = { physics = 'none', input = 'none' }");
}

} // namespace orrery::test
