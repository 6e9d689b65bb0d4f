#include "device_feed.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <string>
#include <utility>

namespace orrery::studio {
namespace {

struct NamedKey {
    int key;
    std::string_view name;
};

constexpr auto named_keys = std::to_array<NamedKey>({{GLFW_KEY_SPACE, "space"},
                                                     {GLFW_KEY_ENTER, "enter"},
                                                     {GLFW_KEY_TAB, "tab"},
                                                     {GLFW_KEY_BACKSPACE, "backspace"},
                                                     {GLFW_KEY_ESCAPE, "escape"},
                                                     {GLFW_KEY_UP, "up"},
                                                     {GLFW_KEY_DOWN, "down"},
                                                     {GLFW_KEY_LEFT, "left"},
                                                     {GLFW_KEY_RIGHT, "right"},
                                                     {GLFW_KEY_INSERT, "insert"},
                                                     {GLFW_KEY_DELETE, "delete"},
                                                     {GLFW_KEY_HOME, "home"},
                                                     {GLFW_KEY_END, "end"},
                                                     {GLFW_KEY_PAGE_UP, "page_up"},
                                                     {GLFW_KEY_PAGE_DOWN, "page_down"},
                                                     {GLFW_KEY_LEFT_SHIFT, "left_shift"},
                                                     {GLFW_KEY_RIGHT_SHIFT, "right_shift"},
                                                     {GLFW_KEY_LEFT_CONTROL, "left_control"},
                                                     {GLFW_KEY_RIGHT_CONTROL, "right_control"},
                                                     {GLFW_KEY_LEFT_ALT, "left_alt"},
                                                     {GLFW_KEY_RIGHT_ALT, "right_alt"},
                                                     {GLFW_KEY_MINUS, "minus"},
                                                     {GLFW_KEY_EQUAL, "equal"},
                                                     {GLFW_KEY_COMMA, "comma"},
                                                     {GLFW_KEY_PERIOD, "period"},
                                                     {GLFW_KEY_SLASH, "slash"},
                                                     {GLFW_KEY_BACKSLASH, "backslash"},
                                                     {GLFW_KEY_SEMICOLON, "semicolon"},
                                                     {GLFW_KEY_APOSTROPHE, "apostrophe"},
                                                     {GLFW_KEY_GRAVE_ACCENT, "grave"},
                                                     {GLFW_KEY_LEFT_BRACKET, "left_bracket"},
                                                     {GLFW_KEY_RIGHT_BRACKET, "right_bracket"}});

/// In the order of GLFW's codes.
constexpr std::array mouse_buttons{"mouse:left", "mouse:right", "mouse:middle"};

/// GLFW's buttons, then its axes.
constexpr std::array pad_controls{"pad:a",
                                  "pad:b",
                                  "pad:x",
                                  "pad:y",
                                  "pad:left_bumper",
                                  "pad:right_bumper",
                                  "pad:back",
                                  "pad:start",
                                  "pad:guide",
                                  "pad:left_stick",
                                  "pad:right_stick",
                                  "pad:up",
                                  "pad:right",
                                  "pad:down",
                                  "pad:left",
                                  "pad:left_x",
                                  "pad:left_y",
                                  "pad:right_x",
                                  "pad:right_y",
                                  "pad:left_trigger",
                                  "pad:right_trigger"};

/// Empty for a key that has no name.
std::string name_of(int key) {
    if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) {
        return {static_cast<char>('a' + key - GLFW_KEY_A)};
    }
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) {
        return std::to_string(key - GLFW_KEY_0);
    }
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) {
        return 'f' + std::to_string(key - GLFW_KEY_F1 + 1);
    }
    const auto* found = std::ranges::find(named_keys, key, &NamedKey::key);
    return found != named_keys.end() ? std::string(found->name) : "";
}

} // namespace

void DeviceFeed::operator()(const KeyEvent& event) const {
    if (const std::string name = name_of(event.key); !name.empty() && !event.repeated) {
        feed("key:" + name, event.down ? 1 : 0);
    }
}

void DeviceFeed::operator()(const ButtonEvent& event) const {
    if (std::cmp_less(event.button, mouse_buttons.size())) {
        feed(mouse_buttons[event.button], event.down ? 1 : 0);
    }
}

void DeviceFeed::operator()(const PointerMove& event) const {
    feed("mouse:x", event.x);
    feed("mouse:y", event.y);
}

void DeviceFeed::operator()(const WheelTurn& event) const {
    feed("mouse:wheel", event.notches);
}

void DeviceFeed::operator()(const FocusLost& /*event*/) {
    input_->release_all(input_);
    pads_ = {};
}

void DeviceFeed::poll_gamepads() {
    static_assert(pad_controls.size() == controls_per_pad);
    static_assert(ORR_MAX_PLAYERS <= GLFW_JOYSTICK_LAST + 1);

    for (std::uint32_t device = 0; device < pads_.size(); ++device) {
        const Pad now = read_pad(static_cast<int>(device));
        const Pad before = std::exchange(pads_[device], now);
        for (std::size_t control = 0; control < now.size(); ++control) {
            if (now[control] != before[control]) {
                feed(pad_controls[control], now[control], device);
            }
        }
    }
}

DeviceFeed::Pad DeviceFeed::read_pad(int joystick) {
    Pad pad{};
    GLFWgamepadstate state;
    if (glfwGetGamepadState(joystick, &state) == GLFW_TRUE) {
        // GLFW's triggers rest at -1, which would count as held down.
        for (const int trigger :
             {GLFW_GAMEPAD_AXIS_LEFT_TRIGGER, GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER}) {
            state.axes[trigger] = (state.axes[trigger] + 1) / 2;
        }
        std::ranges::copy(state.axes, std::ranges::copy(state.buttons, pad.begin()).out);
    }
    return pad;
}

void DeviceFeed::feed(std::string_view control, float value, std::uint32_t device) const {
    input_->feed(input_, to_abi(control), device, value);
}

} // namespace orrery::studio
