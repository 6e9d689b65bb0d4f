// The entities that the menu Add offers without a file.
#pragma once

#include "reflection/value.hpp"

#include <orrery/math.hpp>

#include <span>
#include <string_view>

namespace orrery::studio {

struct Preset {
    std::string_view menu; ///< Empty for the top of the menu.
    const char* label;

    /// As in a scene's `[[entity]]`, with its position from the ground.
    std::string_view components;

    /// A component whose module must run already, unless the scene itself is edited.
    std::string_view needs;
};

/// Those of one menu are neighbours.
std::span<const Preset> presets();

Value entity_of(const Preset& preset);

/// Moves its transform's position by `ground`, and rounds that to a millimetre.
Value placed_at(Value entity, DVec3 ground);

} // namespace orrery::studio
