#include "scene_files.hpp"

#include "toml_source.hpp"
#include "value_merge.hpp"
#include "value_shape.hpp"

#include "reflection/editor.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_depth = 32;
constexpr std::uint64_t most_entities = 2'000'000;
constexpr std::uint64_t most_bytes = std::uint64_t{1} << 30U;
constexpr std::size_t most_mebibytes_read = 512;
constexpr std::size_t most_asset_folders = 256;
constexpr std::size_t most_files = 10'000;

const Value::List& entries_of(const Value& document) {
    static const Value::List none;
    const Value* entries = document.find("entity");
    return entries != nullptr ? expect<Value::List>(*entries, "entity", "written as [[entity]]")
                              : none;
}

ValueError too_deep(const Value& mention) {
    return {mention, fmt::format("includes and prefabs nest more than {} deep", most_depth)};
}

fs::path tidy(const fs::path& path) {
    return fs::absolute(path).lexically_normal();
}

} // namespace

SceneFileSet::SceneFileSet(SceneOrigins& origins, std::vector<fs::path> more_roots)
    : origins_(&origins), read_file_(read_toml_file), own_roots_(std::make_unique<Roots>()),
      more_roots_(std::move(more_roots)) {}

SceneFileSet::SceneFileSet(SceneOrigins& origins, const Roots& roots, FileReader read_file)
    : origins_(&origins), read_file_(std::move(read_file)), roots_(&roots) {}

const Unit& SceneFileSet::read(const SceneText& scene) {
    return unit_of(add(scene, 0), {});
}

std::vector<fs::path> SceneFileSet::paths() const {
    std::vector<fs::path> paths;
    for (const File& file : files_) {
        if (!file.path.empty()) {
            paths.push_back(file.path);
        }
    }
    return paths;
}

std::uint32_t SceneFileSet::add(const SceneText& text, std::uint32_t mentioned_at) {
    std::string content;
    File file{.path = text.file.empty() ? fs::path() : tidy(text.file)};
    try {
        content = toml_text(text.content, text.name);
        file.document = parse_toml_text(content, text.name, lines_);
    } catch (const Error& error) {
        if (mentioned_at == 0) {
            throw;
        }
        throw Error(error.what() + origins_->way_through(mentioned_at));
    }

    const auto index = static_cast<std::uint32_t>(files_.size());
    origins_->files.push_back({text.name, text.folder, text.resource, lines_, mentioned_at});
    lines_ += static_cast<std::uint32_t>(std::ranges::count(content, '\n')) + 1;
    bytes_read_ += std::max<std::uint64_t>(content.size(), bytes_of(file.document));
    check_count(bytes_read_ >> 20U, most_mebibytes_read, "MiB of values in its files",
                on_line({}, mentioned_at));
    check_count(origins_->files.size(), most_files, "files", on_line({}, mentioned_at));
    by_path_.emplace(file.path, index);
    check_keys(files_.emplace_back(std::move(file)).document, "a scene",
               {"seed", "tick_rate", "include", "plugins", "assets", "use", "settings", "actions",
                "entity", "input"});
    return index;
}

std::uint32_t SceneFileSet::follow(const Value& mention, std::string_view key) {
    const std::string& typed = expect<std::string>(mention, key, "a file's name");
    const std::uint32_t from = origins_->file_of(mention.line());
    if (const auto known = files_[from].named.find(typed); known != files_[from].named.end()) {
        return known->second;
    }

    const SourceFile source = origins_->files[from];
    SceneText text;
    std::string content;
    try {
        text.resource = resource_name(*roots_, typed, source);
        text.file = tidy(roots_->locate(text.resource));
        content = by_path_.contains(text.file) ? "" : read_file_(text.file);
    } catch (const Error& error) {
        throw ValueError(mention, fmt::format("{}: {}", key, error.what()));
    }
    if (!by_path_.contains(text.file)) {
        const fs::path way = text.file.lexically_relative(tidy(source.folder / "."));
        text.name = own_roots_ != nullptr
                        ? (fs::path(source.name).parent_path() / way).lexically_normal().string()
                        : text.resource;
        text.folder = text.file.parent_path();
        text.content = content;
        add(text, mention.line());
    }
    return files_[from].named[typed] = by_path_.at(text.file);
}

/// The roots are made anew, so that they have the order that the engine will give them.
void SceneFileSet::add_assets(std::uint32_t file) {
    const std::vector<const Value*> listed = strings_in(document(file).find("assets"), "assets");
    if (listed.empty() && roots_ != nullptr) {
        return;
    }
    for (const Value* typed : listed) {
        std::string folder = *typed->as<std::string>();
        std::ranges::replace(folder, '\\', '/');
        assets_.push_back(origins_->files[file].folder / folder);
        check_count(assets_.size(), most_asset_folders, "folders of assets", *typed);
        std::error_code ignored;
        if (!fs::is_directory(assets_.back(), ignored)) {
            throw ValueError(
                *typed,
                fmt::format("assets: there is no folder \"{}\"; it is relative to the scene",
                            folder));
        }
    }
    own_roots_ = std::make_unique<Roots>();
    own_roots_->add(origins_->files.front().folder);
    for (const std::vector<fs::path>* folders : {&assets_, &more_roots_}) {
        for (const fs::path& folder : *folders) {
            own_roots_->add(folder);
        }
    }
    roots_ = own_roots_.get();
}

