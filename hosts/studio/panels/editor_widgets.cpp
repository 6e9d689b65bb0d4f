#include "editor_widgets.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>

namespace orrery::studio::ui {
namespace {

/// Draws in a square that reaches from -1 to 1, with Y down.
class Pen {
public:
    Pen(ImVec2 middle, ImU32 color) : middle_(middle), color_(ImGui::GetColorU32(color)) {}

    void line(std::initializer_list<ImVec2> points, bool is_closed = false) const {
        trace(points);
        stroke(is_closed);
    }

    void fill(std::initializer_list<ImVec2> points) const {
        trace(points);
        list_->PathFillConvex(color_);
    }

    /// The angles are in turns, clockwise from the right.
    void arc(ImVec2 centre, float radius, float from = 0, float to = 1) const {
        list_->PathArcTo(at(centre), radius * size_, from * 2 * IM_PI, to * 2 * IM_PI, 16);
        stroke(false);
    }

    void dot(ImVec2 centre, float radius) const {
        list_->AddCircleFilled(at(centre), radius * size_, color_, 12);
    }

private:
    [[nodiscard]] ImVec2 at(ImVec2 point) const {
        return {middle_.x + point.x * size_, middle_.y + point.y * size_};
    }
    void trace(std::initializer_list<ImVec2> points) const {
        for (const ImVec2 point : points) {
            list_->PathLineTo(at(point));
        }
    }
    void stroke(bool is_closed) const {
        list_->PathStroke(color_, is_closed ? ImDrawFlags_Closed : 0, em(0.085F));
    }

