#include "linked_files.hpp"

#include "scene_instances.hpp"

#include "reflection/field_reader.hpp"
#include "reflection/world_reader.hpp"
#include "scene/scene_origins.hpp"

#include <orrery/abi/linked_files.h>
#include <orrery/query.hpp>

#include <algorithm>
#include <deque>
#include <optional>

namespace orrery {
namespace {

namespace fs = std::filesystem;

template <class Visit> void each_text(const Value& value, const Visit& visit) {
    if (const auto* table = value.as<Value::Table>()) {
        for (const auto& [key, member] : *table) {
            each_text(member, visit);
        }
    } else if (const auto* list = value.as<Value::List>()) {
        for (const Value& item : *list) {
            each_text(item, visit);
        }
    } else if (const auto* text = value.as<std::string>()) {
        visit(*text);
    }
}

bool names_no_file(const Place& leaf) {
    return leaf.is_array() ||
           (leaf.field.type != ORR_TYPE_RESOURCE && leaf.field.type != ORR_TYPE_TAGGED);
}

class RowSearch {
public:
    RowSearch(World world, Mentions& mentions) : reader_(world), mentions_(&mentions) {}

    void search(const TableInfo& table) {
        std::vector<Place> places = leaves(whole_row(*table.schema));
        std::erase_if(places, names_no_file);
        const orr_state& state = reader_.world().abi();
        const std::size_t size = table.schema->layout->size;
        orr_query query{.terms = {{table.id, ORR_TERM_READ}}, .term_count = 1, .end = ORR_MAX_ROWS};
        orr_view view;
        while (!places.empty() && state.next_view(&state, &query, &view)) {
            each_match(view, [&](std::size_t index) {
                for (const Place& place : places) {
                    note(place, static_cast<const std::byte*>(view.rows[0]) + index * size);
                }
            });
        }
    }

private:
    void note(const Place& place, const std::byte* row) {
        const std::byte* bytes = row + place.field.offset;
        if (place.field.type == ORR_TYPE_RESOURCE) {
            if (const auto name = load<Text>(bytes);
                name.blob != 0 && resources_seen_.insert(name.blob).second) {
                mentions_->resources.emplace(reader_.world().text(name));
            }
        } else if (const auto tagged = load<Tagged>(bytes);
                   tagged.names_blob() && tagged_seen_.insert(tagged.text().blob).second) {
            each_text(read_place(reader_.world(), place, row),
                      [&](const std::string& text) { mentions_->guesses.insert(text); });
        }
    }

    WorldReader reader_;
    Mentions* mentions_;
    std::set<orr_blob> resources_seen_;
    std::set<orr_blob> tagged_seen_;
};

class Follower {
public:
    explicit Follower(const Kernel& kernel)
        : kernel_(&kernel), roots_(&kernel.roots), cache_(&kernel.resources) {}

    LinkedFiles run(const Mentions& mentions) {
        for (const std::string& name : mentions.resources) {
            add(name);
        }
        guessing_ = true;
        for (const std::string& text : mentions.guesses) {
            guess_anywhere(text);
        }
        while (!waiting_.empty()) {
            const auto [name, guessed] = std::move(waiting_.front());
            waiting_.pop_front();
            if (const std::optional<fs::path> file = roots_->find(name)) {
                const bool is_scene = source_of(name) == ".toml";
                guessing_ = guessed || !is_scene;
                is_scene ? follow_scene(name) : follow_list(name, file->parent_path());
            }
        }
        return std::move(found_);
    }

private:
    void add(const std::string& name) {
        if (name.starts_with(recipe_prefix)) {
            found_.recipes.insert(name);
        } else if (followed_.insert(name).second) {
            found_.files.insert(name);
            waiting_.emplace_back(name, guessing_);
        }
    }

    /// None if there is no such file, or if no resource could name it.
    [[nodiscard]] std::optional<std::string> name_from(const SourceFile& from,
                                                       const std::string& path) const {
        std::error_code ignored;
        try {
            return roots_->contains(from.folder / path) &&
                           fs::is_regular_file(from.folder / path, ignored)
                       ? std::optional(resource_name(*roots_, path, from))
                       : std::nullopt;
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    /// Tries it as a recipe, as a path from a root, and as a path from the folder of each of
    /// `files`.
    void guess_anywhere(std::string text, const std::vector<SourceFile>& files = {}) {
        if (text.starts_with(recipe_prefix)) {
            add(text);
            return;
        }
        std::ranges::replace(text, '\\', '/');
        if (roots_->find(text)) {
            add(fs::path(text).lexically_normal().generic_string());
        }
        for (const SourceFile& file : files) {
            if (const std::optional<std::string> name = name_from(file, text)) {
                add(*name);
            }
        }
    }

    /// Which fields are resources is not known before their modules start, so any text counts.
    void follow_scene(const std::string& name) {
        std::shared_ptr<const Scene> scene;
        try {
            scene = acquire_scene(*kernel_, name);
        } catch (const Error& error) {
            if (!guessing_) {
                found_.problems.emplace_back(error.what());
            }
            return;
        }
        // Its prefabs and includes are expanded in it, so they need no following of their own.
        for (const SourceFile& part : scene->origins->files) {
            found_.files.insert(part.resource);
        }
        std::set<std::string> tried;
        const auto guess = [&](const std::string& text) {
            if (!source_of(text).empty() && tried.insert(text).second) {
                guess_anywhere(text, scene->origins->files);
            }
        };
        each_text(scene->settings, guess);
        for (const Value& entity : scene->entities) {
            each_text(entity, guess);
            for (const auto& [component, fields] : *entity.as<Value::Table>()) {
                found_.tables.insert(component);
            }
        }
    }

    /// A model's paths are from its folder and a script's from a root, so both are tried.
    void follow_list(const std::string& name, const fs::path& folder) {
        orr_resource held{};
        try {
            held = cache_->acquire(name, ORR_LINKED_FILES_ID);
        } catch (const Error&) {
            return; // Such files have no links, or this one is broken, which its user will report.
        }
        const auto& links = *static_cast<const orr_linked_files*>(held.data);
        for (const orr_str path : std::span(links.paths, links.count)) {
            guess_anywhere(std::string(view(path)), {{.folder = folder, .resource = name}});
        }
        cache_->release(held.handle);
    }

    const Kernel* kernel_;
    const Roots* roots_;
    ResourceCache* cache_;
    LinkedFiles found_;
    std::set<std::string> followed_;
    std::deque<std::pair<std::string, bool>> waiting_; ///< Each with whether it was a guess.
    bool guessing_ = false;
};

} // namespace

Mentions mentions_in(World world, const ModuleSet& modules) {
    Mentions mentions;
    RowSearch rows(world, mentions);
    for (const TableInfo& table : WorldReader(world).tables()) {
        if (!table.is_local()) {
            rows.search(table);
        }
    }
    for (const auto& module : modules.all()) {
        for (const orr_str name : names_in(module->descriptor().linked_files)) {
            mentions.guesses.emplace(view(name));
        }
    }
    return mentions;
}

LinkedFiles follow_links(const Kernel& kernel, const Mentions& mentions) {
    return Follower(kernel).run(mentions);
}

} // namespace orrery
