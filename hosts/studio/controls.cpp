#include "controls.hpp"

#include <GLFW/glfw3.h>

namespace orrery::studio {
namespace {

/// For a drag as long as the window is high.
constexpr float radians_per_height = pi;

constexpr float zoom_per_notch = 0.2F;

void toggle_lines(Renderer renderer, int index) {
    if (const auto layer = renderer.line_layer_at(static_cast<std::uint32_t>(index))) {
        renderer.show_lines(view(layer->name), !layer->shown);
    }
}

} // namespace

void Controls::operator()(const KeyEvent& event) const {
    const bool steps = event.key == GLFW_KEY_PERIOD || event.key == GLFW_KEY_N;
    const bool steers = steps || event.key == GLFW_KEY_P;
    if (!event.down || (event.repeated && !steps) || (steers && session_->online())) {
        return;
    }

    if (steps) {
        session_->request_steps(1);
    } else if (event.key == GLFW_KEY_P) {
        session_->paused() ? session_->resume() : session_->pause();
    } else if (event.key == GLFW_KEY_HOME) {
        pictures_->renderer().look_through(pictures_->camera());
    } else if (event.key >= GLFW_KEY_F1 && event.key <= GLFW_KEY_F12) {
        toggle_lines(pictures_->renderer(), event.key - GLFW_KEY_F1);
    }
}

void Controls::operator()(const ButtonEvent& event) {
    if (event.down) {
        dragging_button_ = event.button;
    } else if (dragging_button_ == event.button) {
        dragging_button_.reset();
    }
}

/// The scene follows the pointer, so the camera goes the other way.
void Controls::operator()(const PointerMove& event) const {
    if (!dragging_button_) {
        return;
    }
    const float x = event.x / window_->height_on_screen();
    const float y = event.y / window_->height_on_screen();
    if (dragging_button_ == GLFW_MOUSE_BUTTON_LEFT) {
        pictures_->renderer().steer(
            {.yaw = -x * radians_per_height, .pitch = y * radians_per_height});
    } else {
        pictures_->renderer().steer({.pan = {-x, y}});
    }
}

void Controls::operator()(const WheelTurn& event) const {
    pictures_->renderer().steer({.zoom = event.notches * zoom_per_notch});
}

void Controls::operator()(const FocusLost& /*event*/) {
    dragging_button_.reset();
}

} // namespace orrery::studio