    ImDrawList* list_ = ImGui::GetWindowDrawList();
    ImVec2 middle_;
    ImU32 color_;
    float size_ = em(0.38F);
};

void draw_solid(const Pen& pen, Icon icon) {
    if (icon == Icon::box) {
        pen.line({{-0.8F, -0.8F}, {0.8F, -0.8F}, {0.8F, 0.8F}, {-0.8F, 0.8F}}, true);
    } else if (icon == Icon::sphere) {
        pen.arc({0, 0}, 0.9F);
    } else if (icon == Icon::capsule) {
        pen.arc({0, -0.45F}, 0.55F, 0.5F, 1);
        pen.arc({0, 0.45F}, 0.55F, 0, 0.5F);
        pen.line({{-0.55F, -0.45F}, {-0.55F, 0.45F}});
        pen.line({{0.55F, -0.45F}, {0.55F, 0.45F}});
    } else if (icon == Icon::hills) {
        pen.line({{-1, 0.7F}, {-0.35F, -0.7F}, {0.15F, 0.2F}, {0.5F, -0.2F}, {1, 0.7F}}, true);
    } else if (icon == Icon::model) {
        pen.line({{0, -1}, {0.9F, -0.5F}, {0.9F, 0.5F}, {0, 1}, {-0.9F, 0.5F}, {-0.9F, -0.5F}},
                 true);
        pen.line({{-0.9F, -0.5F}, {0, 0}, {0.9F, -0.5F}});
        pen.line({{0, 0}, {0, 1}});
    } else if (icon == Icon::point) {
        pen.dot({0, 0}, 0.35F);
    }
}

void draw_device(const Pen& pen, Icon icon) {
    if (icon == Icon::light) {
        pen.dot({0, 0}, 0.45F);
        for (const ImVec2 way : {ImVec2{1, 0}, {0, 1}, {0.7F, 0.7F}, {0.7F, -0.7F}}) {
            pen.line({{0.7F * way.x, 0.7F * way.y}, {1.1F * way.x, 1.1F * way.y}});
            pen.line({{-0.7F * way.x, -0.7F * way.y}, {-1.1F * way.x, -1.1F * way.y}});
        }
    } else if (icon == Icon::camera) {
        pen.line({{-1, -0.6F}, {0.35F, -0.6F}, {0.35F, 0.6F}, {-1, 0.6F}}, true);
        pen.fill({{0.3F, 0}, {1.1F, -0.6F}, {1.1F, 0.6F}});
    } else if (icon == Icon::sound) {
        pen.fill({{-1, -0.3F}, {0, -0.9F}, {0, 0.9F}, {-1, 0.3F}});
        pen.arc({0, 0}, 0.8F, -0.14F, 0.14F);
    } else if (icon == Icon::particles) {
        pen.dot({-0.1F, 0.6F}, 0.4F);
        pen.dot({-0.65F, -0.3F}, 0.3F);
        pen.dot({0.65F, -0.1F}, 0.3F);
        pen.dot({0.1F, -0.8F}, 0.22F);
    } else if (icon == Icon::picture) {
        pen.line({{-1, -0.75F}, {1, -0.75F}, {1, 0.75F}, {-1, 0.75F}}, true);
        pen.fill({{-0.6F, 0.45F}, {0, -0.3F}, {0.6F, 0.45F}});
    }
}

void draw_mark(const Pen& pen, Icon icon) {
    if (icon == Icon::prefab) {
        pen.fill({{0, -0.75F}, {0.75F, 0}, {0, 0.75F}, {-0.75F, 0}});
    } else if (icon == Icon::ring) {
        pen.arc({0, 0}, 0.45F);
    } else if (icon == Icon::eye) {
        pen.arc({0, -0.7F}, 1.4F, 0.085F, 0.415F);
        pen.arc({0, 0.7F}, 1.4F, 0.585F, 0.915F);
        pen.dot({0, 0}, 0.38F);
    } else if (icon == Icon::closed_eye) {
        pen.arc({0, -1}, 1.4F, 0.085F, 0.415F);
        for (const float x : {-0.7F, 0.0F, 0.7F}) {
            pen.line({{x, 0.3F}, {1.3F * x, 0.8F}});
        }
    } else if (icon == Icon::lock || icon == Icon::open_lock) {
        pen.fill({{-0.8F, -0.15F}, {0.8F, -0.15F}, {0.8F, 1}, {-0.8F, 1}});
        pen.arc({icon == Icon::lock ? 0 : 0.85F, -0.45F}, 0.5F, 0.42F, 1.08F);
    }
}

void draw_sign(const Pen& pen, Icon icon) {
    if (icon == Icon::opened) {
        pen.line({{-0.6F, -0.3F}, {0, 0.35F}, {0.6F, -0.3F}});
    } else if (icon == Icon::folded) {
        pen.line({{-0.3F, -0.6F}, {0.35F, 0}, {-0.3F, 0.6F}});
    } else if (icon == Icon::plus) {
        pen.line({{-0.8F, 0}, {0.8F, 0}});
        pen.line({{0, -0.8F}, {0, 0.8F}});
    } else if (icon == Icon::cross) {
        pen.line({{-0.6F, -0.6F}, {0.6F, 0.6F}});
        pen.line({{0.6F, -0.6F}, {-0.6F, 0.6F}});
    } else if (icon == Icon::dots) {
        for (const float x : {-0.75F, 0.0F, 0.75F}) {
            pen.dot({x, 0}, 0.22F);
        }
    }
}

} // namespace

void draw_icon(Icon icon, ImVec2 middle, ImU32 color) {
    const Pen pen(middle, color);
    for (const auto draw : {draw_solid, draw_device, draw_mark, draw_sign}) {
        draw(pen, icon);
    }
}

bool icon_button(Icon icon, std::string_view name, ImU32 color) {
    const float side = ImGui::GetFrameHeight();
    ImGui::PushID(name.data(), name.data() + name.size());
    const bool is_pressed = ImGui::InvisibleButton("icon", {side, side});
    ImGui::PopID();
    landmark(name);
    const ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    if (ImGui::IsItemHovered()) {
        ImGui::RenderFrame(area.Min, area.Max, ImGui::GetColorU32(ImGuiCol_ButtonHovered), false,
                           ImGui::GetStyle().FrameRounding);
    }
    draw_icon(icon, area.GetCenter(), color);
    return is_pressed;
}

float draw_text(Area area, ImU32 color, std::string_view text) {
    text = text.substr(0, text.find('\n'));
    if (text.empty() || area.high.x <= area.low.x) {
        return area.low.x;
    }
    const char* begin = &text.front();
    const char* end = begin + text.size();
    const ImVec2 size = ImGui::CalcTextSize(begin, end);
    const float right_edge = area.high.x;
    ImFont* font = ImGui::GetFont();
    ImDrawList* list = ImGui::GetWindowDrawList();
    ImVec2 start{IM_FLOOR(area.low.x), IM_FLOOR((area.low.y + area.high.y - em()) / 2)};
    color = ImGui::GetColorU32(color);
    if (size.x <= right_edge - area.low.x + 1) {
        list->AddText(start, color, begin, end);
        return start.x + size.x;
    }
    const float room = std::max(1.0F, right_edge - start.x - ImGui::CalcTextSize("…").x);
    const float width = font->CalcTextSizeA(em(), room, 0, begin, end, &end).x;
    list->AddText(start, color, begin, end);
    start.x += width;
    list->AddText(start, color, "…");
    return right_edge;
}

bool begin_menu(const char* label, bool enabled) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    landmark(label, {low, {low.x + ImGui::CalcTextSize(label).x, low.y + em()}});
    return ImGui::BeginMenu(label, enabled);
}

void type_into(const char* label) {
    ImGuiContext& context = *ImGui::GetCurrentContext();
    ImGui::ClearActiveID();
    context.NavActivateInputId = ImGui::GetID(label);
    context.NavActivateFlags = ImGuiActivateFlags_PreferInput;
}

bool search_box(const char* hint, std::string& text, float width) {
    if (ImGui::IsWindowAppearing() &&
        (ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_Popup) != 0) {
        text.clear();
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint("##search", hint, &text, ImGuiInputTextFlags_AutoSelectAll);
    landmark(hint);
    return ImGui::IsItemDeactivated() && ImGui::IsKeyPressedMap(ImGuiKey_Enter);
}

bool has_word(std::string_view text, std::string_view word) {
    const auto is_alike = [](unsigned char a, unsigned char b) {
        return std::tolower(a) == std::tolower(b);
    };
    return word.empty() || !std::ranges::search(text, word, is_alike).empty();
}

std::string spaced(std::string_view name) {
    std::string words(name);
    std::ranges::replace(words, '_', ' ');
    return words;
}

} // namespace orrery::studio::ui
