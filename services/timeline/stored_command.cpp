#include "stored_command.hpp"

#include "protocol/wire_value.hpp"

namespace orrery {
namespace {

void store(const SetValues& values, v1::Table& table) {
    for (const auto& [path, value] : values.assignments) {
        add_member(*table.mutable_members(), path, value, Fidelity::exact);
    }
}

SetValues values_in(const v1::Table& table) {
    SetValues values;
    for (auto& [path, value] : from_wire(table.members())) {
        values.assignments.push_back({std::move(path), std::move(value)});
    }
    return values;
}

} // namespace

void to_stored(const Journal::Entry& entry, stored::Entry& stored) {
    stored.set_tick(entry.tick);
    if (const auto* input = std::get_if<SetAction>(&entry.command)) {
        stored.mutable_input()->set_action(input->action);
        stored.mutable_input()->set_player(input->player);
        stored.mutable_input()->set_value(input->value);
    } else if (const auto* values = std::get_if<SetValues>(&entry.command)) {
        store(*values, *stored.mutable_set());
    } else if (const auto* spawn = std::get_if<SpawnEntity>(&entry.command)) {
        store(spawn->components, *stored.mutable_spawn());
    } else if (const auto* call = std::get_if<CallCommand>(&entry.command)) {
        stored.mutable_call()->set_command(call->name);
        store(call->arguments, *stored.mutable_call()->mutable_arguments());
    } else {
        stored.set_despawn(std::get<DespawnEntity>(entry.command).entity);
    }
}

Journal::Entry from_stored(const stored::Entry& stored) {
    switch (stored.command_case()) {
    case stored::Entry::kInput:
        return {stored.tick(), SetAction{stored.input().action(), stored.input().player(),
                                         stored.input().value()}};
    case stored::Entry::kSet:
        return {stored.tick(), values_in(stored.set())};
    case stored::Entry::kSpawn:
        return {stored.tick(), SpawnEntity{values_in(stored.spawn())}};
    case stored::Entry::kDespawn:
        return {stored.tick(), DespawnEntity{stored.despawn()}};
    case stored::Entry::kCall:
        return {stored.tick(),
                CallCommand{stored.call().command(), values_in(stored.call().arguments())}};
    default:
        throw Error("it has a kind of command that this Orrery does not know");
    }
}

} // namespace orrery
