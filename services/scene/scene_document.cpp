// How a document is read and written, and its edits of values. scene_document_entities.cpp has
// those of whole entities.
#include "scene_document.hpp"

#include "scene_files.hpp"
#include "toml_source.hpp"
#include "toml_writer.hpp"
#include "value_merge.hpp"
#include "value_shape.hpp"

#include "reflection/path.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

namespace fs = std::filesystem;

const Value nothing;

const Value& member_of(const Value& table, std::string_view key) {
    const Value* member = table.find(key);
    return member != nullptr ? *member : nothing;
}

Value::Table members_of(const Value& value) {
    return value.as<Value::Table>() != nullptr ? *value.as<Value::Table>() : Value::Table{};
}

std::vector<Step> steps_of(std::string_view text) {
    Path path = parse_path(text);
    if (!path.entity.empty()) {
        throw Error(fmt::format("\"{}\" must not name an entity", text));
    }
    path.steps.insert(path.steps.begin(), {path.table});
    return path.steps;
}

std::vector<Step> component_steps(std::string_view path) {
    std::vector<Step> steps = steps_of(path);
    const std::string& key = steps.front().name;
    if (key == "name" || key == "remove" || key == "children") {
        throw Error(fmt::format("{} is no component, and has edits of its own", key));
    }
    return steps;
}

/// What must be merged over `whole` to put `value` where the steps lead. A list is given whole.
Value change_for(const Value& whole, Steps steps, const Value& value) {
    if (steps.empty()) {
        return value;
    }
    const Step& step = steps.front();
    if (!step.name.empty()) {
        return Value::Table{
            {step.name, change_for(member_of(whole, step.name), steps.subspan(1), value)}};
    }
    if (whole.as<Value::List>() == nullptr || step.index >= whole.as<Value::List>()->size()) {
        throw Error(fmt::format("there is no element [{}] in {}; set the whole list", step.index,
                                describe(whole)));
    }
    Value::List items = *whole.as<Value::List>();
    Value& item = items[step.index];
    item = merged(item, change_for(item, steps.subspan(1), value));
    return items;
}

bool has_path(const Value& value, Steps steps) {
    const Value* member = steps.empty() ? nullptr : value.find(steps.front().name);
    return steps.empty() || (member != nullptr && has_path(*member, steps.subspan(1)));
}

/// Throws if the path leads into a list, of which nothing can be left out.
Value without_path(const Value& value, Steps steps) {
    if (value.as<Value::List>() != nullptr) {
        throw Error("a list can only be removed whole");
    }
    if (value.find(steps.front().name) == nullptr) {
        return value;
    }
    Value::Table table = *value.as<Value::Table>();
    const auto member = std::ranges::find(table, steps.front().name, &Value::Member::first);
    if (steps.size() == 1) {
        table.erase(member);
    } else {
        member->second = without_path(member->second, steps.subspan(1));
    }
    return table;
}

/// Empty ones are left out.
Value with_member(const Value& table, const std::string& key, const Value& member) {
    const Step step{key};
    Value result = members_of(table);
    if (identical(member, Value::Table{}) || identical(member, Value::List{})) {
        return without_path(result, {&step, 1});
    }
    result.set(key, member);
    return result;
}

/// `remove`, less the path and all below it.
Value::List other_removals(const Value& components, std::string_view path) {
    Value::List others;
    for (const Value* listed : strings_in(components.find("remove"), "remove")) {
        if (!(*listed->as<std::string>() + '.').starts_with(std::string(path) + '.')) {
            others.push_back(*listed);
        }
    }
    return others;
}

/// A string from another file may name something else here, so it is made to equal nothing.
Value without_strings(const Value& value) {
    if (value.as<Value::Table>() != nullptr) {
        Value::Table table = *value.as<Value::Table>();
        for (auto& [key, member] : table) {
            member = without_strings(member);
        }
        return table;
    }
    if (value.as<Value::List>() != nullptr) {
        Value::List list = *value.as<Value::List>();
        std::ranges::transform(list, list.begin(), without_strings);
        return list;
    }
    return value.as<std::string>() != nullptr ? Value("\xff") : value;
}

