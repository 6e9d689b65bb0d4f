#pragma once

#include "reflection/value.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

inline constexpr std::uint32_t highest_tick_rate = 10'000;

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

struct SceneOrigins;

/// What a scene file says, with its includes and prefabs expanded. Its settings and entities are
/// checked once the modules have started, as only they know the components.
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

    /// Every file that it was read from, each once and as an absolute path: its own first, unless
    /// it came as text, then its includes and prefabs.
    std::vector<std::filesystem::path> files;

    /// Where its values and entities were written: see scene_origins.hpp. Null unless it was read.
    std::shared_ptr<const SceneOrigins> origins;

    /// "FILE:LINE", for the line of one of its values.
    [[nodiscard]] std::string where(std::uint32_t line) const;

    /// Throws an error that suggests a name, unless the scene declares the action.
    void check_action(const std::string& action) const;
};

/// These throw an error that gives the file and the line. Includes and prefabs come from the
/// scene's folder, its assets and `more_roots`.
Scene read_scene(const std::filesystem::path& file,
                 const std::vector<std::filesystem::path>& more_roots = {});
Scene parse_scene(std::string_view content, const std::string& name,
                  const std::filesystem::path& folder,
                  const std::vector<std::filesystem::path>& more_roots = {});

/// Sets `seed` or `tick_rate`, and returns false for any other key.
bool set_scene_constant(Scene& scene, std::string_view key, const Value& value);

/// Replaces the bindings of the actions that the `[actions]` of a player's own file names.
void rebind(Scene& scene, const std::filesystem::path& file);

} // namespace orrery
