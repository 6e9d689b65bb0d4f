// How an engine takes commands: new ones, and those of its journal.
#include "engine.hpp"

#include "module_call.hpp"

#include <fmt/core.h>

namespace orrery {

Entity Engine::submit(Command command) {
    if (auto* values = std::get_if<SetValues>(&command)) {
        set_values(std::move(*values));
        return {};
    }
    return apply_and_journal(std::move(command)).spawned;
}

void Engine::set_values(SetValues command) {
    check_between_ticks("edit the world");
    std::vector<Assignment> earlier;
    try {
        for (const auto& [path, value] : command.assignments) {
            if (const std::optional<std::string> choice = options_.find(path)) {
                options_.choose(path, value);
                earlier.insert(earlier.begin(), {path, *choice});
            }
        }
        std::erase_if(command.assignments, [this](const Assignment& one) {
            return options_.find(one.path).has_value();
        });
        if (earlier.empty() || !command.assignments.empty()) {
            apply_and_journal(std::move(command));
        }
    } catch (const Error&) {
        for (const auto& [path, choice] : earlier) {
            options_.choose(path, choice);
        }
        throw;
    }
}

Value Engine::call(const CallCommand& command) {
    if (writes_world(find_command(kernel_, command.name), world_)) {
        return apply_and_journal(command).result;
    }
    check_between_ticks("call a command");
    write_back();
    return run_command(edit_target(), command);
}

Value Engine::call(std::string name, const Value::Table& arguments) {
    CallCommand command{std::move(name)};
    for (const auto& [field, value] : arguments) {
        command.arguments.assignments.push_back({field, value});
    }
    return call(command);
}

Applied Engine::apply_and_journal(Command command) {
    check_unreserved("edit the world");
    check_between_ticks("edit the world");
    if (const auto* input = std::get_if<SetAction>(&command)) {
        scene_.check_action(input->action);
    }

    Applied applied;
    try {
        applied = apply(command, true);
    } catch (const BrokenRule& broken) {
        throw Error(fmt::format("the edit would have {}", broken.what()));
    }

    // An action shows only in the next tick, and an embedder may set one on every frame.
    const bool is_edit = !std::holds_alternative<SetAction>(command);
    drop_future();
    journal_.schedule({tick() + 1, std::move(command)});
    tell(&EngineListener::after_command, journal_.take(tick() + 1)->command);
    if (is_edit) {
        observe(ORR_ARRIVAL_JUMP);
    }
    return applied;
}

void Engine::replay_commands(std::size_t entries) {
    const std::uint64_t next = tick() + 1;
    faulted_ = true;
    while (const Journal::Entry* entry =
               journal_.applied() < entries ? journal_.take(next) : nullptr) {
        replay(*entry);
        tell(&EngineListener::after_command, entry->command);
    }
    faulted_ = false;
}

Applied Engine::apply(const Command& command, bool undoable) {
    if (!std::holds_alternative<SetAction>(command)) {
        write_back();
    }
    const StateControl::Snapshot before = undoable ? control_.snapshot() : nullptr;
    try {
        Applied applied = edit_target().apply(command);
        start_loaders();
        return applied;
    } catch (...) {
        if (undoable) {
            control_.restore(before);
        }
        throw;
    }
}

/// After a reload, an edit may name a field or a command that is no longer there.
void Engine::replay(const Journal::Entry& entry) {
    const bool may_be_left_out = replaying_ && journal_.has_changed_code();
    try {
        apply(entry.command, may_be_left_out);
    } catch (const Error& error) {
        const std::string cause = fmt::format("the {} command for tick {} cannot be applied: {}",
                                              name_of(entry.command), tick() + 1, error.what());
        if (!may_be_left_out) {
            throw Error(cause);
        }
        kernel_.log.write(LogLevel::warning, "", cause + "; it is left out");
    }
}

} // namespace orrery
