#pragma once

#include <orrery/gl.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct GLFWcursor;
struct GLFWwindow;

namespace orrery::studio {

/// `key` and `button` are GLFW's codes.
struct KeyEvent {
    int key;
    bool down;
    bool repeated;
    bool with_alt;
    bool with_control;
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

/// In screen coordinates, from the window's top left corner.
struct PointerAt {
    float x;
    float y;
    bool is_inside;
};

struct TextTyped {
    unsigned character;
};

struct FileDropped {
    std::filesystem::path file;
};

struct FocusLost {};

using WindowEvent = std::variant<KeyEvent, ButtonEvent, PointerMove, PointerAt, WheelTurn,
                                 TextTyped, FileDropped, FocusLost>;

/// The program's one window, and its OpenGL context. It must outlive the engine that draws in it.
class Window {
public:
    /// A part of the window, in pixels from its top left corner.
    struct View {
        std::uint32_t x;
        std::uint32_t y;
        orr_size size;
    };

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

    /// Where the renderer draws. With none, that is the whole window.
    void set_view(std::optional<View> view) { view_ = view; }

    /// How many pixels a screen coordinate is, and how much larger than usual text should be.
    [[nodiscard]] float pixels_per_unit() const;
    [[nodiscard]] float content_scale() const;

    [[nodiscard]] bool focused() const;

    /// Whether the user has asked to close it since the last call.
    bool take_close_request();

    /// One of GLFW's standard shapes.
    void set_pointer(int shape);

    void make_current();

    /// Undoes what the renderer has set that would spoil drawing over its picture.
    void ready_for_overlay();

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
    void listen_to_pointer();
    [[nodiscard]] orr_size view_size() const { return view_ ? view_->size : size(); }
    [[nodiscard]] orr_offset view_offset() const;

    Library library_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
    std::vector<WindowEvent> events_;
    std::optional<PointerMove> pointer_;
    std::optional<View> view_;
    std::map<int, GLFWcursor*> pointers_; ///< GLFW frees them when it ends.
    int pointer_shape_ = 0;
    std::string title_;
    bool waits_for_screen_;
    Place windowed_; ///< Where it goes back to from the full screen.
    orr_gl table_ = table_for<orr_gl>(*this);
};

} // namespace orrery::studio
