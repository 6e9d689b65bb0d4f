// Dear ImGui in the studio's window: its input, its font and look, and its drawing.
#pragma once

#include "landmarks.hpp"

#include "window.hpp"

#include <deque>

namespace orrery::studio {

class Toolkit {
public:
    /// At a scale of one.
    static constexpr float font_size = 15;

    Toolkit(Window& window, Landmarks& landmarks);
    Toolkit(const Toolkit&) = delete;
    Toolkit& operator=(const Toolkit&) = delete;
    ~Toolkit();

    static Toolkit& current();
    Landmarks& landmarks() { return *landmarks_; }

    void feed(const WindowEvent& event) { waiting_.push_back(event); }

    void release_all() { waiting_.emplace_back(std::in_place_type<FocusLost>); }

    /// Multiplies the screen's own scale.
    void set_zoom(float zoom) { zoom_ = zoom; }
    [[nodiscard]] float zoom() const { return zoom_; }

    void begin_frame(float seconds);
    void end_frame();

private:
    void take_events();
    void rescale();

    Window* window_;
    Landmarks* landmarks_;
    std::deque<WindowEvent> waiting_;
    bool had_input_ = false;
    float zoom_ = 1;
    float scale_ = 0;
    float density_ = 0;
};

/// Sets the colours, and the sizes for a scale.
void apply_theme(float scale);

/// The font at a size in pixels.
void load_font(float pixels);

} // namespace orrery::studio