/// `own` with `value` where the steps lead, and with no more than it needs to mean that. These are
/// tables of components or of singletons, and `given` has those that another file gives.
Value with_value(const Value& own, const Value& given, const SceneVocabulary& vocabulary,
                 Steps steps, const Value& value) {
    const std::string& name = steps.front().name;
    const Value defaults = vocabulary.defaults(name);
    const auto over = [](const Value& base, const Value& top) {
        return top.is_null() ? base : merged(base.is_null() ? top : base, top);
    };
    const Value& written = member_of(own, name);
    const Value change =
        change_for(over(over(defaults, member_of(given, name)), written), steps.subspan(1), value);

    const Value changed = written.is_null() || change.is_null() ? in_order(change, defaults)
                                                                : merged(written, change);
    const std::optional<Value> needed =
        without_implied(changed, change, over(defaults, without_strings(member_of(given, name))));
    Value result = members_of(own);
    if (!needed && given.find(name) != nullptr) {
        return without_path(result, steps.first(1));
    }
    result.set(name, needed.value_or(Value::Table{}));
    return result;
}

} // namespace

std::optional<EntityKey> key_of(const Scene& scene, std::size_t entity) {
    const EntityOrigin& origin = scene.origins->entities.at(entity);
    return origin.file == 0 && origin.child ? std::optional(EntityKey{origin.entry, *origin.child})
                                            : std::nullopt;
}

SceneDocument::SceneDocument(const fs::path& file, std::vector<fs::path> more_roots)
    : SceneDocument(read_toml_file(file), file.string(), file.parent_path(),
                    std::move(more_roots)) {
    file_ = file;
}

SceneDocument::SceneDocument(std::string_view content, std::string name, fs::path folder,
                             std::vector<fs::path> more_roots)
    : name_(std::move(name)), folder_(std::move(folder)), more_roots_(std::move(more_roots)),
      vocabulary_(std::make_shared<SceneVocabulary>()), blocks_(content, name_) {}

void SceneDocument::set_vocabulary(SceneVocabulary vocabulary) {
    vocabulary_ = std::make_shared<SceneVocabulary>(std::move(vocabulary));
}

Value SceneDocument::tidied(const Value& entity) const {
    Value::Table components = members_of(entity);
    for (auto& [name, value] : components) {
        const Value defaults = vocabulary_->defaults(name);
        value = in_order(value, defaults);
        if (entity.find("prefab") == nullptr && !defaults.is_null()) {
            value = without_implied(value, value, defaults).value_or(Value::Table{});
        }
    }
    return components;
}

std::string SceneDocument::tidy_text() const {
    Value::Table rest = members_of(blocks_.rest());
    std::ranges::stable_sort(rest, {},
                             [](const Value::Member& one) { return key_rank(one.first); });
    std::string lines;
    std::string sections;
    std::string inputs;
    for (const auto& [key, value] : rest) {
        if (value.as<Value::Table>() != nullptr) {
            Value::Table table = *value.as<Value::Table>();
            for (auto& [name, member] : table) {
                member = in_order(member, vocabulary_->defaults(name));
            }
            sections += toml_sections(toml_key(key), table);
        } else if (const std::string list = toml_list_sections(key, value); !list.empty()) {
            inputs += list;
        } else {
            lines += toml_line(toml_key(key), value);
        }
    }
    for (std::size_t index = 0; index < entry_count(); ++index) {
        sections += '\n' + toml_entity(tidied(entry(index)));
    }
    const std::string text = lines + sections + inputs;
    return text.substr(text.starts_with('\n') ? 1 : 0);
}

Scene SceneDocument::scene_of(const std::string& text) const {
    return parse_scene({text, name_, folder_, file_}, more_roots_);
}

Scene SceneDocument::scene() const {
    return scene_of(text());
}

