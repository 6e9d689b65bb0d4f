// The bindings of a scene's actions, for an input subsystem and for whoever stands in for a player.
#pragma once

#include <orrery/abi/input.h>
#include <orrery/error.hpp>
#include <orrery/name_list.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace orrery {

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
    [[nodiscard]] float contribution(float value) const {
        if (kind == ControlKind::axis) {
            const float beyond =
                std::clamp((std::abs(value) - dead_zone) / (1 - dead_zone), 0.0F, 1.0F);
            value = std::copysign(beyond, value);
        }
        return value * scale;
    }
};

namespace detail {

inline constexpr float default_dead_zone = 0.15F;

struct ControlGroup {
    std::string_view device;
    ControlKind kind;
    std::string_view names;
};

/// Keys are named by their place on a US keyboard. The letters and digits are keys too.
inline constexpr std::array<ControlGroup, 5> control_groups{{
    {"key", ControlKind::button,
     "space, enter, tab, backspace, escape, up, down, left, right, insert, delete, home, end, "
     "page_up, page_down, left_shift, right_shift, left_control, right_control, left_alt, "
     "right_alt, minus, equal, comma, period, slash, backslash, semicolon, apostrophe, grave, "
     "left_bracket, right_bracket, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12"},
    {"mouse", ControlKind::button, "left, right, middle"},
    {"mouse", ControlKind::motion, "x, y, wheel"},
    {"pad", ControlKind::button,
     "a, b, x, y, left_bumper, right_bumper, back, start, guide, left_stick, right_stick, up, "
     "down, left, right"},
    {"pad", ControlKind::axis, "left_x, left_y, right_x, right_y, left_trigger, right_trigger"},
}};

inline ControlKind kind_of_control(std::string_view control) {
    const std::string_view device = control.substr(0, control.find(':'));
    const std::string_view name = control.substr(std::min(device.size() + 1, control.size()));
    if (device == "key" && name.size() == 1 &&
        ((name[0] >= 'a' && name[0] <= 'z') || (name[0] >= '0' && name[0] <= '9'))) {
        return ControlKind::button;
    }

    std::string choices = device == "key" ? "a to z, 0 to 9" : "";
    for (const ControlGroup& group : control_groups) {
        if (group.device == device) {
            if (std::ranges::count(split_names(group.names), name) != 0) {
                return group.kind;
            }
            choices.append(choices.empty() ? "" : ", ").append(group.names);
        }
    }
    throw Error("there is no control \"" + std::string(control) + "\"; " +
                (choices.empty() ? "start with key:, mouse: or pad:"
                                 : "after " + std::string(device) + ": come " + choices));
}

inline void set_binding_option(Binding& binding, std::string_view option) {
    const std::string_view name = option.substr(0, option.find('='));
    const std::string_view text = option.substr(std::min(name.size() + 1, option.size()));
    float value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool is_number =
        problem == std::errc{} && end == text.data() + text.size() && std::abs(value) < 1e6F;

    if (is_number && name == "scale") {
        binding.scale *= value;
    } else if (is_number && name == "dead_zone" && value >= 0 && value < 1) {
        binding.dead_zone = value;
    } else if (is_number && name == "player" && value >= 0 &&
               value < static_cast<float>(ORR_MAX_PLAYERS) && value == std::floor(value)) {
        binding.player = static_cast<std::uint32_t>(value);
    } else {
        throw Error("\"" + std::string(option) +
                    "\" is not an option of a binding; they are scale=NUMBER, "
                    "dead_zone=NUMBER from 0 to below 1, and player=NUMBER below " +
                    std::to_string(ORR_MAX_PLAYERS));
    }
}

} // namespace detail

/// Reads "[-]DEVICE:CONTROL[,OPTION=VALUE]...". Throws an error that says what is allowed.
inline Binding parse_binding(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
    const std::vector<std::string_view> parts = split_names(lower);
    const std::string_view control = parts.empty() ? "" : parts.front();

    Binding binding;
    binding.scale = control.starts_with('-') ? -1 : 1;
    binding.control = control.substr(control.starts_with('-') ? 1 : 0);
    binding.kind = detail::kind_of_control(binding.control);
    binding.dead_zone = detail::default_dead_zone;
    for (std::size_t i = 1; i < parts.size(); ++i) {
        detail::set_binding_option(binding, parts[i]);
    }
    return binding;
}

} // namespace orrery
