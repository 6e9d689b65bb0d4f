#include "command.hpp"

#include "module_call.hpp"

#include <array>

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

Applied apply_one(const EditTarget& target, const SpawnEntity& command) {
    Entity entity;
    target.control.in_scope(ORR_SCOPE_EDIT, [&] { entity = Entities(target.world).spawn(); });
    SetValues components = command.components;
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
