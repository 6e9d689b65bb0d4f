// What each of the editor's changes is. undo.cpp has how they are kept and reversed.
#include "editing.hpp"

#include "placing.hpp"
#include "references.hpp"
#include "scene_edits.hpp"
#include "workbench.hpp"

#include "timeline/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace orrery::studio {
namespace {

std::string path_of(const Change& change, const std::string& entity) {
    return change.entity ? fmt::format("{}/{}", entity, change.path) : change.path;
}

SetValues command_for(const std::vector<Change>& changes) {
    SetValues command;
    for (const Change& change : changes) {
        command.assignments.push_back({path_of(change, to_string(change.entity)), change.value});
    }
    return command;
}

std::string free_name(World world, const std::string& wanted) {
    const std::size_t last = wanted.find_last_not_of("0123456789");
    const bool is_numbered =
        last != std::string::npos && last + 1 < wanted.size() && wanted[last] == '_';
    std::string name = wanted;
    for (int number = 2; world.find(name); ++number) {
        name = fmt::format("{}_{}", is_numbered ? wanted.substr(0, last) : wanted, number);
    }
    return name;
}

bool can_seek(Session& session) {
    try {
        session.engine().check_exact("seek");
        return session.history().first_tick() == 0;
    } catch (const Error&) {
        return false;
    }
}

SpawnEntity spawn_of(const Value& entity) {
    SpawnEntity command;
    for (const auto& [component, value] : *entity.as<Value::Table>()) {
        command.components.assignments.push_back({component, value});
    }
    return command;
}

/// All of an entity's state is in its rows, so a copy that has them all goes on as it does. Only
/// what the engine guards and what is local stay behind. A reference to an entity that is copied
/// too goes to the copy.
void add_rows(SetValues& command, const WorldReader& reader, Entity original,
              const std::map<Entity, Entity>& copies) {
    const World world = reader.world();
    const Redirect redirect = [&](Entity entity) {
        const auto copy = copies.find(entity);
        return world.alive(entity) ? Value(to_string(copy != copies.end() ? copy->second : entity))
                                   : Value();
    };
    const Value components = reader.components_of(original);
    for (const auto& [name, value] : *components.as<Value::Table>()) {
        const std::uint32_t flags = reader.component(name).schema->flags;
        if ((flags & (ORR_TABLE_LOCAL | ORR_TABLE_GUARDED)) == 0 && name != "name") {
            command.assignments.push_back({to_string(copies.at(original)) + '/' + name,
                                           with_references(world, name, value, redirect)});
        }
    }
}

} // namespace

bool Editing::edits_scene() const {
    Session& session = bench_->session();
    return bench_->scene() != nullptr && session.paused() && !session.online() &&
           session.engine().tick() == 0;
}

bool Editing::is_in_scene(Entity entity) const {
    return bench_->scene() != nullptr && key_in(*bench_->scene(), entity);
}

bool Editing::all_in_scene(const std::vector<Entity>& entities) const {
    return edits_scene() && std::ranges::all_of(entities, [this](Entity entity) {
               return !entity || is_in_scene(entity);
           });
}

void Editing::change(const std::vector<Change>& changes) {
    const bool was_work = gesture_.is_unsaved_work;
    submit(command_for(changes));
    gesture_.is_unsaved_work = was_work || std::ranges::any_of(changes, [](const Change& one) {
                                   return static_cast<bool>(one.entity);
                               });
    std::set<std::pair<Entity, std::string_view>> newer;
    for (const Change& change : changes) {
        newer.emplace(change.entity, change.path);
    }
    std::erase_if(gesture_changes_,
                  [&](const Change& old) { return newer.contains({old.entity, old.path}); });
    gesture_changes_.insert(gesture_changes_.end(), changes.begin(), changes.end());
}

void Editing::finish(std::string label) {
    std::vector<Change> changes = std::exchange(gesture_changes_, {});
    Step step = std::exchange(gesture_, {});
    step.label = std::move(label);
    std::vector<Entity> entities(changes.size());
    std::ranges::transform(changes, entities.begin(), &Change::entity);
    if (changes.empty() || !all_in_scene(entities)) {
        keep(std::move(step));
        return;
    }
    // The commands have shown the change and checked it. The scene now takes their place.
    bench_->later([this, step = std::move(step), changes = std::move(changes)]() mutable {
        changes = in_coordinates_of_prefabs(*bench_->scene(), bench_->engine().world(), changes);
        if (!can_seek(bench_->session())) {
            bench_->use_document(*bench_->open_scene().document());
        } else {
            take_out(step);
        }
        const World world = bench_->engine().world();
        std::vector<std::string> paths;
        for (const Change& change : changes) {
            paths.push_back(path_of(change, world.label(change.entity)));
        }
        in_scene(
            step.label,
            [&](SceneDocument& document) {
                apply_changes(document, *bench_->scene(), world, changes);
            },
            paths);
    });
}

void Editing::cancel() {
    gesture_changes_.clear();
    bench_->later([this, step = std::exchange(gesture_, {})]() mutable { take_out(step); });
}

void Editing::set(std::string label, const std::vector<Change>& changes) {
    change(changes);
    finish(std::move(label));
}

