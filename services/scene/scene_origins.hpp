// Where the values and entities of an expanded scene were written.
//
// The lines of all its files are numbered as if the files were one, so that a value's line also
// tells its file. The scene's own file comes first.
#pragma once

#include "scene.hpp"

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

struct SourceFile {
    std::string name;             ///< For messages.
    std::filesystem::path folder; ///< What its files are relative to.
    std::string resource;         ///< Its name as one; empty for the scene that is opened.
    std::uint32_t lines_before = 0;
    std::uint32_t mentioned_at = 0; ///< The line that first named it; zero for the scene's own.
};

class Roots;

/// The resource's name for what was typed in a file: a path from its folder, or from any root. What
/// lies beside a module's asset is that module's too. Throws if the file is missing or outside.
std::string resource_name(const Roots& roots, std::string_view typed, const SourceFile& from);

/// The names that a file and its includes give. An offset counts from the file's first entity.
struct LocalNames {
    struct Named {
        std::uint32_t offset = 0;
        const LocalNames* prefab = nullptr; ///< If it is an instance.
    };

    std::map<std::string, Named, std::less<>> entries;
    const LocalNames* base = nullptr; ///< The prefab of its first entity, if that has one.

    /// As the file itself writes it: "post", or "corner.bulb" in an instance.
    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;

    /// As those who use the file write it, to whom the entities of its base are its own.
    [[nodiscard]] std::optional<std::uint32_t> find_child(std::string_view name) const;
};

/// One expansion of a prefab, at any depth.
struct PrefabUse {
    const LocalNames* names = nullptr;
    std::uint32_t root = 0;  ///< An index into the scene's entities.
    std::uint32_t outer = 0; ///< The use whose file has the instance.
    std::uint32_t line = 0;  ///< Of the instance's `prefab`.

    /// As the prefab gives it, which is what its companions lie relative to. Null for none.
    Value root_transform;
};

struct EntityOrigin {
    std::uint32_t use = 0; ///< The innermost.

    /// The `[[entity]]` that it was expanded from: one of the scene's own file if `file` is zero,
    /// else of an include.
    std::uint32_t file = 0;
    std::uint32_t entry = 0;

    /// Its key under that entry's `children`. It is empty for the entry itself, and there is none
    /// for an entity that its prefab does not name.
    std::optional<std::string> child;
};

struct SceneOrigins {
    std::vector<SourceFile> files;
    std::deque<LocalNames> names;
    std::vector<PrefabUse> uses;        ///< The first is the scene itself.
    std::vector<EntityOrigin> entities; ///< One for each of the scene's.

    /// An index into `files`.
    [[nodiscard]] std::uint32_t file_of(std::uint32_t line) const;

    /// "FILE:LINE".
    [[nodiscard]] std::string where(std::uint32_t line) const;

    /// "FILE:LINE: MESSAGE (from FILE:LINE, ...)", for a value that belongs to `use`.
    [[nodiscard]] std::string report(std::uint32_t line, std::string_view message,
                                     std::uint32_t use = 0) const;

    /// " (from FILE:LINE, ...)", for the file that this line names.
    [[nodiscard]] std::string way_through(std::uint32_t mention) const;

    /// The error for a name that is given a second time.
    [[nodiscard]] ValueError namesakes(const Value& first, const Value& second) const;

    /// The entity that a string among the values of `use` names, if it is one of the scene's.
    [[nodiscard]] std::optional<std::uint32_t> find_entity(const Value& name,
                                                           std::uint32_t use) const;

    /// `use`, or the one around it whose file overrides it on that line.
    [[nodiscard]] std::uint32_t author_of(std::uint32_t line, std::uint32_t use) const;
};

/// An error with the file, the line, the entity, and the way to the file.
Error entity_error(const Scene& scene, std::uint32_t entity, std::uint32_t line,
                   std::string_view message);

/// The same for a value that is no entity's.
Error scene_error(const Scene& scene, const ValueError& error);

/// `entity "ball"`, or `entity number 3` for the third if it has no name.
std::string entity_label(const Value& entity, std::size_t index);

} // namespace orrery
