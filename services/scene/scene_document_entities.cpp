// A document's edits of whole entities, and of the references between them.
#include "scene_document.hpp"

#include "scene_origins.hpp"

#include "reflection/editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace orrery {
namespace {

const std::string* text_at(const Value& table, std::string_view key) {
    const Value* member = table.find(key);
    return member != nullptr ? member->as<std::string>() : nullptr;
}

/// Null if it has none.
const Value* parent_of(const Value& entity) {
    const Value* parent = entity.find("parent");
    const Value* name =
        parent != nullptr && parent->find("entity") != nullptr ? parent->find("entity") : parent;
    return name != nullptr && name->as<std::string>() != nullptr ? name : nullptr;
}

/// The names of a document's entries, as they were when it was made.
class EntryNames {
public:
    explicit EntryNames(const SceneDocument& document) {
        for (std::size_t index = 0; index < document.entry_count(); ++index) {
            if (const std::string* name = text_at(document.entry(index), "name")) {
                named_.emplace(*name,
                               Named{index, document.entry(index).find("prefab") != nullptr});
            }
        }
    }

    /// The entry that a reference leads to or into, and the reference's ".CHILD" if it has one.
    [[nodiscard]] std::optional<std::pair<std::size_t, std::string>>
    resolve(const std::string& reference) const {
        if (const auto own = named_.find(reference); own != named_.end()) {
            return std::pair(own->second.entry, "");
        }
        for (std::size_t dot = reference.rfind('.'); dot != std::string::npos && dot != 0;
             dot = reference.rfind('.', dot - 1)) {
            const auto outer = named_.find(reference.substr(0, dot));
            if (outer != named_.end() && outer->second.is_instance) {
                return std::pair(outer->second.entry, reference.substr(dot));
            }
        }
        return std::nullopt;
    }

    /// Leads references to those entries to the new names; to none, for an empty name.
    [[nodiscard]] SceneVocabulary::Renamer renamer(std::map<std::size_t, std::string> names) const {
        return [this, names = std::move(names)](const std::string& reference) {
            const auto target = resolve(reference);
            const auto name = target ? names.find(target->first) : names.end();
            if (name == names.end()) {
                return reference;
            }
            return name->second.empty() ? "" : name->second + target->second;
        };
    }

    /// Takes "STEM_2", or the first such that is free. A number that `like` ends in is no part of
    /// the stem.
    std::string take_like(const std::string& like, const LocalNames& included) {
        const std::size_t mark = like.find_last_not_of("0123456789");
        const bool is_numbered =
            mark != std::string::npos && mark + 1 < like.size() && like[mark] == '_';
        for (std::size_t number = 2;; ++number) {
            std::string name =
                fmt::format("{}_{}", is_numbered ? like.substr(0, mark) : like, number);
            if (!named_.contains(name) && !included.find(name) && taken_.insert(name).second) {
                return name;
            }
        }
    }

private:
    struct Named {
        std::size_t entry;
        bool is_instance;
    };

    std::map<std::string, Named> named_;
    std::set<std::string> taken_;
};

const LocalNames& names_of(const Scene& scene) {
    return *scene.origins->uses.front().names;
}

/// Whether the parents that lead up from the entity come back to it.
bool is_own_ancestor(const Scene& scene, const EntityKey& key) {
    std::uint32_t start = 0;
    while (start < scene.entities.size() && key_of(scene, start) != key) {
        ++start;
    }
    std::optional<std::uint32_t> entity = start;
    for (std::size_t left = scene.entities.size();
         left > 0 && entity && *entity < scene.entities.size(); --left) {
        const Value* parent = parent_of(scene.entities[*entity]);
        entity = parent != nullptr
                     ? scene.origins->find_entity(*parent, scene.origins->entities[*entity].use)
                     : std::nullopt;
        if (entity == start) {
            return true;
        }
    }
    return false;
}

} // namespace

std::optional<std::size_t> SceneDocument::find(std::string_view name) const {
    for (std::size_t index = 0; index < entry_count(); ++index) {
        if (const std::string* own = text_at(entry(index), "name");
            own != nullptr && *own == name) {
            return index;
        }
    }
    return std::nullopt;
}

void SceneDocument::check_name_is_free(const Value& name) const {
    const std::string& text = check_entity_name(name);
    // Only a name with a dot can be that of an instance's entity, which takes the whole scene.
    const bool has_dot = text.find('.') != std::string::npos;
    if (find(text) || names_of(has_dot ? scene() : scene_with(nullptr)).find(text)) {
        throw Error(fmt::format("another entity is named {}", to_text(name)));
    }
}

