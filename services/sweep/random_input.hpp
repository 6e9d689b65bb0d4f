#pragma once

#include "engine/journal.hpp"
#include "scene/scene.hpp"

#include <orrery/binding.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace orrery::sweep {

/// Stands in for players who press anything. An action takes only values that its bindings could
/// give it.
///
/// Each seed leaves some actions out, and gives the rest a pace of their own. Were all used alike,
/// those that undo progress, such as "back", would keep every run shallow. The idea is from Groce
/// and others, "Swarm Testing" (2012).
class RandomInput {
public:
    /// Bounds the memory of one world's input: its seconds, times each player's actions.
    static constexpr std::uint64_t most_action_seconds = 250'000;

    struct Options {
        /// Those who have a device. A binding that names its player is used in any case.
        std::uint32_t players = 1;

        /// If empty, all that have a binding. One named here that has none counts as a button.
        std::vector<std::string> actions;
    };

    /// Throws if there is nothing to press, or too much.
    RandomInput(const Scene& scene, const Options& options, std::uint64_t ticks,
                std::uint32_t tick_rate);

    /// For ticks 1 and on. More ticks, players or actions only add to what a seed gives.
    [[nodiscard]] Script script(std::uint64_t seed) const;

    /// One player's action, and the bindings that move it.
    struct Channel {
        std::string action;
        std::uint32_t player = 0;
        std::vector<Binding> bindings;
    };

private:
    void add_channels(const std::string& action, const std::vector<Mention>& bindings,
                      std::uint32_t players);
    void play(const Channel& channel, std::uint64_t seed, Script& script) const;

    std::vector<Channel> channels_;
    Script greeting_;
    std::uint64_t ticks_;
    std::uint32_t tick_rate_;
};

} // namespace orrery::sweep
