// A world of Life, and its cells as the manual lays them out.
#pragma once

#include "engine/module_search.hpp"
#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace orrery::test {

using Settings = std::vector<std::string>;

/// The built-in scene, with assignments to the singleton `life`.
inline EngineOptions life_with(const Settings& settings) {
    EngineOptions options = options_for("");
    options.scene = read_scene(find_scene("life"));
    for (const std::string& setting : settings) {
        options.overrides.push_back(parse_assignment("life." + setting));
    }
    return options;
}

inline int count_of(const Engine& engine, const std::string& field) {
    return static_cast<int>(number_at(engine, "life." + field));
}

inline std::uint32_t rows_in(const Engine& engine, std::string_view table) {
    const orr_state& state = engine.world().abi();
    return state.row_count(&state, state.find_table(&state, to_abi(table)));
}

/// A "." or an "O" for each cell, line after line.
inline std::string cells_of(const Engine& engine) {
    const orr_state& state = engine.world().abi();
    const orr_table table = state.find_table(&state, to_abi("life_cells"));
    const int size = count_of(engine, "size");
    std::string cells;
    for (int y = 0; y < size; ++y) {
        for (int left = 0; left < size; left += 64) {
            const int word = (y / 256 * 256 + left / 64) * 256 + y % 64 * 4 + y % 256 / 64;
            const auto* row =
                static_cast<const std::uint64_t*>(state.read_row(&state, table, word / 8));
            for (int x = left; x < size && x < left + 64; ++x) {
                cells += row != nullptr && (row[word % 8] >> (x - left) & 1U) != 0 ? 'O' : '.';
            }
        }
    }
    return cells;
}

} // namespace orrery::test
