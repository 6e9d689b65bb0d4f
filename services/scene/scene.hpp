#pragma once

#include "reflection/value.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// A string, and where it was written: "drop.toml:14" or "--plugin".
struct Mention {
    std::string text;
    std::string where;
};

/// An action's value from a tick on.
struct ScriptedInput {
    std::uint64_t tick = 0;
    std::string action;
    std::uint32_t player = 0;
    float value = 0;
};

/// What a scene file says. Its settings and entities are checked once the modules have started, as
/// only they know the components.
struct Scene {
    std::string name;             ///< For messages.
    std::filesystem::path folder; ///< What its files are relative to.
    std::uint64_t seed = 0;
    std::uint32_t tick_rate = 120;
    std::vector<Mention> plugins;
    std::map<std::string, Mention> uses;
    std::vector<std::filesystem::path> assets;
    std::map<std::string, std::vector<Mention>> actions;

    /// In order of tick, with the end of each hold as an entry of its own.
    std::vector<ScriptedInput> inputs;

    Value::Table settings;
    Value::List entities;

    /// "NAME:LINE".
    [[nodiscard]] std::string where(std::uint32_t line) const;

    /// Throws an error that suggests a name, unless the scene declares the action.
    void check_action(const std::string& action) const;
};

/// These throw an error that gives the file and the line.
Scene read_scene(const std::filesystem::path& file);
Scene parse_scene(std::string_view content, const std::string& name,
                  const std::filesystem::path& folder);

/// Sets `seed` or `tick_rate`, and returns false for any other key.
bool set_scene_constant(Scene& scene, std::string_view key, const Value& value);

/// Replaces the bindings of the actions that the `[actions]` of a player's own file names.
void rebind(Scene& scene, const std::filesystem::path& file);

} // namespace orrery
