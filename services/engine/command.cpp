#include "command.hpp"

#include <fmt/core.h>

namespace orrery {
namespace {

Entity apply_one(const EditTarget& target, const SetAction& command) {
    if (target.input == nullptr) {
        throw Error("this engine has no input subsystem");
    }
    const orr_action_change change{to_abi(command.action), command.player, command.value};
    target.control.in_scope(ORR_SCOPE_EDIT,
                            [&] { call(*target.input, &orr_input::apply, &change); });
    return {};
}

Entity apply_one(const EditTarget& target, const SetValues& command) {
    // Each has a barrier of its own, so that it sees those before it.
    for (const Assignment& assignment : command.assignments) {
        target.edit(
            [&](Editor& editor) { editor.set(parse_path(assignment.path), assignment.value); });
    }
    return {};
}

Entity apply_one(const EditTarget& target, const SpawnEntity& command) {
    Entity entity;
    target.edit([&](Editor& editor) {
        entity = Entities(target.world).spawn();
        set_components(editor, WorldReader(target.world), entity, command.components);
    });
    return entity;
}

Entity apply_one(const EditTarget& target, const DespawnEntity& command) {
    const Entity entity = WorldReader(target.world).entity(command.entity);
    target.control.in_scope(ORR_SCOPE_EDIT, [&] { Entities(target.world).despawn(entity); });
    return {};
}

} // namespace

void EditTarget::edit(const std::function<void(Editor&)>& body) const {
    Editor editor(world, name_resource);
    control.in_scope(ORR_SCOPE_EDIT, [&] { body(editor); });
    while (editor.unfinished()) {
        control.in_scope(ORR_SCOPE_EDIT, [&] { editor.finish(); });
    }
}

Entity EditTarget::apply(const Command& command) const {
    return std::visit([this](const auto& one) { return apply_one(*this, one); }, command);
}

void set_components(Editor& editor, const WorldReader& reader, Entity entity,
                    const Value& components) {
    const auto* table = components.as<Value::Table>();
    if (table == nullptr) {
        throw ValueError(components, fmt::format("an entity must be a table of components, not {}",
                                                 describe(components)));
    }
    for (const auto& [name, value] : *table) {
        TableInfo component;
        try {
            component = reader.component(name);
        } catch (const Error& error) {
            throw ValueError(value, error.what());
        }
        editor.set({.table = component, .row = entity.slot, .entity = entity}, value);
    }
}

} // namespace orrery