/// In ascending order.
std::vector<std::size_t> SceneDocument::with_descendants(std::size_t entry) const {
    const EntryNames names(*this);
    std::multimap<std::size_t, std::size_t> children;
    for (std::size_t index = 0; index < entry_count(); ++index) {
        const Value* parent = parent_of(this->entry(index));
        if (const auto target =
                parent != nullptr ? names.resolve(*parent->as<std::string>()) : std::nullopt) {
            children.emplace(target->first, index);
        }
    }
    std::vector<std::size_t> family{entry};
    for (std::size_t next = 0; next < family.size(); ++next) {
        const auto [first, last] = children.equal_range(family[next]);
        for (auto child = first; child != last; ++child) {
            if (child->second != entry) {
                family.push_back(child->second);
            }
        }
    }
    std::ranges::sort(family);
    return family;
}

void SceneDocument::rename_references(const SceneVocabulary::Renamer& rename) {
    for (std::size_t index = 0; index < entry_count(); ++index) {
        blocks_.set_entry(index, vocabulary_->with_references(entry(index), rename));
    }
    const Value rest = blocks_.rest();
    const Value* settings = rest.find("settings");
    if (settings != nullptr && settings->as<Value::Table>() != nullptr) {
        const Value changed = vocabulary_->with_references(*settings, rename);
        for (const auto& [name, fields] : *changed.as<Value::Table>()) {
            if (!identical(fields, *settings->find(name))) {
                blocks_.set_rest("settings", name, &fields);
            }
        }
    }
}

std::size_t SceneDocument::add(const Value& entity) {
    if (entity.as<Value::Table>() == nullptr) {
        throw Error(
            fmt::format("an entity must be a table of components, not {}", describe(entity)));
    }
    if (const Value* name = entity.find("name")) {
        check_name_is_free(*name);
    }
    blocks_.add_entry(entry_count(), tidied(entity));
    return entry_count() - 1;
}

std::size_t SceneDocument::duplicate(std::size_t entry) {
    static_cast<void>(this->entry(entry));
    const std::vector<std::size_t> family = with_descendants(entry);
    const Scene included = scene_with(nullptr);
    EntryNames names(*this);
    std::map<std::size_t, std::string> new_names;
    for (const std::size_t member : family) {
        if (const std::string* name = text_at(this->entry(member), "name")) {
            new_names[member] = names.take_like(*name, names_of(included));
        }
    }

    const SceneVocabulary::Renamer rename = names.renamer(new_names);
    all_or_nothing([&] {
        std::size_t index = family.back();
        for (const std::size_t member : family) {
            Value copy = vocabulary_->with_references(this->entry(member), rename);
            if (new_names.contains(member)) {
                copy.set("name", new_names.at(member));
            }
            blocks_.copy_entry(++index, member);
            blocks_.set_entry(index, copy);
        }
    });
    return family.back() + 1 +
           static_cast<std::size_t>(std::ranges::find(family, entry) - family.begin());
}

void SceneDocument::erase(std::size_t entry) {
    static_cast<void>(this->entry(entry));
    const std::vector<std::size_t> family = with_descendants(entry);
    const EntryNames names(*this);
    all_or_nothing([&] {
        std::map<std::size_t, std::string> gone;
        for (const std::size_t member : std::views::reverse(family)) {
            blocks_.erase_entry(member);
            gone[member] = "";
        }
        rename_references(names.renamer(std::move(gone)));
    });
}

void SceneDocument::rename(std::size_t entry, const std::string& name) {
    Value entity = this->entry(entry);
    if (const std::string* old = text_at(entity, "name"); old != nullptr && *old == name) {
        return;
    }
    check_name_is_free(name);
    const EntryNames names(*this);
    entity.set("name", name);
    all_or_nothing([&] {
        blocks_.set_entry(entry, entity);
        rename_references(names.renamer({{entry, name}}));
    });
}

void SceneDocument::set_parent(const EntityKey& entity, const std::optional<EntityKey>& parent) {
    if (!parent) {
        remove(entity, "parent");
        return;
    }
    static_cast<void>(inherited(*parent));
    all_or_nothing([&] {
        if (text_at(entry(parent->entry), "name") == nullptr) {
            rename(parent->entry,
                   EntryNames(*this).take_like("entity", names_of(scene_with(nullptr))));
        }
        const std::string name = *text_at(entry(parent->entry), "name") +
                                 (parent->child.empty() ? "" : '.' + parent->child);
        set(entity, "parent", name);
        if (is_own_ancestor(scene(), entity)) {
            throw Error(
                fmt::format("\"{}\" cannot be the parent of itself or of its ancestor", name));
        }
    });
}

} // namespace orrery
