// A folder of scripts and scenes, and an engine that runs it.
#pragma once

#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

#include <optional>
#include <string>

namespace orrery::test {

class Game : public testing::Test {
protected:
    static constexpr std::string_view hero = R"(
        [[entity]]
        name = "hero"
        transform = {}
        script = { file = "hero.lua" }
    )";

    /// Writes a file that returns `M`, which the code fills. The code's first line is line 1.
    std::string script(std::string_view name, const std::string& code) const {
        return folder.write(name, "local M = {} " + code + "\nreturn M\n");
    }

    [[nodiscard]] EngineOptions options(std::string_view scene) const {
        EngineOptions options = options_for("");
        options.scene = read_scene(folder.write("game.toml", scene));
        return options;
    }

    Engine& start(std::string_view scene) { return engine.emplace(options(scene)); }

    /// Runs the body of `hero`'s tick, in a scene that has `more` before it.
    void run(const std::string& body, std::uint64_t ticks = 1, const std::string& more = "") {
        script("hero.lua", "function M.tick(self, dt) " + body + "\nend");
        step(start(more + std::string(hero)), ticks);
    }

    std::string failure(const std::string& body, const std::string& more = "") {
        return error_of([&] { run(body, 1, more); });
    }

    [[nodiscard]] std::string text(std::string_view path) const {
        return to_text(engine->get(path));
    }
    [[nodiscard]] double number(std::string_view path) const { return number_at(*engine, path); }

    TemporaryFolder folder;
    std::optional<Engine> engine;
};

} // namespace orrery::test
