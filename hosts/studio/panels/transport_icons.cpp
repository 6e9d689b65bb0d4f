#include "transport_icons.hpp"

#include "ui/widgets.hpp"

#include <cmath>

namespace orrery::studio {
namespace {

/// Its lengths are in lines of text from the middle, in the direction that the icon faces.
struct TransportPen {
    ImVec2 middle;
    float facing;
    ImU32 color;

    [[nodiscard]] ImVec2 at(float x, float y) const {
        return {middle.x + std::round(ui::em(x)) * facing, middle.y + std::round(ui::em(y))};
    }

    /// Its corners go clockwise, or its edges would not be smoothed.
    void arrow(float from, float to, float half) const {
        ImGui::GetWindowDrawList()->AddTriangleFilled(at(from, -half * facing), at(to, 0),
                                                      at(from, half * facing), color);
    }

    void bar(float from, float to, float half) const {
        ImGui::GetWindowDrawList()->AddRectFilled(at(from, -half), at(to, half), color);
    }
};

void draw_icon(Transport icon, ImVec2 middle, ImU32 color) {
    const bool faces_back = icon == Transport::to_start || icon == Transport::back;
    const TransportPen pen{middle, faces_back ? -1.0F : 1.0F, color};
    switch (icon) {
    case Transport::play:
        pen.arrow(-0.27F, 0.42F, 0.4F);
        break;
    case Transport::pause:
        pen.bar(-0.33F, -0.07F, 0.35F);
        pen.bar(0.07F, 0.33F, 0.35F);
        break;
    case Transport::back:
    case Transport::step:
        pen.bar(-0.33F, -0.2F, 0.33F);
        pen.arrow(-0.07F, 0.4F, 0.33F);
        break;
    case Transport::to_start:
    case Transport::to_end:
        pen.arrow(-0.47F, -0.07F, 0.33F);
        pen.arrow(-0.07F, 0.33F, 0.33F);
        pen.bar(0.33F, 0.47F, 0.33F);
        break;
    }
}

} // namespace

bool transport_button(Transport icon, const char* name, std::string_view tip,
                      std::string_view obstacle) {
    const bool is_main = icon == Transport::play || icon == Transport::pause;
    ImGui::PushID(name);
    ImGui::BeginDisabled(!obstacle.empty());
    const bool is_pressed = ImGui::Button("", {ui::em(is_main ? 2.8F : 2), 0});
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    draw_icon(icon, {std::round((low.x + high.x) / 2), std::round((low.y + high.y) / 2)},
              is_main ? ImGui::GetColorU32(ui::accent) : ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::EndDisabled();
    ImGui::PopID();
    ui::landmark(name);
    ui::tooltip(obstacle.empty() ? tip : obstacle);
    return is_pressed;
}

} // namespace orrery::studio
