#pragma once

#include "window.hpp"

#include "session/session.hpp"

#include <orrery/renderer.hpp>

#include <optional>

namespace orrery::studio {

/// The studio's own use of the keys and the mouse: they steer time and the view, never the world.
class Controls {
public:
    /// `camera` is the entity whose view the Home key goes back to, if any.
    Controls(Session& session, const Window& window, Renderer renderer, Entity camera)
        : session_(&session), window_(&window), renderer_(renderer), camera_(camera) {}

    void operator()(const KeyEvent& event) const;
    void operator()(const ButtonEvent& event);
    void operator()(const PointerMove& event) const;
    void operator()(const WheelTurn& event) const;
    void operator()(const FocusLost& event);

private:
    Session* session_;
    const Window* window_;
    Renderer renderer_;
    Entity camera_;
    std::optional<int> dragging_button_;
};

} // namespace orrery::studio
