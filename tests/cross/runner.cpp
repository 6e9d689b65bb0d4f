// One build's side of `./dev cross`. It runs a scene or a save, and prints every tick's hash.
#include "engine/engine.hpp"
#include "timeline/save.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace {

using namespace orrery;

constexpr const char* usage =
    "usage: orrery-cross SCENE|FILE.orsave LAST_TICK SAVE_TICK SAVE_FILE [CHANGE...]\n"
    "A change is PATH=VALUE, which sets a value, or ACTION@TICK, which presses an action.";

std::uint64_t parse_tick(const std::string& text) {
    std::uint64_t tick = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, tick);
    if (error != std::errc() || stop != end) {
        throw Error(fmt::format("\"{}\" is not a tick", text));
    }
    return tick;
}

void add_press(Scene& scene, const std::string& action, std::uint64_t tick) {
    scene.check_action(action);
    scene.inputs.push_back({.tick = tick, .action = action, .value = 1});
    scene.inputs.push_back({.tick = tick + 1, .action = action, .value = 0});
    std::ranges::stable_sort(scene.inputs, {}, &ScriptedInput::tick);
}

EngineOptions options_for_scene(const std::string& name, std::span<const std::string> changes) {
    EngineOptions options{.scene = read_scene(find_scene(name))};
    for (const std::string& change : changes) {
        const std::size_t mark = change.find_first_of("=@");
        if (mark != std::string::npos && change[mark] == '@') {
            add_press(options.scene, change.substr(0, mark), parse_tick(change.substr(mark + 1)));
        } else if (const Assignment set = parse_assignment(change);
                   !set_scene_constant(options.scene, set.path, set.value)) {
            options.overrides.push_back(set);
        }
    }
    return options;
}

EngineOptions options_for(const std::string& source, std::span<const std::string> changes) {
    if (!source.ends_with(".orsave")) {
        return options_for_scene(source, changes);
    }
    if (!changes.empty()) {
        throw Error("a save holds its own values and input, and takes no changes");
    }
    return options_for_save(std::make_shared<const Save>(read_save(source)), source);
}

void run(std::span<const std::string> arguments) {
    if (arguments.size() < 4) {
        throw Error(usage);
    }
    const std::uint64_t last_tick = parse_tick(arguments[1]);
    const std::uint64_t save_tick = parse_tick(arguments[2]);
    EngineOptions options = options_for(arguments[0], arguments.subspan(4));

    // The gate runs a process on each core. Thread counts are for `orrery verify` to vary.
    options.threads = 1;

    for (Engine engine(std::move(options));; engine.step()) {
        fmt::print("{} {:016x}\n", engine.tick(), engine.hash());
        if (engine.tick() == save_tick) {
            write_save(engine, arguments[3]);
        }
        if (engine.tick() >= last_tick) {
            return;
        }
    }
}

} // namespace

int main(int count, char** arguments) {
    try {
        run(std::vector<std::string>(arguments + 1, arguments + count));
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
