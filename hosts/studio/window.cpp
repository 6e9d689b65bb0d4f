#include "window.hpp"

#include "graphics/offscreen_context.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

namespace orrery::studio {
namespace {

std::string last_failure() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no cause was given";
}

GLFWwindow* open_window(orr_size size) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "orrery-studio");

    GLFWwindow* window = glfwCreateWindow(
        static_cast<int>(size.width), static_cast<int>(size.height), "Orrery", nullptr, nullptr);
    if (window == nullptr) {
        throw Error("cannot open a window (" + last_failure() + "); " + std::string(opengl_advice));
    }
    return window;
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
    glfwTerminate();
}

Window::Window(orr_size size, bool wait_for_screen)
    : window_(open_window(size), glfwDestroyWindow) {
    make_current();
    glfwSwapInterval(wait_for_screen ? 1 : 0);
    listen();

    table_.make_current = method<&Window::make_current>;
    table_.window_size = method<&Window::size>;
    table_.find_function = [](const orr_gl*, orr_str name) {
        return glfwGetProcAddress(std::string(view(name)).c_str());
    };
}

Window::~Window() = default;

void Window::listen() {
    GLFWwindow* window = window_.get();
    glfwSetWindowUserPointer(window, this);
    glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int, int action, int) {
        owner_of(from).events_.emplace_back(
            KeyEvent{key, action != GLFW_RELEASE, action == GLFW_REPEAT});
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int) {
        owner_of(from).events_.emplace_back(ButtonEvent{button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double, double notches) {
        owner_of(from).events_.emplace_back(WheelTurn{static_cast<float>(notches)});
    });
    glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
        Window& self = owner_of(from);
        const PointerMove now{static_cast<float>(x), static_cast<float>(y)};
        if (const auto before = std::exchange(self.pointer_, now)) {
            self.events_.emplace_back(PointerMove{now.x - before->x, now.y - before->y});
        }
    });

    // A pointer that leaves at one edge and comes back at another has not crossed the window.
    glfwSetCursorEnterCallback(window,
                               [](GLFWwindow* from, int) { owner_of(from).pointer_.reset(); });
    glfwSetWindowFocusCallback(window, [](GLFWwindow* from, int has_focus) {
        if (has_focus == GLFW_FALSE) {
            owner_of(from).events_.emplace_back(FocusLost{});
        }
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

float Window::height_on_screen() const {
    int height = 0;
    glfwGetWindowSize(window_.get(), nullptr, &height);
    return static_cast<float>(std::max(height, 1));
}

bool Window::focused() const {
    return glfwGetWindowAttrib(window_.get(), GLFW_FOCUSED) == GLFW_TRUE;
}

bool Window::close_requested() const {
    return glfwWindowShouldClose(window_.get()) == GLFW_TRUE;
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
