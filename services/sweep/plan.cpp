#include "plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace orrery::sweep {

Seeds Seeds::parse(std::string_view text) {
    const auto number = [text](std::string_view digits) {
        std::uint64_t seed = 0;
        const auto [end, problem] =
            std::from_chars(digits.data(), digits.data() + digits.size(), seed);
        if (problem != std::errc{} || end != digits.data() + digits.size()) {
            throw Error(fmt::format(
                "\"{}\" is not a range of whole numbers below 2^64, such as 1..1000", text));
        }
        return seed;
    };
    const std::size_t dots = text.find("..");
    const Seeds seeds{number(text.substr(0, dots)),
                      number(dots == std::string_view::npos ? text : text.substr(dots + 2))};
    if (seeds.last < seeds.first) {
        throw Error(
            fmt::format("{} runs backwards; did you mean {}..{}?", text, seeds.last, seeds.first));
    }
    if (seeds.last - seeds.first >= most_seeds) {
        throw Error(fmt::format("a sweep has at most {} seeds; run {} in parts", most_seeds, text));
    }
    return seeds;
}

Script Plan::input_of(std::uint64_t seed) const {
    Script input = start.engine.script ? *start.engine.script : scripted_input(start.engine.scene);
    std::erase_if(input, [this](const Journal::Entry& entry) {
        return entry.tick <= start.first_tick || entry.tick > last_tick();
    });
    if (random_input) {
        for (Journal::Entry& entry : random_input->script(seed)) {
            input.push_back({start.first_tick + entry.tick, std::move(entry.command)});
        }
        std::ranges::stable_sort(input, {}, &Journal::Entry::tick);
    }
    return input;
}

EngineOptions Plan::engine_options(std::uint64_t seed, Script input) const {
    EngineOptions options = start.engine;
    options.script = std::move(input);
    options.script_is_future = false;
    if (seeds_world) {
        options.scene.seed = seed;
    }
    return options;
}

std::filesystem::path Plan::recording_of(std::uint64_t seed) const {
    return folder / fmt::format("seed-{}.orrec", seed);
}

} // namespace orrery::sweep
