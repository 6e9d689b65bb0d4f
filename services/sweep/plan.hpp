#pragma once

#include "random_input.hpp"

#include "timeline/opening.hpp"
#include "verification/checks.hpp"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace orrery::sweep {

inline constexpr std::uint64_t most_seeds = 1'000'000;
inline constexpr std::uint32_t most_workers = 1000;

/// From the first to the last, both included.
struct Seeds {
    std::uint64_t first = 0;
    std::uint64_t last = 0;

    /// From "A..B", or from one number. Throws for more than `most_seeds`.
    static Seeds parse(std::string_view text);

    [[nodiscard]] std::uint64_t count() const { return last - first + 1; }
};

/// All that decides a sweep's results. Every process of the sweep makes its own from the command
/// line.
struct Plan {
    Start start;
    Seeds seeds;
    std::uint64_t ticks = 0;
    Conditions conditions;
    std::optional<RandomInput> random_input;

    /// False if every world has the same seed, so that only its input varies.
    bool seeds_world = true;

    /// The processor time that one tick may take.
    std::chrono::milliseconds tick_limit{5000};

    /// How many seeds of each cause are shrunk and recorded, and the most runs to shrink one.
    std::uint64_t keep = 100;
    std::uint64_t shrink_runs = 500;

    /// For the recordings, and for the ledger while the sweep is unfinished.
    std::filesystem::path folder;

    [[nodiscard]] std::uint64_t last_tick() const { return start.first_tick + ticks; }

    /// The scene's or the recording's own commands, and the random ones.
    [[nodiscard]] Script input_of(std::uint64_t seed) const;

    [[nodiscard]] EngineOptions engine_options(std::uint64_t seed, Script input) const;
    [[nodiscard]] std::filesystem::path recording_of(std::uint64_t seed) const;
};

} // namespace orrery::sweep