Scene SceneDocument::scene_with(const Value* entry) const {
    const Value rest = blocks_.rest();
    std::string text;
    for (const char* key : {"include", "assets"}) {
        text += rest.find(key) != nullptr ? toml_line(key, *rest.find(key)) : "";
    }
    // An included file's inputs may use this one's actions.
    text += toml_sections("actions", members_of(member_of(rest, "actions")));
    return scene_of(entry != nullptr ? text + toml_entity(*entry) : text);
}

Value SceneDocument::inherited(const EntityKey& entity) const {
    const Value* prefab = entry(entity.entry).find("prefab");
    if (prefab == nullptr) {
        if (!entity.child.empty()) {
            throw Error(fmt::format("{} is no instance, so it has no \"{}\"",
                                    entity_label(entry(entity.entry), entity.entry), entity.child));
        }
        return Value::Table{};
    }
    Value bare = Value::Table{};
    if (const Value overrides = own(entity); overrides.find("remove") != nullptr) {
        bare.set("remove", *overrides.find("remove"));
    }
    if (!entity.child.empty()) {
        bare = Value::Table{{"children", Value::Table{{entity.child, bare}}}};
    }
    bare.set("prefab", *prefab);

    const Scene alone = scene_with(&bare);
    const LocalNames& names = *alone.origins->uses.at(1).names;
    return alone.entities.at(entity.child.empty() ? 0 : *names.find_child(entity.child));
}

Value SceneDocument::own(const EntityKey& entity) const {
    const Value& written = entry(entity.entry);
    return entity.child.empty()
               ? written
               : members_of(member_of(member_of(written, "children"), entity.child));
}

void SceneDocument::set_own(const EntityKey& entity, const Value& components) {
    const Value& written = entry(entity.entry);
    blocks_.set_entry(entity.entry, entity.child.empty()
                                        ? components
                                        : with_member(written, "children",
                                                      with_member(member_of(written, "children"),
                                                                  entity.child, components)));
}

void SceneDocument::set(const EntityKey& entity, std::string_view path, const Value& value) {
    set_own(entity,
            with_value(own(entity), inherited(entity), *vocabulary_, component_steps(path), value));
}

void SceneDocument::remove(const EntityKey& entity, std::string_view path) {
    const std::vector<Step> steps = component_steps(path);
    Value components = without_path(own(entity), steps);
    if (has_path(inherited(entity), steps)) {
        Value::List removals = other_removals(components, path);
        removals.emplace_back(path);
        components.set("remove", std::move(removals));
    }
    set_own(entity, components);
}

void SceneDocument::revert(const EntityKey& entity, std::string_view path) {
    const std::vector<Step> steps = component_steps(path);
    const std::string& name = steps.front().name;
    Value components = without_path(own(entity), steps);
    if (inherited(entity).find(name) != nullptr && components.find(name) != nullptr) {
        components = with_member(components, name, *components.find(name));
    }
    set_own(entity, with_member(components, "remove", other_removals(components, path)));
}

void SceneDocument::set_top(std::string_view path, const Value& value) {
    const std::vector<Step> steps = steps_of(path);
    const std::string& key = steps.front().name;
    if (key == "entity") {
        throw Error("entities have edits of their own");
    }
    const Value rest = blocks_.rest();
    const bool has_member = steps.size() > 1 && !steps[1].name.empty();
    const Value changed = key == "settings" && has_member
                              ? with_value(member_of(rest, key), scene_with(nullptr).settings,
                                           *vocabulary_, Steps(steps).subspan(1), value)
                              : member_of(merged(rest, change_for(rest, steps, value)), key);
    all_or_nothing([&] {
        blocks_.set_rest(key, has_member ? steps[1].name : "",
                         has_member ? changed.find(steps[1].name) : &changed);
    });
}

void SceneDocument::remove_top(std::string_view path) {
    const std::vector<Step> steps = steps_of(path);
    const Value rest = blocks_.rest();
    const std::string& key = steps.front().name;
    const Value changed = member_of(without_path(rest, steps), key);
    if (has_path(rest, steps)) {
        const std::string member = steps.size() > 1 ? steps[1].name : "";
        all_or_nothing([&] { blocks_.set_rest(key, member, changed.find(member)); });
    }
}

} // namespace orrery
