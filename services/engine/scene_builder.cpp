#include "scene_builder.hpp"

#include <orrery/table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace orrery {
namespace {

class SceneBuilder {
public:
    SceneBuilder(const Scene& scene, const EditTarget& target)
        : scene_(&scene), target_(&target), reader_(target.world) {}

    void build() {
        try {
            target_->control.in_scope(ORR_SCOPE_LOAD, [&] { set_clock(); });
            // Names come first, so that any entity can refer to any other.
            target_->control.in_scope(ORR_SCOPE_EDIT, [&] { spawn_and_name(); });
            target_->edit([&](Editor& editor) { fill(editor); });
        } catch (const ValueError& error) {
            throw Error(fmt::format("{}: {}{}", scene_->where(error.line()),
                                    subject_at(error.line()), error.what()));
        } catch (const BrokenRule& broken) {
            const std::uint32_t line =
                scene_->entities.at(broken.violation().row).find("parent")->line();
            throw Error(fmt::format("{}: {}it is its own ancestor; remove one parent of the cycle",
                                    scene_->where(line), subject_at(line)));
        }
    }

private:
    void set_clock() const {
        Write<WorldClock>(target_->world)
            .put(0, {.seed = scene_->seed, .tick_rate = scene_->tick_rate});
    }

    void spawn_and_name() {
        entities_ =
            Entities(target_->world).spawn(static_cast<std::uint32_t>(scene_->entities.size()));
        const Write<Name> names(target_->world);
        std::map<std::string_view, std::uint32_t> lines;
        for (std::size_t i = 0; i < entities_.size(); ++i) {
            const Value* name = scene_->entities[i].find("name");
            if (name == nullptr) {
                continue;
            }
            const auto [first, added] = lines.emplace(check_entity_name(*name), name->line());
            if (!added) {
                throw ValueError(*name,
                                 fmt::format("line {} has an entity of the same name; rename one",
                                             first->second));
            }
            names.attach(entities_[i], {target_->world.store(first->first)});
        }
    }

    void fill(Editor& editor) const {
        for (const auto& [name, value] : scene_->settings) {
            editor.set({.table = table_for(&WorldReader::singleton, name, value)}, value);
        }
        for (std::size_t i = 0; i < entities_.size(); ++i) {
            for (const auto& [name, value] : *scene_->entities[i].as<Value::Table>()) {
                editor.set({table_for(&WorldReader::component, name, value), entities_[i].slot,
                            entities_[i]},
                           value);
            }
        }
    }

    /// Gives a failed look-up the line of `value`.
    [[nodiscard]] TableInfo table_for(TableInfo (WorldReader::*find)(std::string_view) const,
                                      std::string_view name, const Value& value) const {
        try {
            return (reader_.*find)(name);
        } catch (const Error& error) {
            throw ValueError(value, error.what());
        }
    }

    static bool has_line(const Value& value, std::uint32_t line) {
        const auto* table = value.as<Value::Table>();
        const auto* list = value.as<Value::List>();
        return value.line() == line ||
               (table != nullptr &&
                std::ranges::any_of(
                    *table, [&](const auto& member) { return has_line(member.second, line); })) ||
               (list != nullptr && std::ranges::any_of(*list, [&](const Value& item) {
                    return has_line(item, line);
                }));
    }

    /// `entity "ball": ` if the line belongs to an entity.
    [[nodiscard]] std::string subject_at(std::uint32_t line) const {
        for (std::size_t i = 0; i < scene_->entities.size(); ++i) {
            if (has_line(scene_->entities[i], line)) {
                const Value* name = scene_->entities[i].find("name");
                const bool named = name != nullptr && name->as<std::string>() != nullptr;
                return named ? fmt::format("entity {}: ", to_text(*name))
                             : fmt::format("entity number {}: ", i + 1);
            }
        }
        return "";
    }

    const Scene* scene_;
    const EditTarget* target_;
    WorldReader reader_;
    std::vector<Entity> entities_;
};

} // namespace

std::vector<std::string> named_tables(const Scene& scene,
                                      const std::vector<Assignment>& overrides) {
    std::set<std::string> names;
    for (const auto& [name, value] : scene.settings) {
        names.insert(name);
    }
    for (const Value& entity : scene.entities) {
        for (const auto& [name, value] : *entity.as<Value::Table>()) {
            names.insert(name);
        }
    }
    for (const Assignment& assignment : overrides) {
        names.insert(parse_path(assignment.path).table);
    }
    return {names.begin(), names.end()};
}

void build_scene(const Scene& scene, const EditTarget& target) {
    SceneBuilder(scene, target).build();
}

void bind_actions(const Scene& scene, const orr_input& input) {
    for (const auto& [action, bindings] : scene.actions) {
        for (const Mention& binding : bindings) {
            try {
                call(input, &orr_input::bind, to_abi(action), to_abi(binding.text));
            } catch (const Error& error) {
                throw Error(
                    fmt::format("{}: action \"{}\": {}", binding.where, action, error.what()));
            }
        }
    }
}

} // namespace orrery
