// What the names in a scene's values mean, which depends on the file where each was written.
#pragma once

#include "reflection/field_writer.hpp"
#include "scene/scene_origins.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace orrery {

/// A resource's name for what was typed in that file.
using FileNamer = std::function<std::string(std::string_view typed, const SourceFile& from)>;

/// Asks the file system once for each name.
class SceneFileNames {
public:
    SceneFileNames(const Scene& scene, FileNamer name_file)
        : scene_(&scene), name_file_(std::move(name_file)) {}

    [[nodiscard]] const Scene& scene() const { return *scene_; }
    const std::string& resource(const Value& typed);

private:
    const Scene* scene_;
    FileNamer name_file_;
    std::map<std::pair<std::uint32_t, std::string>, std::string> known_;
};

/// For the values of one use of a prefab, or with zero, of the scene itself.
class SceneScope : public NameScope {
public:
    /// `entities` are those that the scene's have become.
    SceneScope(SceneFileNames& files, std::uint32_t use, std::span<const Entity> entities)
        : files_(&files), use_(use), entities_(entities) {}

    std::optional<Entity> entity(const Value& name) override;
    std::string resource(const Value& typed) override { return files_->resource(typed); }

protected:
    /// Its index among the scene's, if it is one of them.
    [[nodiscard]] std::optional<std::uint32_t> index_of(const Value& name) const;

private:
    SceneFileNames* files_;
    std::uint32_t use_;
    std::span<const Entity> entities_;
};

} // namespace orrery
