#pragma once

#include "window.hpp"

#include "graphics/pictures.hpp"
#include "session/session.hpp"

#include <optional>

namespace orrery::studio {

/// The studio's own use of the keys and the mouse: they steer time and the view, never the world.
class Controls {
public:
    Controls(Session& session, const Window& window, const Pictures& pictures)
        : session_(&session), window_(&window), pictures_(&pictures) {}

    void operator()(const KeyEvent& event) const;
    void operator()(const ButtonEvent& event);
    void operator()(const PointerMove& event) const;
    void operator()(const WheelTurn& event) const;
    void operator()(const FocusLost& event);
    template <class Other> void operator()(const Other& /*event*/) const {}

private:
    Session* session_;
    const Window* window_;
    const Pictures* pictures_;
    std::optional<int> dragging_button_;
};

} // namespace orrery::studio
