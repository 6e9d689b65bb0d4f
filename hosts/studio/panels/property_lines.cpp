// What the property grid has around its controls: headers, labels, menus and refusals.
#include "property_grid.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace orrery::studio {
namespace {

std::string range_of(const orr_field& field) {
    std::string range;
    if ((field.range & (ORR_RANGE_MIN | ORR_RANGE_ABOVE_MIN)) != 0) {
        range += fmt::format(", {} {}", (field.range & ORR_RANGE_ABOVE_MIN) != 0 ? "above" : "from",
                             field.min);
    }
    if ((field.range & ORR_RANGE_MAX) != 0) {
        range += fmt::format("{} up to {}", range.empty() ? "," : "", field.max);
    }
    return range;
}

} // namespace

bool PropertyGrid::draw_header() {
    const std::string name(subject_.table.name());
    const bool can_go = subject_.entity && !subject_.is_read_only;
    ImGui::Spacing();
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const float side = ImGui::GetFrameHeight();
    const ImVec2 high{low.x + std::max(ImGui::GetContentRegionAvail().x, 2 * side), low.y + side};
    bool& is_open = opened_.try_emplace(name, true).first->second;

    if (ImGui::InvisibleButton(name.c_str(), {high.x - low.x - (can_go ? side : 0), side})) {
        is_open = !is_open;
    }
    ui::landmark(name);
    ImGui::RenderFrame(
        low, high,
        ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_Header : ImGuiCol_TableHeaderBg),
        false, ImGui::GetStyle().FrameRounding);
    ui::draw_icon(is_open ? ui::Icon::opened : ui::Icon::folded,
                  {low.x + side / 2, low.y + side / 2}, ui::dim);
    std::string title = ui::spaced(name);
    title.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(title.front())));
    ui::draw_text({{low.x + side, low.y}, {high.x - side, high.y}},
                  ImGui::GetColorU32(ImGuiCol_Text), title);
    if (can_go) {
        ImGui::SameLine(0, 0);
        if (ui::icon_button(ui::Icon::cross, "Remove " + name)) {
            edits_.set(name, name, {});
        }
        ui::tooltip("Remove this component.");
    }
    draw_refusal(name);
    return is_open;
}

bool PropertyGrid::draw_group(const Line& line, const std::string& summary, bool opens_first,
                              const std::function<void()>& offer) {
    const bool is_open = opened_.try_emplace(line.path(), opens_first).first->second;
    begin_line(line, is_open);
    const bool offers = offer && !subject_.is_read_only && !line.is_unreachable;
    const float side = ImGui::GetFrameHeight();
    ImGui::Dummy({std::max(1.0F, room_ - (offers ? side : 0)), side});
    ui::draw_text({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, ui::dim, summary);
    if (offers) {
        ImGui::SameLine(0, 0);
        offer();
    }
    end_line(line);
    return is_open;
}

void PropertyGrid::begin_line(const Line& line, std::optional<bool> is_open) {
    ImGui::PushID(line.path().c_str());
    line_start_ = ImGui::GetCursorScreenPos();
    draw_label(line, is_open);
    ImGui::SameLine(0, 0);
    const bool can_go = line.removal && !subject_.is_read_only;
    room_ = std::max(ImGui::GetContentRegionAvail().x - (can_go ? ImGui::GetFrameHeight() : 0),
                     ui::em(2));
    ImGui::BeginDisabled(!is_open && (subject_.is_read_only || line.is_unreachable));
}

void PropertyGrid::draw_label(const Line& line, std::optional<bool> is_open) {
    const float whole = std::max(ImGui::GetContentRegionAvail().x, ui::em(2));
    const float indent = ui::em(0.2F + 0.7F * static_cast<float>(std::min(depth_, 4)));
    const float needed =
        indent + ImGui::CalcTextSize(line.name.c_str()).x + ui::em(is_open ? 1.2F : 0.3F);
    float width = std::clamp(whole * 0.37F, ui::em(4), ui::em(10));
    // A long name takes room from its control, unless that has several parts.
    if (needed > width && part_count(line.place.field) == 0) {
        width = std::clamp(needed, whole * 0.5F, whole * 0.66F);
    }
    if (ImGui::InvisibleButton("label", {std::round(width), ImGui::GetFrameHeight()}) && is_open) {
        opened_[line.path()] = !*is_open;
    }
    ui::landmark(line.path() + " label");
    ui::Area area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    area.low.x += indent;
    area.high.x -= ui::em(0.2F);
    if (is_open) {
        ui::draw_icon(*is_open ? ui::Icon::opened : ui::Icon::folded,
                      {area.low.x + ui::em(0.3F), (area.low.y + area.high.y) / 2}, ui::dim);
        area.low.x += ui::em(0.9F);
    }
    const bool is_standard = line.has_standard && identical(line.value, line.standard);
    ui::draw_text(area, is_standard ? ui::dim : ImGui::GetColorU32(ImGuiCol_Text), line.name);
    if (ImGui::IsItemHovered()) {
        const orr_field& field = line.place.field;
        ui::tooltip(line.path() + '\n' + type_name(field) + range_of(field) +
                    (line.has_standard && !is_open ? "\ndefault " + to_text(line.standard) : "") +
                    "\nRight-click for more.");
    }
}

void PropertyGrid::end_line(const Line& line) {
    ImGui::EndDisabled();
    if (line.removal && !subject_.is_read_only) {
        ImGui::SameLine(0, 0);
        if (ui::icon_button(ui::Icon::cross, "Remove " + line.path())) {
            edits_.ask(*line.removal);
        }
        ui::tooltip("Remove it.");
    }
    const ImVec2 end{ImGui::GetWindowPos().x + ImGui::GetWindowWidth(),
                     line_start_.y + ImGui::GetFrameHeight()};
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Right) && !line.is_unreachable &&
        ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup) &&
        ImGui::IsMouseHoveringRect(line_start_, end)) {
        ImGui::OpenPopup("menu");
    }
    if (ImGui::BeginPopup("menu")) {
        draw_menu(line);
        ImGui::EndPopup();
    }
    draw_refusal(line.path());
    ImGui::PopID();
}

void PropertyGrid::draw_menu(const Line& line) {
    const std::string path = FieldEdits::whole_path(*world_, subject_.entity, line.path());
    const bool has_history = !subject_.table.is_local();
    const orr_field& field = line.place.field;
    const bool has_numbers =
        !line.place.is_array() && field.type >= ORR_TYPE_BOOL && field.type <= ORR_TYPE_COLOR;
    if (ui::menu_item("Plot its history", nullptr, has_history && has_numbers)) {
        edits_.plot(path);
    }
    if (ui::menu_item("Why did this change?", nullptr, has_history)) {
        edits_.ask_why(path);
    }
    if (ui::menu_item("Copy path")) {
        ImGui::SetClipboardText(path.c_str());
    }
    ImGui::Separator();
    if (ui::menu_item("Reset to default", nullptr, line.has_standard && !subject_.is_read_only)) {
        degrees_.erase(line.path());
        // An entity's name goes with its component.
        line.path() == "name.text" ? edits_.set(line.path(), "name", {})
                                   : edits_.set(line.path(), line.path(), line.standard);
    }
}

void PropertyGrid::draw_refusal(const std::string& path) {
    if (const std::string_view reason = edits_.refusal_at(path); !reason.empty()) {
        ui::wrapped(ui::bad, reason);
        ui::landmark(reason);
        if (edits_.take_news_of_refusal()) {
            ImGui::ScrollToItem(ImGuiScrollFlags_KeepVisibleEdgeY);
        }
    }
}

} // namespace orrery::studio
