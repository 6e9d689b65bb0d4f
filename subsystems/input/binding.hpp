#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace orrery::input {

enum class ControlKind : std::uint8_t {
    button, ///< 0 or 1.
    axis,   ///< -1 to 1; a trigger, 0 to 1.
    motion  ///< A distance, which counts for one tick.
};

/// How one control moves an action.
struct Binding {
    std::string control;
    ControlKind kind = ControlKind::button;
    float scale = 1;
    float dead_zone = 0;

    /// Without one, the keyboard and the mouse are player 0's, and gamepad N is player N's.
    std::optional<std::uint32_t> player;

    /// What the control's `value` adds to the action. An axis rises from zero at the edge of its
    /// dead zone, so no value is skipped.
    [[nodiscard]] float contribution(float value) const;
};

/// Reads "[-]DEVICE:CONTROL[,OPTION=VALUE]...". Throws an error that says what is allowed.
Binding parse_binding(std::string_view text);

} // namespace orrery::input
