#include "prefab_expansion.hpp"

#include "value_merge.hpp"
#include "value_shape.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// Each searches a table, which may be large.
constexpr std::size_t most_removals = 1024;

using Child = std::optional<std::string>;

std::string joined(std::string_view outer, std::string_view inner) {
    return fmt::format("{}{}{}", outer, outer.empty() || inner.empty() ? "" : ".", inner);
}

std::vector<std::string_view> child_names(const LocalNames* names) {
    std::vector<std::string_view> known;
    for (; names != nullptr; names = names->base) {
        for (const auto& [name, named] : names->entries) {
            known.emplace_back(name);
        }
    }
    return known;
}

class Expansion {
public:
    explicit Expansion(SceneOrigins& origins) : origins_(&origins) {}

    Value::List run(const Unit& scene) {
        origins_->uses = {{.names = scene.names}};
        origins_->entities.reserve(scene.entities);
        entities_.reserve(scene.entities);
        for (const Unit::Entry& entry : scene.entries) {
            const std::size_t first = entities_.size();
            top_ = &entry;
            add(entry, 0, "");
            give_names(first, entry.value->find("name"));
        }

        Value::List list;
        list.reserve(entities_.size());
        for (Value::Table& components : entities_) {
            list.emplace_back(std::move(components));
        }
        check_names(list);
        return list;
    }

private:
    void add(const Unit::Entry& entry, std::uint32_t use, const Child& child) {
        try {
            if (entry.prefab != nullptr) {
                add_instance(entry, use, child);
            } else {
                add_plain(*entry.value, use, child);
            }
        } catch (const ValueError& error) {
            throw Error(origins_->report(
                error.line(),
                fmt::format("{}: {}", entity_label(*entry.value, entry.number), error.what()),
                use));
        }
    }

    void add_plain(const Value& entry, std::uint32_t use, const Child& child) {
        Value::Table& components = entities_.emplace_back();
        components.reserve(entry.as<Value::Table>()->size());
        origins_->entities.push_back({use, top_->file, top_->number, child});
        for (const auto& [key, value] : *entry.as<Value::Table>()) {
            if (key == "children" || key == "remove") {
                throw ValueError(value,
                                 fmt::format("only an instance has {}; give it a prefab", key));
            }
            if (key != "name") {
                components.emplace_back(key, value);
            }
        }
    }

    void add_instance(const Unit::Entry& entry, std::uint32_t outer, const Child& child) {
        const auto use = static_cast<std::uint32_t>(origins_->uses.size());
        const auto root = static_cast<std::uint32_t>(entities_.size());
        origins_->uses.push_back(
            {entry.prefab->names, root, outer, entry.value->find("prefab")->line()});
        for (const Unit::Entry& inner : entry.prefab->entries) {
            const Value* name = inner.value->find("name");
            if (entities_.size() == root) {
                add(inner, use, child);
            } else {
                add(inner, use,
                    child && name != nullptr ? Child(joined(*child, *name->as<std::string>()))
                                             : std::nullopt);
            }
        }

        const auto transform =
            std::ranges::find(entities_[root], "transform", &Value::Member::first);
        if (entry.prefab->entities > 1 && transform != entities_[root].end()) {
            origins_->uses[use].root_transform = transform->second;
        }
        lay_over(origins_->uses[use], "", *entry.value);
    }

    /// `child` is empty for the root.
    void lay_over(const PrefabUse& use, const std::string& child, const Value& overrides) {
        const std::optional<std::uint32_t> offset =
            child.empty() ? std::optional(0U) : use.names->find_child(child);
        if (!offset) {
            throw ValueError(overrides, fmt::format("its prefab has no entity \"{}\"{}", child,
                                                    suggest(child, child_names(use.names))));
        }
        const auto& members =
            expect<Value::Table>(overrides, joined("children", child), "a table of components");
        Value::Table& components = entities_[use.root + *offset];
        remove(components, overrides.find("remove"));

        Value::Table given;
        for (const auto& [key, value] : members) {
            const bool is_component = key != "name" && key != "prefab" && key != "children";
            if (!is_component && !child.empty()) {
                throw ValueError(value,
                                 fmt::format("children.{} cannot be given {}", child,
                                             key == "children"
                                                 ? "children; name them as children.\"OUTER.INNER\""
                                                 : fmt::format("a {}; change the prefab", key)));
            }
            if (key == "children") {
                for (const auto& [name, theirs] :
                     expect<Value::Table>(value, key, "written as children.NAME")) {
                    lay_over(use, name.empty() ? " " : name, theirs);
                }
            } else if (is_component && key != "remove") {
                given.emplace_back(key, value);
            }
        }
        merge_members(components, given);
    }

    static void remove(Value::Table& components, const Value* paths) {
        for (const Value* path : strings_in(paths, "remove", most_removals)) {
            try {
                remove_path(components, *path->as<std::string>());
            } catch (const Error& error) {
                throw ValueError(*path,
                                 fmt::format("cannot remove {}: {}", to_text(*path), error.what()));
            }
        }
    }

    void give_names(std::size_t first, const Value* name) {
        for (std::size_t index = first; name != nullptr && index < entities_.size(); ++index) {
            if (const Child& child = origins_->entities[index].child) {
                entities_[index].emplace_back(
                    "name", on_line(joined(*name->as<std::string>(), *child), name->line()));
            }
        }
    }

    /// Those of one file are known to differ, but "a.b" may also be the `b` of an instance `a`.
    void check_names(const Value::List& entities) const {
        if (origins_->uses.size() == 1) {
            return;
        }
        std::map<std::string_view, const Value*> names;
        for (const Value& entity : entities) {
            const Value* name = entity.find("name");
            if (name != nullptr && !names.emplace(*name->as<std::string>(), name).second) {
                const ValueError error =
                    origins_->namesakes(*names.at(*name->as<std::string>()), *name);
                throw ValueError(*name,
                                 fmt::format("{}: {}", entity_label(entity, 0), error.what()));
            }
        }
    }

    SceneOrigins* origins_;
    const Unit::Entry* top_ = nullptr;
    std::vector<Value::Table> entities_;
};

} // namespace

Value::List expand_prefabs(const Unit& scene, SceneOrigins& origins) {
    return Expansion(origins).run(scene);
}

} // namespace orrery
