// Makes entities of files: prefabs, models and sounds. Their positions are from the ground.
#pragma once

#include "reflection/value.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace orrery::studio {

struct Prefab {
    std::string file; ///< From its root.
    Value entity;
};

/// The scene files that lie in a folder "prefabs" or hold nothing but entities, not far below the
/// roots. `open` is left out, and so are the built-in scenes.
std::vector<Prefab> find_prefabs(const std::vector<std::filesystem::path>& roots,
                                 const std::filesystem::path& open);

/// The endings that a module of ours loads. None if it is missing.
std::vector<std::string> endings_of(const std::string& module);

/// Each loads the file in an engine of its own, and throws if that fails. `name` is what the scene
/// will call it.
Value entity_of_model(const std::filesystem::path& file, const std::string& name,
                      const std::vector<std::filesystem::path>& roots);
Value entity_of_sound(const std::filesystem::path& file, const std::string& name);

} // namespace orrery::studio
