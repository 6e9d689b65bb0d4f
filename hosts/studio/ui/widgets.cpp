#include "widgets.hpp"

#include "toolkit.hpp"

#include <cmath>

namespace orrery::studio::ui {

void text(std::string_view text) {
    ImGui::TextUnformatted(text.empty() ? "" : text.data(),
                           text.empty() ? nullptr : text.data() + text.size());
}

void text(ImU32 color, std::string_view text) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ui::text(text);
    ImGui::PopStyleColor();
}

void wrapped(std::string_view text) {
    wrapped(ImGui::GetColorU32(ImGuiCol_Text), text);
}

void wrapped(ImU32 color, std::string_view text) {
    ImGui::PushTextWrapPos(0);
    ui::text(color, text);
    ImGui::PopTextWrapPos();
}

void heading(std::string_view text) {
    ImGui::Spacing();
    ui::text(dim, text);
    const ImVec2 end = ImGui::GetItemRectMax();
    const float middle = end.y - ImGui::GetItemRectSize().y / 2;
    const float right_edge = ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
    ImGui::GetWindowDrawList()->AddLine({end.x + em(0.5F), middle}, {right_edge, middle},
                                        ImGui::GetColorU32(ImGuiCol_Separator));
}

bool dim_fold(const char* label) {
    ImGui::PushStyleColor(ImGuiCol_Text, dim);
    const bool is_open = ImGui::TreeNodeEx(label, ImGuiTreeNodeFlags_NoTreePushOnOpen);
    ImGui::PopStyleColor();
    landmark(label);
    return is_open;
}

void tooltip(std::string_view text) {
    // Once it has been clicked, the tip would only hide what came of that.
    const ImVec2 click = ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left];
    const ImVec2 pointer = ImGui::GetMousePos();
    const bool was_clicked = std::abs(pointer.x - click.x) + std::abs(pointer.y - click.y) < em();
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive() &&
        !was_clicked) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(em(24));
        ui::text(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool menu_item(std::string_view label, const char* keys, bool enabled, bool checked) {
    // A space of no width keeps two signs apart.
    std::string shown(label);
    for (std::size_t at = shown.find("##"); at != std::string::npos; at = shown.find("##", at)) {
        shown.insert(at + 1, "\u200B");
    }
    const bool chosen = ImGui::MenuItem(shown.c_str(), keys, checked, enabled);
    landmark(label);
    return chosen;
}

bool main_button(const char* label, ImVec2 size) {
    ImGui::PushStyleColor(ImGuiCol_Button, accent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(255, 196, 104, 255));
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, IM_COL32(226, 148, 36, 255));
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(24, 20, 12, 255));
    const bool pressed = ImGui::Button(label, size);
    ImGui::PopStyleColor(4);
    landmark(label);
    return pressed;
}

bool shortcut(int key, ImGuiKeyModFlags modifiers, bool repeats) {
    const ImGuiIO& io = ImGui::GetIO();
    return !io.WantTextInput && io.KeyMods == modifiers && ImGui::IsKeyPressed(key, repeats) &&
           !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

void landmark(std::string_view name) {
    if (ImGui::IsItemVisible()) {
        landmark(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
    }
}

void landmark(std::string_view name, Area area) {
    Toolkit::current().landmarks().add(name, area);
}

std::optional<Area> find_landmark(std::string_view name) {
    return Toolkit::current().landmarks().find(name);
}

} // namespace orrery::studio::ui
