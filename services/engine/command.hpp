// All that can reach a world from outside.
#pragma once

#include "state_control.hpp"

#include "reflection/editor.hpp"
#include "scene/toml.hpp"

#include <orrery/abi/input.h>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace orrery {

/// The action keeps this value until it is set again.
struct SetAction {
    std::string action;
    std::uint32_t player = 0;
    float value = 0;
};

struct SetValues {
    std::vector<Assignment> assignments;
};

/// Its paths have no entity: "name", "body", "collider.radius".
struct SpawnEntity {
    SetValues components;
};

/// By name or id.
struct DespawnEntity {
    std::string entity;
};

/// Of a module. The paths of its arguments start at their fields: "strength", "direction.x".
struct CallCommand {
    std::string name; ///< "MODULE.COMMAND".
    SetValues arguments;
};

using Command = std::variant<SetAction, SetValues, SpawnEntity, DespawnEntity, CallCommand>;

/// What applying a command gives back.
struct Applied {
    Entity spawned;
    Value result;
};

/// "input", "set", "spawn", "despawn", or the name of a module's command.
std::string_view name_of(const Command& command);

/// What blame calls the module of a command.
inline constexpr std::string_view journal_module = "journal";

/// What code is told of the last tick made.
orr_tick tick_from(const WorldClock& clock, orr_tick tick = {});

struct Kernel;

/// What commands and scenes are applied to.
struct EditTarget {
    World world;
    StateControl control;
    const orr_input* input; ///< Null if the engine has no input subsystem.
    ResourceNamer name_resource;
    Kernel* kernel;

    /// Starts the modules that load the resources named so far.
    std::function<void()> start_loaders;

    /// Runs `body` in an edit scope, then as many more as its writes to owned rows need.
    void edit(const std::function<void(Editor&)>& body) const;

    /// After a throw the world may be half changed.
    Applied apply(const Command& command) const;
};

} // namespace orrery
