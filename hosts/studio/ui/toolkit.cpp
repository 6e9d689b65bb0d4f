#include "toolkit.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <functional>

namespace orrery::studio {
namespace {

void map_keys(ImGuiIO& io) {
    constexpr std::array<int, ImGuiKey_COUNT> keys{
        GLFW_KEY_TAB,      GLFW_KEY_LEFT,      GLFW_KEY_RIGHT, GLFW_KEY_UP,    GLFW_KEY_DOWN,
        GLFW_KEY_PAGE_UP,  GLFW_KEY_PAGE_DOWN, GLFW_KEY_HOME,  GLFW_KEY_END,   GLFW_KEY_INSERT,
        GLFW_KEY_DELETE,   GLFW_KEY_BACKSPACE, GLFW_KEY_SPACE, GLFW_KEY_ENTER, GLFW_KEY_ESCAPE,
        GLFW_KEY_KP_ENTER, GLFW_KEY_A,         GLFW_KEY_C,     GLFW_KEY_V,     GLFW_KEY_X,
        GLFW_KEY_Y,        GLFW_KEY_Z};
    std::ranges::copy(keys, io.KeyMap);
}

int pointer_for(ImGuiMouseCursor cursor) {
    switch (cursor) {
    case ImGuiMouseCursor_TextInput:
        return GLFW_IBEAM_CURSOR;
    case ImGuiMouseCursor_ResizeEW:
        return GLFW_HRESIZE_CURSOR;
    case ImGuiMouseCursor_ResizeNS:
        return GLFW_VRESIZE_CURSOR;
    default:
        return GLFW_ARROW_CURSOR;
    }
}

/// Gives ImGui the events of one frame. It sees only how things stand at a frame's start, so a
/// frame ends at each press or release, and a quick click or a slow frame loses nothing.
struct EventTaker {
    ImGuiIO& io;
    bool has_typed = false;
    bool has_moved = false;

    /// Each returns whether it took the event, and sets this if no more may follow.
    bool is_full = false;

    bool operator()(const KeyEvent& event) {
        if (event.repeated || event.key < 0 || event.key >= IM_ARRAYSIZE(io.KeysDown)) {
            return true;
        }
        // The keys that make text matter only as text, so typing need not take a frame for each.
        const bool is_text = io.WantTextInput && !io.KeyCtrl && event.key < GLFW_KEY_ESCAPE;
        if (has_typed && !is_text) {
            return false;
        }
        io.KeysDown[event.key] = event.down && !is_text;
        const auto either = [this](int one, int other) {
            return io.KeysDown[one] || io.KeysDown[other];
        };
        io.KeyCtrl = either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
        io.KeyShift = either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
        io.KeyAlt = either(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
        is_full = !is_text && event.key < GLFW_KEY_LEFT_SHIFT;
        return true;
    }
    bool operator()(const ButtonEvent& event) {
        if (has_moved || has_typed) {
            return false;
        }
        if (event.button < ImGuiMouseButton_COUNT) {
            io.MouseDown[event.button] = event.down;
        }
        return is_full = true;
    }
    bool operator()(const PointerAt& event) {
        io.MousePos = event.is_inside || std::ranges::any_of(io.MouseDown, std::identity{})
                          ? ImVec2{event.x, event.y}
                          : ImVec2{-FLT_MAX, -FLT_MAX};
        return has_moved = true;
    }
    bool operator()(const WheelTurn& event) const {
        io.MouseWheel += event.notches;
        return true;
    }
    bool operator()(const TextTyped& event) {
        io.AddInputCharacter(event.character);
        return has_typed = true;
    }
    bool operator()(const FocusLost& /*event*/) {
        io.ClearInputKeys();
        std::ranges::fill(io.MouseDown, false);
        return is_full = true;
    }
    template <class Other> bool operator()(const Other& /*event*/) const { return true; }
};

} // namespace

Toolkit::Toolkit(Window& window, Landmarks& landmarks) : window_(&window), landmarks_(&landmarks) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = this;
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.GetClipboardTextFn = [](void*) {
        const char* text = glfwGetClipboardString(nullptr);
        return text != nullptr ? text : "";
    };
    io.SetClipboardTextFn = [](void*, const char* text) { glfwSetClipboardString(nullptr, text); };
    map_keys(io);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Toolkit::~Toolkit() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

Toolkit& Toolkit::current() {
    return *static_cast<Toolkit*>(ImGui::GetIO().UserData);
}

/// Where the window's coordinates are not pixels, the font is made for pixels and shown smaller.
void Toolkit::rescale() {
    const float density = window_->pixels_per_unit();
    const float scale = window_->content_scale() * zoom_ / density;
    if (scale == scale_ && density == density_) {
        return;
    }
    scale_ = scale;
    density_ = density;
    apply_theme(scale);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    load_font(std::round(font_size * scale * density));
    ImGui::GetIO().FontGlobalScale = 1 / density;
}

void Toolkit::take_events() {
    had_input_ = !waiting_.empty();
    EventTaker taker{ImGui::GetIO()};
    while (!waiting_.empty() && !taker.is_full && std::visit(taker, waiting_.front())) {
        waiting_.pop_front();
    }
}

void Toolkit::begin_frame(float seconds) {
    window_->make_current();
    rescale();
    ImGuiIO& io = ImGui::GetIO();
    const orr_size pixels = window_->size();
    io.DisplaySize = {static_cast<float>(pixels.width) / density_,
                      static_cast<float>(pixels.height) / density_};
    io.DisplayFramebufferScale = {density_, density_};
    io.DeltaTime = std::clamp(seconds, 1e-4F, 0.1F);
    take_events();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void Toolkit::end_frame() {
    ImGui::Render();
    window_->ready_for_overlay();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    window_->set_pointer(pointer_for(ImGui::GetMouseCursor()));
    landmarks_->end_frame(had_input_);
}

} // namespace orrery::studio
