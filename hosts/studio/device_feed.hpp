#pragma once

#include "window.hpp"

#include <orrery/input.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace orrery::studio {

/// Reports the keyboard, the mouse and the gamepads to the input subsystem, under its names for
/// them.
class DeviceFeed {
public:
    explicit DeviceFeed(const orr_input& input) : input_(&input) {}

    void operator()(const KeyEvent& event) const;
    void operator()(const ButtonEvent& event) const;
    void operator()(const PointerMove& event) const;
    void operator()(const WheelTurn& event) const;
    void operator()(const FocusLost& event);
    template <class Other> void operator()(const Other& /*event*/) const {}

    /// Once a frame while the window has the focus. A pad that is unplugged lets go of everything.
    void poll_gamepads();

private:
    static constexpr std::size_t controls_per_pad = 21;
    using Pad = std::array<float, controls_per_pad>;

    static Pad read_pad(int joystick);
    void feed(std::string_view control, float value, std::uint32_t device = 0) const;

    const orr_input* input_;
    std::array<Pad, ORR_MAX_PLAYERS> pads_{};
};

} // namespace orrery::studio
