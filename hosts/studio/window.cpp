#include "window.hpp"

#include "graphics/offscreen_context.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <algorithm>
#include <span>
#include <utility>

// NOLINTNEXTLINE(readability-identifier-naming): LeakSanitizer defines it, where there is one.
extern "C" [[gnu::weak]] void __lsan_do_leak_check();

namespace orrery::studio {
namespace {

std::string last_failure() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no cause was given";
}

GLFWwindow* open_window(orr_size size, const std::string& title) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "orrery-studio");

    GLFWwindow* window =
        glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), title.c_str(),
                         nullptr, nullptr);
    if (window == nullptr) {
        throw Error("cannot open a window (" + last_failure() + "); " + std::string(opengl_advice));
    }
    return window;
}

/// The primary one, if no screen holds the point. Null if there is no screen.
GLFWmonitor* screen_at(int x, int y) {
    int count = 0;
    GLFWmonitor** screens = glfwGetMonitors(&count);
    for (GLFWmonitor* screen : std::span(screens, count)) {
        int left = 0;
        int top = 0;
        glfwGetMonitorPos(screen, &left, &top);
        if (const GLFWvidmode* mode = glfwGetVideoMode(screen);
            mode != nullptr && x >= left && x < left + mode->width && y >= top &&
            y < top + mode->height) {
            return screen;
        }
    }
    return glfwGetPrimaryMonitor();
}

Window& owner_of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

} // namespace

Window::Library::Library() {
    if (glfwInit() == GLFW_FALSE) {
        throw Error("cannot reach a display (" + last_failure() +
                    "); `orrery run SCENE --screenshot FILE.png` needs none");
    }
}

Window::Library::~Library() {
    // This unloads the driver, and then a sanitizer would take the driver's memory for lost.
    if (__lsan_do_leak_check != nullptr) {
        __lsan_do_leak_check();
    }
    glfwTerminate();
}

Window::Window(orr_size size, const std::string& title, bool wait_for_screen)
    : window_(open_window(size, title), glfwDestroyWindow), title_(title),
      waits_for_screen_(wait_for_screen) {
    make_current();
    glfwSwapInterval(wait_for_screen ? 1 : 0);
    listen();

    table_.make_current = method<&Window::make_current>;
    table_.window_size = method<&Window::view_size>;
    table_.window_offset = method<&Window::view_offset>;
    table_.find_function = [](const orr_gl*, orr_str name) {
        return glfwGetProcAddress(std::string(view(name)).c_str());
    };
}

Window::~Window() = default;

void Window::listen() {
    GLFWwindow* window = window_.get();
    glfwSetWindowUserPointer(window, this);
    glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int, int action, int modifiers) {
        owner_of(from).events_.emplace_back(
            KeyEvent{key, action != GLFW_RELEASE, action == GLFW_REPEAT,
                     (modifiers & GLFW_MOD_ALT) != 0, (modifiers & GLFW_MOD_CONTROL) != 0});
    });
    glfwSetCharCallback(window, [](GLFWwindow* from, unsigned character) {
        owner_of(from).events_.emplace_back(TextTyped{character});
    });
    glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** files) {
        for (const char* file : std::span(files, count)) {
            owner_of(from).events_.emplace_back(FileDropped{file});
        }
    });
    glfwSetWindowFocusCallback(window, [](GLFWwindow* from, int has_focus) {
        if (has_focus == GLFW_FALSE) {
            owner_of(from).events_.emplace_back(FocusLost{});
        }
    });
    listen_to_pointer();
}

void Window::listen_to_pointer() {
    GLFWwindow* window = window_.get();
    glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int) {
        owner_of(from).events_.emplace_back(ButtonEvent{button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double, double notches) {
        owner_of(from).events_.emplace_back(WheelTurn{static_cast<float>(notches)});
    });
    glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
        Window& self = owner_of(from);
        const PointerMove now{static_cast<float>(x), static_cast<float>(y)};
        self.events_.emplace_back(PointerAt{now.x, now.y, true});
        if (const auto before = std::exchange(self.pointer_, now)) {
            self.events_.emplace_back(PointerMove{now.x - before->x, now.y - before->y});
        }
    });

    // A pointer that leaves at one edge and comes back at another has not crossed the window.
    glfwSetCursorEnterCallback(window, [](GLFWwindow* from, int is_inside) {
        double x = 0;
        double y = 0;
        glfwGetCursorPos(from, &x, &y);
        owner_of(from).pointer_.reset();
        owner_of(from).events_.emplace_back(
            PointerAt{static_cast<float>(x), static_cast<float>(y), is_inside == GLFW_TRUE});
    });
}

