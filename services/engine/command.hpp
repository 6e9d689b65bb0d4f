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

using Command = std::variant<SetAction, SetValues, SpawnEntity, DespawnEntity>;

/// "input", "set", "spawn" or "despawn".
std::string_view name_of(const Command& command);

/// What blame calls the module of a command.
inline constexpr std::string_view journal_module = "journal";

/// What commands and scenes are applied to.
struct EditTarget {
    World world;
    StateControl control;
    const orr_input* input; ///< Null if the engine has no input subsystem.
    ResourceNamer name_resource;

    /// Runs `body` in an edit scope, then as many more as its writes to owned rows need.
    void edit(const std::function<void(Editor&)>& body) const;

    /// Returns the entity that the command spawned, if any. After a throw the world may be half
    /// changed.
    Entity apply(const Command& command) const;
};

} // namespace orrery
