// Reads a scene's file and those that it leads to, each once, and knows how large the expansion
// will be before any of it is made.
#pragma once

#include "scene_origins.hpp"

#include "kernel/roots.hpp"

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

using FileReader = std::function<std::string(const std::filesystem::path&)>;

/// A file with its includes: the scene, or a prefab.
struct Unit {
    struct Entry {
        const Value* value = nullptr;
        std::uint32_t file = 0;
        std::uint32_t number = 0;     ///< In its file, from 0.
        const Unit* prefab = nullptr; ///< If it is an instance.
    };

    std::vector<Entry> entries;
    std::vector<std::uint32_t> files; ///< Each wins over those before it.
    const LocalNames* names = nullptr;

    /// Of its expansion. The bytes are an estimate.
    std::uint64_t entities = 0;
    std::uint64_t bytes = 0;
    std::uint32_t depth = 0;
};

struct SceneText {
    std::string_view content;
    std::string name;
    std::filesystem::path folder;
    std::filesystem::path file; ///< Empty if it is no file's.
    std::string resource;
};

class SceneFileSet {
public:
    /// For the scene that is opened, whose folder and assets are roots, before `more_roots`.
    SceneFileSet(SceneOrigins& origins, std::vector<std::filesystem::path> more_roots);

    /// For a scene inside a running engine, whose roots are settled.
    SceneFileSet(SceneOrigins& origins, const Roots& roots, FileReader read_file);

    /// Once. Throws a `ValueError` whose line is among the origins', or a complete `Error`.
    const Unit& read(const SceneText& scene);

    [[nodiscard]] const Value& document(std::uint32_t file) const { return files_[file].document; }
    [[nodiscard]] std::vector<std::filesystem::path> paths() const;
    [[nodiscard]] const std::vector<std::filesystem::path>& assets() const { return assets_; }

private:
    struct File {
        std::filesystem::path path;
        Value document;
        std::map<std::string, std::uint32_t, std::less<>> named; ///< Files, as it types them.
        std::unique_ptr<Unit> unit;
        const Unit* gathered_for = nullptr; ///< The last that took it in.
    };

    std::uint32_t add(const SceneText& text, std::uint32_t mentioned_at);
    std::uint32_t follow(const Value& mention, std::string_view key);
    void add_assets(std::uint32_t file);
    const Unit& unit_of(std::uint32_t file, const Value& mention);
    void gather(std::uint32_t file, Unit& unit, std::vector<std::uint32_t>& way);
    void measure(Unit& unit, Unit::Entry& entry, LocalNames& names);
    void check_way(const std::vector<std::uint32_t>& way, std::uint32_t file, const Value& mention,
                   std::string_view verb) const;

    SceneOrigins* origins_;
    FileReader read_file_;
    const Roots* roots_ = nullptr;

    /// Unless the roots were given.
    std::unique_ptr<Roots> own_roots_;
    std::vector<std::filesystem::path> assets_;
    std::vector<std::filesystem::path> more_roots_;

    std::deque<File> files_;
    std::map<std::filesystem::path, std::uint32_t> by_path_;
    std::vector<std::uint32_t> open_units_;
    std::uint32_t lines_ = 0;
    std::uint64_t bytes_read_ = 0;
    std::size_t entries_gathered_ = 0;
};

/// Its entities, and its settings for those who look for files. `read_file` reads all but `scene`
/// itself.
Scene parse_prefab(const SceneText& scene, const Roots& roots, const FileReader& read_file);

/// `parse_scene`, for text that stands for a file.
Scene parse_scene(const SceneText& scene, const std::vector<std::filesystem::path>& more_roots);

} // namespace orrery