std::vector<WindowEvent> Window::poll_events() {
    glfwPollEvents();
    return std::exchange(events_, {});
}

orr_size Window::size() const {
    int width = 0;
    int height = 0;
    if (glfwGetWindowAttrib(window_.get(), GLFW_ICONIFIED) == GLFW_FALSE) {
        glfwGetFramebufferSize(window_.get(), &width, &height);
    }
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

orr_offset Window::view_offset() const {
    if (!view_) {
        return {};
    }
    const std::int64_t bottom = std::int64_t{size().height} - view_->y - view_->size.height;
    return {static_cast<std::int32_t>(view_->x), static_cast<std::int32_t>(bottom)};
}

float Window::height_on_screen() const {
    int height = 0;
    glfwGetWindowSize(window_.get(), nullptr, &height);
    return static_cast<float>(std::max(height, 1));
}

bool Window::focused() const {
    return glfwGetWindowAttrib(window_.get(), GLFW_FOCUSED) == GLFW_TRUE;
}

float Window::pixels_per_unit() const {
    const std::uint32_t pixels = size().height;
    return pixels != 0 ? static_cast<float>(pixels) / height_on_screen() : 1;
}

float Window::content_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_.get(), nullptr, &scale);
    return std::clamp(scale, 1.0F, 4.0F);
}

bool Window::take_close_request() {
    const bool is_asked = glfwWindowShouldClose(window_.get()) == GLFW_TRUE;
    glfwSetWindowShouldClose(window_.get(), GLFW_FALSE);
    return is_asked;
}

void Window::set_pointer(int shape) {
    if (std::exchange(pointer_shape_, shape) != shape) {
        GLFWcursor*& pointer = pointers_[shape];
        pointer = pointer != nullptr ? pointer : glfwCreateStandardCursor(shape);
        glfwSetCursor(window_.get(), pointer);
    }
}

void Window::ready_for_overlay() {
    make_current();
    reinterpret_cast<PFNGLBINDFRAMEBUFFERPROC>(glfwGetProcAddress("glBindFramebuffer"))(
        GL_FRAMEBUFFER, 0);
    reinterpret_cast<PFNGLDISABLEPROC>(glfwGetProcAddress("glDisable"))(GL_FRAMEBUFFER_SRGB);
}

void Window::set_full_screen(bool full) {
    if (full == is_full_screen()) {
        return;
    }
    GLFWwindow* window = window_.get();
    auto& [x, y, width, height] = windowed_;
    if (full) {
        glfwGetWindowPos(window, &x, &y);
        glfwGetWindowSize(window, &width, &height);
        GLFWmonitor* screen = screen_at(x + width / 2, y + height / 2);
        if (const GLFWvidmode* mode = screen != nullptr ? glfwGetVideoMode(screen) : nullptr) {
            glfwSetWindowMonitor(window, screen, 0, 0, mode->width, mode->height,
                                 mode->refreshRate);
        }
    } else {
        glfwSetWindowMonitor(window, nullptr, x, y, width, height, GLFW_DONT_CARE);
    }

    // Some drivers forget the interval here, and the pointer has not moved although its place has.
    make_current();
    glfwSwapInterval(waits_for_screen_ ? 1 : 0);
    pointer_.reset();
}

bool Window::is_full_screen() const {
    return glfwGetWindowMonitor(window_.get()) != nullptr;
}

void Window::set_title(const std::string& title) {
    if (title != title_) {
        title_ = title;
        glfwSetWindowTitle(window_.get(), title.c_str());
    }
}

void Window::show_frame() {
    glfwSwapBuffers(window_.get());
}

void Window::make_current() {
    if (glfwGetCurrentContext() != window_.get()) {
        glfwMakeContextCurrent(window_.get());
    }
}

} // namespace orrery::studio
