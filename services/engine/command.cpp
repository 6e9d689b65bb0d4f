#include "command.hpp"

#include "module_call.hpp"

#include "kernel/kernel.hpp"

#include <orrery/abi/scene.h>

#include <algorithm>
#include <array>
#include <bit>

namespace orrery {
namespace {

Applied apply_one(const EditTarget& target, const SetAction& command) {
    if (target.input == nullptr) {
        throw Error("this engine has no input subsystem");
    }
    const orr_action_change change{to_abi(command.action), command.player, command.value};
    target.control.in_scope(ORR_SCOPE_EDIT,
                            [&] { call(*target.input, &orr_input::apply, &change); });
    return {};
}

Applied apply_one(const EditTarget& target, const SetValues& command) {
    // Each has a barrier of its own, so that it sees those before it.
    for (const Assignment& assignment : command.assignments) {
        target.edit(
            [&](Editor& editor) { editor.set(parse_path(assignment.path), assignment.value); });
    }
    return {};
}

/// Returns the prefab's first entity. The others are placed with it.
Entity instantiate(const EditTarget& target, const Value& prefab, const SetValues& components) {
    if (prefab.as<std::string>() == nullptr) {
        throw Error("prefab must be a scene file's name, not " + describe(prefab));
    }
    const std::string file = target.name_resource(*prefab.as<std::string>());
    target.start_loaders();

    const WorldReader reader(target.world);
    Transform placement;
    for (const auto& [text, value] : components.assignments) {
        if (const Path path = parse_path(text); path.table == "transform") {
            FieldWriter(reader, target.name_resource)
                .write(whole_row(schema_of<Transform>), reinterpret_cast<std::byte*>(&placement),
                       path.steps, value);
        }
    }
    const orr_scene_instance instance{sizeof instance, 0, to_abi(file),
                                      std::bit_cast<orr_transform>(placement)};
    const auto& scenes =
        *static_cast<const orr_scene*>(target.kernel->interfaces.at(ORR_SCENE_ID).table);
    orr_run slots{};
    target.control.in_scope(ORR_SCOPE_EDIT,
                            [&] { call(scenes, &orr_scene::instantiate, &instance, &slots); });
    if (slots.count == 0) {
        throw Error(file + " has no entity");
    }
    return target.world.entity_at(slots.first);
}

Applied apply_one(const EditTarget& target, const SpawnEntity& command) {
    SetValues components = command.components;
    Entity entity;
    if (const auto prefab = std::ranges::find(components.assignments, "prefab", &Assignment::path);
        prefab != components.assignments.end()) {
        const Value file = prefab->value;
        components.assignments.erase(prefab);
        entity = instantiate(target, file, components);
    } else {
        target.control.in_scope(ORR_SCOPE_EDIT, [&] { entity = Entities(target.world).spawn(); });
    }
    for (Assignment& assignment : components.assignments) {
        assignment.path = to_string(entity) + '/' + assignment.path;
    }
    apply_one(target, components);
    return {entity};
}

Applied apply_one(const EditTarget& target, const DespawnEntity& command) {
    const Entity entity = WorldReader(target.world).entity(command.entity);
    target.control.in_scope(ORR_SCOPE_EDIT, [&] { Entities(target.world).despawn(entity); });
    return {};
}

Applied apply_one(const EditTarget& target, const CallCommand& command) {
    return {.result = run_command(target, command)};
}

} // namespace

std::string_view name_of(const Command& command) {
    constexpr std::array<std::string_view, 4> names{"input", "set", "spawn", "despawn"};
    const auto* call = std::get_if<CallCommand>(&command);
    return call != nullptr ? call->name : names.at(command.index());
}

orr_tick tick_from(const WorldClock& clock, orr_tick tick) {
    tick.struct_size = sizeof tick;
    tick.dt = 1.0F / static_cast<float>(clock.tick_rate);
    tick.number = clock.tick;
    tick.seed = clock.seed;
    return tick;
}

void EditTarget::edit(const std::function<void(Editor&)>& body) const {
    Editor editor(world, name_resource);
    control.in_scope(ORR_SCOPE_EDIT, [&] { body(editor); });
    while (editor.unfinished()) {
        control.in_scope(ORR_SCOPE_EDIT, [&] { editor.finish(); });
    }
}

Applied EditTarget::apply(const Command& command) const {
    return std::visit([this](const auto& one) { return apply_one(*this, one); }, command);
}

} // namespace orrery
