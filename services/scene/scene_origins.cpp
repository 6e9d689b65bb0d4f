#include "scene_origins.hpp"

#include "kernel/roots.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// Goes on from the last of `mentions` to the scene's own file. A zero ends them.
std::string way_of(const SceneOrigins& origins, std::vector<std::uint32_t> mentions) {
    while (mentions.back() != 0) {
        mentions.push_back(origins.files.at(origins.file_of(mentions.back())).mentioned_at);
    }
    mentions.pop_back();
    std::string way;
    for (const std::uint32_t mention : mentions) {
        way += fmt::format("{}from {}", way.empty() ? " (" : ", ", origins.where(mention));
    }
    return way.empty() ? way : way + ')';
}

} // namespace

std::string resource_name(const Roots& roots, std::string_view typed, const SourceFile& from) {
    if (const std::size_t colon = from.resource.find(':'); colon != std::string::npos) {
        std::string path(typed);
        std::ranges::replace(path, '\\', '/');
        const std::filesystem::path inside = from.resource.substr(colon + 1);
        std::string name = from.resource.substr(0, colon + 1) +
                           (inside.parent_path() / path).lexically_normal().generic_string();
        if (roots.find(name)) {
            return name;
        }
    }
    return roots.name_for(typed, from.folder);
}

std::optional<std::uint32_t> LocalNames::find(std::string_view name) const {
    if (const auto own = entries.find(name); own != entries.end()) {
        return own->second.offset;
    }
    // A name may hold dots itself, so each dot could be the one after an instance's name.
    for (std::size_t dot = name.find('.'); dot != std::string_view::npos;
         dot = name.find('.', dot + 1)) {
        const auto instance = entries.find(name.substr(0, dot));
        if (instance == entries.end() || instance->second.prefab == nullptr) {
            continue;
        }
        if (const auto child = instance->second.prefab->find_child(name.substr(dot + 1))) {
            return instance->second.offset + *child;
        }
    }
    return std::nullopt;
}

std::optional<std::uint32_t> LocalNames::find_child(std::string_view name) const {
    const std::optional<std::uint32_t> own = find(name);
    return own || base == nullptr ? own : base->find_child(name);
}

std::uint32_t SceneOrigins::file_of(std::uint32_t line) const {
    const auto after = std::ranges::lower_bound(files, line, {}, &SourceFile::lines_before);
    return after == files.begin() ? 0 : static_cast<std::uint32_t>(after - files.begin() - 1);
}

std::string SceneOrigins::where(std::uint32_t line) const {
    const SourceFile& file = files.at(file_of(line));
    return line == 0 ? file.name : fmt::format("{}:{}", file.name, line - file.lines_before);
}

std::uint32_t SceneOrigins::author_of(std::uint32_t line, std::uint32_t use) const {
    // As there are no cycles, no file has two of the instances that lead to one use.
    for (std::uint32_t inner = use; inner != 0; inner = uses[inner].outer) {
        if (file_of(uses[inner].line) == file_of(line)) {
            return uses[inner].outer;
        }
    }
    return use;
}

std::string SceneOrigins::report(std::uint32_t line, std::string_view message,
                                 std::uint32_t use) const {
    std::vector<std::uint32_t> mentions;
    for (use = author_of(line, use); use != 0; use = uses[use].outer) {
        mentions.push_back(uses[use].line);
    }
    const std::uint32_t last = mentions.empty() ? line : mentions.back();
    mentions.push_back(files.at(file_of(last)).mentioned_at);
    return fmt::format("{}: {}{}", where(line), message, way_of(*this, std::move(mentions)));
}

std::string SceneOrigins::way_through(std::uint32_t mention) const {
    return way_of(*this, {mention});
}

ValueError SceneOrigins::namesakes(const Value& first, const Value& second) const {
    const std::uint32_t file = file_of(first.line());
    return {second,
            fmt::format("{} has an entity of the same name; rename one",
                        file == file_of(second.line())
                            ? fmt::format("line {}", first.line() - files[file].lines_before)
                            : where(first.line()))};
}

std::optional<std::uint32_t> SceneOrigins::find_entity(const Value& name, std::uint32_t use) const {
    for (use = author_of(name.line(), use);; use = uses[use].outer) {
        if (const auto offset = uses[use].names->find(*name.as<std::string>())) {
            return uses[use].root + *offset;
        }
        if (use == 0) {
            return std::nullopt;
        }
    }
}

std::string entity_label(const Value& entity, std::size_t index) {
    const Value* name = entity.find("name");
    return name != nullptr && name->as<std::string>() != nullptr
               ? "entity " + excerpt(*name->as<std::string>())
               : fmt::format("entity number {}", index + 1);
}

Error entity_error(const Scene& scene, std::uint32_t entity, std::uint32_t line,
                   std::string_view message) {
    return Error(scene.origins->report(
        line, fmt::format("{}: {}", entity_label(scene.entities[entity], entity), message),
        scene.origins->entities[entity].use));
}

Error scene_error(const Scene& scene, const ValueError& error) {
    return Error(scene.origins != nullptr ? scene.origins->report(error.line(), error.what())
                                          : fmt::format("{}: {}", scene.name, error.what()));
}

} // namespace orrery