void Editing::attach(std::vector<Entity> entities, std::string component, Value fields) {
    bench_->later([this, entities = std::move(entities), component = std::move(component),
                   fields = std::move(fields)] {
        std::vector<Change> changes;
        for (const Entity entity : entities) {
            changes.push_back({entity, component, fields});
        }
        if (!all_in_scene(entities)) {
            set("add " + component, changes);
            return;
        }
        in_scene("add " + component, [&](SceneDocument& document) {
            apply_changes(document, *bench_->scene(), bench_->engine().world(), changes);
        });
    });
}

void Editing::add(Value entity, std::filesystem::path folder) {
    bench_->later([this, entity = std::move(entity), folder = std::move(folder)]() mutable {
        std::string label = "add";
        if (const Value* name = entity.find("name")) {
            label += ' ' + *name->as<std::string>();
            entity.set("name", free_name(bench_->engine().world(), *name->as<std::string>()));
        }
        const bool needs_root =
            !folder.empty() && !bench_->engine().kernel().roots.contains(folder / "");
        if (!edits_scene()) {
            if (needs_root) {
                throw Error(fmt::format("{} is not among the scene's folders; reset to tick 0 and "
                                        "add the file there, or copy it beside the scene",
                                        folder.string()));
            }
            in_journal(label, [&] { bench_->selection().set({submit(spawn_of(entity))}); });
            return;
        }
        std::size_t entry = 0;
        in_scene(label, [&](SceneDocument& document) {
            if (needs_root) {
                add_root(document, *bench_->scene(), folder);
            }
            entry = document.add(entity);
        });
        bench_->selection().set({entity_of(*bench_->scene(), entry)});
    });
}

void Editing::add_all(std::string label, Value::List entities) {
    bench_->later([this, label = std::move(label), entities = std::move(entities)] {
        if (edits_scene()) {
            in_scene(label, [&](SceneDocument& document) {
                for (const Value& entity : entities) {
                    document.add(entity);
                }
            });
            return;
        }
        in_journal(label, [&] {
            for (const Value& entity : entities) {
                submit(spawn_of(entity));
            }
            gesture_.is_unsaved_work = false;
        });
    });
}

std::vector<Entity> Editing::spawn_copies(const std::vector<Entity>& tops) {
    const World world = bench_->engine().world();
    std::vector<Entity> originals = tops;
    for (std::size_t next = 0; next < originals.size(); ++next) {
        std::ranges::copy(world.children(originals[next]), std::back_inserter(originals));
    }
    std::map<Entity, Entity> copies;
    for (const Entity original : originals) {
        Value::Table copy;
        if (const std::string label = world.label(original); label != to_string(original)) {
            copy.emplace_back("name", free_name(world, label));
        }
        if (const Entity parent = parent_of(world, original)) {
            copy.emplace_back("parent",
                              to_string(copies.contains(parent) ? copies.at(parent) : parent));
        }
        copies[original] = submit(spawn_of(copy));
    }
    SetValues rows;
    for (const Entity original : originals) {
        add_rows(rows, WorldReader(world), original, copies);
    }
    submit(std::move(rows));

    std::vector<Entity> made(tops.size());
    std::ranges::transform(tops, made.begin(), [&](Entity top) { return copies.at(top); });
    return made;
}

void Editing::duplicate(std::vector<Entity> entities) {
    bench_->later([this, entities = std::move(entities)] {
        const World world = bench_->engine().world();
        const std::vector<Entity> tops = topmost(world, entities);
        std::vector<Entity> copies;
        if (all_in_scene(tops)) {
            std::vector<std::size_t> entries;
            in_scene("duplicate", [&](SceneDocument& document) {
                for (const std::size_t original : entries_of(*bench_->scene(), world, tops)) {
                    const std::size_t count = document.entry_count();
                    const std::size_t copy = document.duplicate(original);
                    for (std::size_t& earlier : entries) {
                        earlier += earlier >= copy ? document.entry_count() - count : 0;
                    }
                    entries.push_back(copy);
                }
            });
            for (const std::size_t entry : entries) {
                copies.push_back(entity_of(*bench_->scene(), entry));
            }
        } else {
            in_journal("duplicate", [&] { copies = spawn_copies(tops); });
        }
        bench_->selection().set(copies);
    });
}

void Editing::erase(std::vector<Entity> entities) {
    bench_->later([this, entities = std::move(entities)] {
        const World world = bench_->engine().world();
        const std::vector<Entity> tops = topmost(world, entities);
        if (all_in_scene(tops)) {
            in_scene("delete", [&](SceneDocument& document) {
                erase_entities(document, *bench_->scene(), world, tops);
            });
        } else {
            in_journal("delete", [&] {
                for (const Entity top : tops) {
                    submit(DespawnEntity{to_string(top)});
                }
            });
        }
        bench_->selection().set({});
    });
}

void Editing::set_parent(std::vector<Entity> entities, Entity parent) {
    bench_->later([this, entities = std::move(entities), parent] {
        const World world = bench_->engine().world();
        std::vector<Change> changes;
        for (const Entity entity : topmost(world, entities)) {
            std::ranges::move(changes_of_parent(world, entity, parent),
                              std::back_inserter(changes));
        }
        if (!changes.empty()) {
            set("change of parent", changes);
        }
    });
}

void Editing::replace_document(std::string label, SceneDocument document) {
    bench_->later([this, label = std::move(label), document = std::move(document)] {
        in_scene(label, [&](SceneDocument& current) { current = document; });
    });
}

} // namespace orrery::studio
