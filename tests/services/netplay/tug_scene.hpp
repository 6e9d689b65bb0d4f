// Scenes for the plugin in tug.cpp.
#pragma once

#include "support/files.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <random>
#include <string>

namespace orrery::test {

/// Four pucks in a row on a floor.
inline std::string tug_scene(std::uint32_t tick_rate) {
    std::string scene = fmt::format(R"(
        tick_rate = {}
        plugins = ["{}"]
        actions = {{ push = ["key:d"], dare = [], guard = [], connected = [] }}
        [[entity]]
        transform.position = [0, -0.5, 0]
        collider = {{ shape = "box", half_extents = [1000, 0.5, 1000] }}
    )",
                                    tick_rate, test_module("tug"));
    for (int player = 0; player < 4; ++player) {
        scene += fmt::format(R"(
            [[entity]]
            name = "puck{0}"
            puck.player = {0}
            transform.position = [{1}, 0.5, 0]
            body = {{}}
            velocity = {{}}
            collider = {{ shape = "sphere", radius = 0.5 }}
        )",
                             player, 1.2 * player);
    }
    return scene;
}

inline std::string press(std::uint64_t tick, std::string_view action, std::uint32_t player,
                         double value, std::uint64_t hold) {
    return fmt::format(
        "\n[[input]]\ntick = {}\naction = \"{}\"\nplayer = {}\nvalue = {}\nhold = {}", tick, action,
        player, value, hold);
}

/// Each player is there from the start, and pushes differently every few ticks.
inline std::string restless_players(std::uint32_t players, std::uint64_t ticks) {
    std::string inputs;
    std::mt19937 random(players);
    for (std::uint32_t player = 0; player < players; ++player) {
        inputs += press(1, "connected", player, 1, 1'000'000);
        for (std::uint64_t tick = 1; tick <= ticks; tick += 1 + random() % 9) {
            inputs += press(tick, "push", player, static_cast<double>(random() % 201) / 100 - 1, 5);
        }
    }
    return inputs;
}

} // namespace orrery::test