void SceneFileSet::check_way(const std::vector<std::uint32_t>& way, std::uint32_t file,
                             const Value& mention, std::string_view verb) const {
    if (std::ranges::find(way, file) != way.end()) {
        throw ValueError(mention, fmt::format("{} {} itself; break the cycle",
                                              origins_->files[file].name, verb));
    }
    if (way.size() > most_depth) {
        throw too_deep(mention);
    }
}

const Unit& SceneFileSet::unit_of(std::uint32_t file, const Value& mention) {
    if (files_[file].unit != nullptr) {
        return *files_[file].unit;
    }
    check_way(open_units_, file, mention, "holds an instance of");
    open_units_.push_back(file);

    auto unit = std::make_unique<Unit>();
    LocalNames& names = origins_->names.emplace_back();
    unit->names = &names;
    std::vector<std::uint32_t> way;
    gather(file, *unit, way);
    for (std::size_t index = 0; index < unit->entries.size(); ++index) {
        try {
            measure(*unit, unit->entries[index], names);
        } catch (const ValueError& error) {
            const Unit::Entry& entry = unit->entries[index];
            const bool is_own = origins_->file_of(error.line()) == entry.file;
            const std::string subject =
                is_own ? entity_label(*entry.value, entry.number) + ": " : "";
            throw Error(origins_->report(error.line(), subject + error.what()));
        }
    }

    open_units_.pop_back();
    files_[file].unit = std::move(unit);
    return *files_[file].unit;
}

void SceneFileSet::gather(std::uint32_t file, Unit& unit, std::vector<std::uint32_t>& way) {
    if (own_roots_ != nullptr && open_units_.size() == 1) {
        add_assets(file);
    }
    std::uint32_t number = 0;
    for (const Value& entry : entries_of(document(file))) {
        expect<Value::Table>(entry, "entity", "written as [[entity]]");
        check_count(++entries_gathered_, most_entities, "entities", entry);
        unit.entries.push_back({&entry, file, number++});
    }

    way.push_back(file);
    for (const Value* mention : strings_in(document(file).find("include"), "include")) {
        const std::uint32_t included = follow(*mention, "include");
        check_way(way, included, *mention, "includes");
        if (files_[included].gathered_for != &unit) {
            gather(included, unit, way);
        }
    }
    way.pop_back();
    unit.files.push_back(file);
    files_[file].gathered_for = &unit;
}

/// Finds the entry's prefab, and adds the entry to its unit's names and sizes.
void SceneFileSet::measure(Unit& unit, Unit::Entry& entry, LocalNames& names) {
    const Value* mention = entry.value->find("prefab");
    if (mention != nullptr) {
        entry.prefab = &unit_of(follow(*mention, "prefab"), *mention);
        if (entry.prefab->entities == 0) {
            throw ValueError(*mention,
                             fmt::format("the prefab {} has no entity", to_text(*mention)));
        }
        unit.depth = std::max(unit.depth, entry.prefab->depth + 1);
        if (unit.depth > most_depth) {
            throw too_deep(*mention);
        }
    }
    const LocalNames::Named named{static_cast<std::uint32_t>(unit.entities),
                                  mention != nullptr ? entry.prefab->names : nullptr};
    if (named.offset == 0) {
        names.base = named.prefab;
    }

    const std::uint64_t count = mention != nullptr ? entry.prefab->entities : 1;
    unit.entities += count;
    unit.bytes += bytes_of(*entry.value) + (mention != nullptr ? entry.prefab->bytes : 0);
    if (const Value* name = entry.value->find("name")) {
        if (!names.entries.emplace(check_entity_name(*name), named).second) {
            const auto first = std::ranges::find_if(unit.entries, [&](const Unit::Entry& other) {
                const Value* theirs = other.value->find("name");
                return theirs != nullptr && identical(*theirs, *name);
            });
            throw origins_->namesakes(*first->value->find("name"), *name);
        }
        unit.bytes += 2 * count * name->as<std::string>()->size();
    }
    if (unit.entities > most_entities || unit.bytes > most_bytes) {
        throw ValueError(mention != nullptr ? *mention : *entry.value,
                         fmt::format("with it, the file expands to more than {}; use fewer "
                                     "instances, or make them while the scene runs",
                                     unit.entities > most_entities
                                         ? fmt::format("{} entities", most_entities)
                                         : fmt::format("{} GiB", most_bytes >> 30U)));
    }
}

} // namespace orrery
