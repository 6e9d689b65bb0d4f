#pragma once

#include <orrery/gl.hpp>

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct GLFWwindow;

namespace orrery::studio {

/// `key` and `button` are GLFW's codes.
struct KeyEvent {
    int key;
    bool down;
    bool repeated;
    bool with_alt;
};

struct ButtonEvent {
    int button;
    bool down;
};

/// In screen coordinates, to the right and downwards.
struct PointerMove {
    float x;
    float y;
};

/// In notches, away from the user.
struct WheelTurn {
    float notches;
};

struct FocusLost {};

using WindowEvent = std::variant<KeyEvent, ButtonEvent, PointerMove, WheelTurn, FocusLost>;

/// The program's one window, and its OpenGL context. It must outlive the engine that draws in it.
class Window {
public:
    /// With `wait_for_screen`, showing a frame waits for the screen's next refresh.
    Window(orr_size size, const std::string& title, bool wait_for_screen);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] const orr_gl& abi() { return table_; }

    /// What happened since the last call, in order.
    std::vector<WindowEvent> poll_events();

    /// In pixels. Zero while the window is minimised.
    [[nodiscard]] orr_size size() const;

    /// In the units of `PointerMove`.
    [[nodiscard]] float height_on_screen() const;

    [[nodiscard]] bool focused() const;
    [[nodiscard]] bool close_requested() const;

    /// On the screen that holds the window's middle, in that screen's own mode.
    void set_full_screen(bool full);
    [[nodiscard]] bool is_full_screen() const;

    void set_title(const std::string& title);
    void show_frame();

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };

    /// In screen coordinates.
    struct Place {
        int x = 0;
        int y = 0;
        int width = 0;
        int height = 0;
    };

    void listen();
    void make_current();

    Library library_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
    std::vector<WindowEvent> events_;
    std::optional<PointerMove> pointer_;
    std::string title_;
    bool waits_for_screen_;
    Place windowed_; ///< Where it goes back to from the full screen.
    orr_gl table_ = table_for<orr_gl>(*this);
};

} // namespace orrery::studio
