#include "random_input.hpp"

#include "netplay/input_log.hpp"
#include "reflection/outcome.hpp"

#include <orrery/random.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace orrery::sweep {
namespace {

/// The paces that a seed chooses from, as mean lengths in milliseconds.
constexpr std::array<std::uint32_t, 4> hold_paces{50, 150, 500, 2000};
constexpr std::array<std::uint32_t, 4> rest_paces{100, 300, 1000, 5000};

/// One action in so many is left out.
constexpr std::uint32_t left_out_odds = 5;

constexpr std::uint32_t stick_steps = 64;
constexpr std::uint32_t fastest_mouse_pixels = 40;

/// What a hand does to the control, and so what the binding makes of that.
float random_value(const Binding& binding, Random& random) {
    if (binding.kind == ControlKind::button) {
        return binding.contribution(1);
    }
    const float sign = binding.control.ends_with("trigger") || random.below(2) == 0 ? 1 : -1;
    if (binding.kind == ControlKind::motion) {
        const std::uint32_t most = binding.control.ends_with("wheel") ? 1 : fastest_mouse_pixels;
        return binding.contribution(sign * static_cast<float>(1 + random.below(most)));
    }
    const std::uint32_t steps = random.below(2) == 0 ? stick_steps : 1 + random.below(stick_steps);
    return sign * static_cast<float>(steps) / stick_steps * binding.scale;
}

} // namespace

RandomInput::RandomInput(const Scene& scene, const Options& options, std::uint64_t ticks,
                         std::uint32_t tick_rate)
    : ticks_(ticks), tick_rate_(tick_rate) {
    for (const std::string& action : options.actions) {
        about("--action", [&] { scene.check_action(action); });
    }
    for (const auto& [action, bindings] : scene.actions) {
        const bool is_named = std::ranges::count(options.actions, action) != 0;
        if (is_named && bindings.empty()) {
            add_channels(action, {{"key:space", ""}}, options.players);
        } else if (is_named || options.actions.empty()) {
            add_channels(action, bindings, options.players);
        }
    }
    if (channels_.empty()) {
        throw Error(
            fmt::format("--random-input: {} has no action with a binding to press", scene.name));
    }
    if (ticks / tick_rate > most_action_seconds / channels_.size()) {
        throw Error(fmt::format("--random-input: {} actions for {} seconds are more than the {} "
                                "action-seconds that a world may have; give fewer --ticks",
                                channels_.size(), ticks / tick_rate, most_action_seconds));
    }

    const std::string connected(netplay::connected_action);
    if (options.players > 1 && scene.actions.contains(connected) && ticks != 0) {
        for (std::uint32_t player = 0; player < options.players; ++player) {
            greeting_.push_back({1, SetAction{connected, player, 1}});
        }
    }
}

void RandomInput::add_channels(const std::string& action, const std::vector<Mention>& bindings,
                               std::uint32_t players) {
    std::map<std::uint32_t, std::vector<Binding>> by_player;
    for (const Mention& mention : bindings) {
        const Binding binding = about(mention.where, [&] { return parse_binding(mention.text); });
        for (std::uint32_t device = 0; device < (binding.player ? 1 : players); ++device) {
            by_player[binding.player.value_or(device)].push_back(binding);
        }
    }
    for (auto& [player, own] : by_player) {
        channels_.push_back({action, player, std::move(own)});
    }
}

Script RandomInput::script(std::uint64_t seed) const {
    Script script = greeting_;
    for (const Channel& channel : channels_) {
        play(channel, seed, script);
    }
    std::ranges::stable_sort(script, {}, &Journal::Entry::tick);
    return script;
}

void RandomInput::play(const Channel& channel, std::uint64_t seed, Script& script) const {
    Random random(seed, "random input: " + channel.action, 0, channel.player);
    if (random.below(left_out_odds) == 0) {
        return;
    }
    const std::uint32_t hold = hold_paces.at(random.below(hold_paces.size()));
    const std::uint32_t rest = rest_paces.at(random.below(rest_paces.size()));
    const auto span = [&](std::uint64_t mean) {
        const auto longest = static_cast<std::uint32_t>(2 * mean * tick_rate_ / 1000);
        return 1 + random.below(std::max(longest, 2U));
    };

    float value = 0;
    for (std::uint64_t tick = span(rest); tick <= ticks_; tick += span(value != 0 ? hold : rest)) {
        const Binding& binding =
            channel.bindings[random.below(static_cast<std::uint32_t>(channel.bindings.size()))];
        const float pressed = random_value(binding, random);
        // A hand on a stick often goes from one place straight to another.
        const bool slides = random.below(3) == 0 && pressed != value;
        value = value == 0 || slides ? pressed : 0;
        script.push_back({tick, SetAction{channel.action, channel.player, value}});
    }
}

} // namespace orrery::sweep
