#include "field_edits.hpp"

#include "shown_world.hpp"
#include "table_roles.hpp"

#include "editor/references.hpp"
#include "editor/workbench.hpp"

#include <imgui_internal.h>

namespace orrery::studio {
namespace {

/// A line of the heading stands for its whole component, as it does in a scene.
Change change_for(Entity entity, const std::string& path, Value value) {
    if (path == "layer.name") {
        return {entity, "layer", identical(value, "") ? Value() : std::move(value)};
    }
    return {entity, path, std::move(value)};
}

Value new_value(const WorldReader& reader, Entity entity, const FieldEdit& edit) {
    if (edit.source.empty()) {
        return edit.make({});
    }
    const World world = reader.world();
    const Value old = reader.get(parse_path(edit.source), entity);
    return edit.make(with_references(world, edit.source, old, [world](Entity other) {
        return world.alive(other) ? Value(to_string(other)) : Value();
    }));
}

} // namespace

void FieldEdits::set(const std::string& line, const std::string& path, Value value,
                     bool is_ongoing) {
    ask({.line = line,
         .path = path,
         .make = [value = std::move(value)](const Value& /*old*/) { return value; },
         .is_ongoing = is_ongoing});
}

void FieldEdits::set_file(const std::string& path, const std::filesystem::path& file) {
    ask({.line = path, .path = path, .make = [this, file](const Value& /*old*/) {
             return bench_->engine().kernel().roots.name_for(file.string(), scene_folder());
         }});
}

void FieldEdits::update() {
    for (const FieldEdit& edit : std::exchange(asked_, {})) {
        if (gesture_ != edit.line) {
            finish();
        }
        try {
            forget_refusal();
            apply(edit);
        } catch (const Error& error) {
            refuse(edit.line, error.what());
        }
        if (!edit.is_ongoing) {
            finish();
        }
    }
    if (gesture_ && ImGui::IsKeyPressedMap(ImGuiKey_Escape)) {
        gesture_.reset();
        bench_->editing().cancel();
        ImGui::ClearActiveID();
    } else if (!ImGui::IsAnyItemActive()) {
        finish();
    }
}

void FieldEdits::apply(const FieldEdit& edit) {
    Engine& engine = bench_->engine();
    const WorldReader reader = engine.reader();
    const TableInfo table = reader.table(parse_path(edit.path).table);
    const bool is_singleton = table.schema->kind == ORR_TABLE_SINGLETON;
    std::vector<Change> changes;
    std::vector<Entity> entities =
        is_singleton ? std::vector<Entity>(1) : editable_selection(*bench_, reader.world());
    for (const Entity entity : entities) {
        // One may have lost the component since the grid was drawn.
        if (is_heading(table) || reader.row(table, entity.slot) != nullptr) {
            changes.push_back(change_for(entity, edit.path, new_value(reader, entity, edit)));
        }
    }
    if (changes.empty()) {
        return;
    }

    const Value& value = changes.front().value;
    if (table.is_local() || engine.options().find(edit.path)) {
        // These are no part of the scene, and change no tick that undo could make again.
        engine.submit(SetValues{{{edit.path, value}}});
    } else if (table.name() == "parent") {
        const auto* id = value.as<std::string>();
        bench_->editing().set_parent(std::move(entities),
                                     id != nullptr ? reader.entity(*id) : Entity{});
    } else {
        label_ = value.is_null() && edit.path == table.name() ? "remove " + edit.path
                                                              : "change of " + edit.line;
        bench_->editing().change(changes);
        gesture_ = edit.line;
    }
}

void FieldEdits::finish() {
    if (std::exchange(gesture_, std::nullopt)) {
        bench_->editing().finish(label_);
    }
}

void FieldEdits::refuse(std::string line, std::string reason) {
    refused_line_ = std::move(line);
    refusal_ = std::move(reason);
    is_refusal_new_ = true;
}

std::string_view FieldEdits::refusal_at(const std::string& line) const {
    return line == refused_line_ ? refusal_ : std::string_view();
}

std::string FieldEdits::whole_path(World world, Entity entity, const std::string& path) {
    return entity ? world.label(entity) + '/' + path : path;
}

void FieldEdits::plot(std::string whole_path) const {
    bench_->wishes().plot = std::move(whole_path);
    bench_->wishes().panel = "History";
}

void FieldEdits::ask_why(std::string whole_path) const {
    bench_->wishes().why = std::move(whole_path);
    bench_->wishes().panel = "History";
}

std::filesystem::path FieldEdits::scene_folder() const {
    return bench_->engine().scene().folder;
}

std::vector<std::string> FieldEdits::file_endings() const {
    std::set<std::string> endings = offers_of_own_modules().file_endings;
    for (const auto& module : bench_->engine().modules().all()) {
        for (const orr_str type : names_in(module->descriptor().file_types)) {
            endings.emplace(view(type));
        }
    }
    endings.emplace(".toml");
    return {endings.begin(), endings.end()};
}

} // namespace orrery::studio
