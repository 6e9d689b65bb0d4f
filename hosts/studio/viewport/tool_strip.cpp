#include "tool_strip.hpp"

#include "arrange.hpp"
#include "glyphs.hpp"

#include "editor/workbench.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace orrery::studio {
namespace {

constexpr ImU32 backdrop = IM_COL32(20, 22, 28, 225);

struct ToolFace {
    Tool tool;
    Glyph glyph;
    const char* name;
    const char* key; ///< GLFW's code for a letter is its capital.
};

constexpr std::array faces{ToolFace{Tool::move, Glyph::move, "Move", "W"},
                           ToolFace{Tool::rotate, Glyph::rotate, "Rotate", "E"},
                           ToolFace{Tool::scale, Glyph::scale, "Scale", "R"}};

bool can_arrange(const ViewFrame& frame, std::size_t fewest) {
    return frame.can_edit && frame.bench.selection().entities().size() >= fewest;
}

void drop(const ViewFrame& frame) {
    frame.bench.attempt([&] { drop_selection(frame); });
}

float button_side() {
    return std::round(ui::em(1.7F));
}

bool glyph_button(const char* name, Glyph glyph, std::string_view help, bool is_on,
                  bool is_enabled = true) {
    ImGui::BeginDisabled(!is_enabled);
    ImGui::PushID(name);
    ImGui::PushStyleColor(ImGuiCol_Button, is_on ? faded(ui::accent, 0.22F) : 0);
    const bool pressed = ImGui::Button("", {button_side(), button_side()});
    ImGui::PopStyleColor();
    ImGui::PopID();
    const ImVec2 corner = ImGui::GetItemRectMin();
    draw_glyph(glyph, Spot{corner.x, corner.y} + Spot{0.5F, 0.5F} * button_side(), ui::em(0.52F),
               is_on ? ui::accent : ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::EndDisabled();
    ui::landmark(name);
    ui::tooltip(help);
    ImGui::SameLine();
    return pressed;
}

bool word_button(const char* name, const std::string& words, std::string_view help, float width) {
    ImGui::PushID(name);
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    const bool pressed = ImGui::Button((words + "###button").c_str(), {width, button_side()});
    ImGui::PopStyleColor();
    ImGui::PopID();
    ui::landmark(name);
    ui::tooltip(help);
    ImGui::SameLine();
    return pressed;
}

void draw_divider() {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float x = std::round(at.x + ui::em(0.15F));
    ImGui::GetWindowDrawList()->AddLine({x, at.y + ui::em(0.3F)},
                                        {x, at.y + button_side() - ui::em(0.3F)},
                                        ImGui::GetColorU32(ImGuiCol_ButtonHovered));
    ImGui::Dummy({ui::em(0.35F), 0});
    ImGui::SameLine();
}

void draw_step(const char* name, double& step, double least, double most) {
    ImGui::SetNextItemWidth(ui::em(6));
    double typed = step;
    if (ImGui::InputDouble(name, &typed, 0, 0, "%g", ImGuiInputTextFlags_AutoSelectAll) &&
        std::isfinite(typed)) {
        step = std::clamp(typed, least, most);
    }
    ui::landmark(name);
    ui::tooltip(fmt::format("From {:g} to {:g}.", least, most));
}

void draw_steps(Steps& steps) {
    draw_step("Metres", steps.metres, 0.001, 1000);
    draw_step("Degrees", steps.degrees, 0.1, 180);
    double percent = steps.factor * 100;
    draw_step("Per cent", percent, 1, 100);
    steps.factor = percent / 100;
}

std::string step_in_words(const ToolChoice& choice) {
    if (choice.tool == Tool::move) {
        return fmt::format("{:g} m", choice.steps.metres);
    }
    return choice.tool == Tool::rotate ? fmt::format("{:g}°", choice.steps.degrees)
                                       : fmt::format("{:g}%", choice.steps.factor * 100);
}

void draw_alignments(const ViewFrame& frame) {
    constexpr std::array sides{"Min", "Middle", "Max"};
    for (int axis = 0; axis < 3; ++axis) {
        const std::string name(1, static_cast<char>('X' + axis));
        ImGui::PushID(axis);
        ImGui::AlignTextToFramePadding();
        ui::text(ui::dim, name);
        for (std::size_t side = 0; side < sides.size(); ++side) {
            ImGui::SameLine(side == 0 ? ui::em(2) : 0);
            if (ImGui::Button(sides[side], {ui::em(4.2F), 0})) {
                frame.bench.attempt(
                    [&] { align_selection(frame, axis, static_cast<double>(side) / 2); });
                ImGui::CloseCurrentPopup();
            }
            ui::landmark(fmt::format("{} {}", sides[side], name));
        }
        ImGui::PopID();
    }
}

/// Returns the pop-up to open, if any.
const char* draw_buttons(const ViewFrame& frame, ToolChoice& choice) {
    const char* pop_up = nullptr;
    for (const auto& [tool, glyph, name, key] : faces) {
        if (glyph_button(name, glyph, fmt::format("{} ({}, while paused)", name, key),
                         choice.tool == tool)) {
            choice.tool = tool;
        }
    }
    ImGui::BeginDisabled(choice.tool == Tool::scale);
    if (word_button(
            "Axes", choice.uses_own_axes || choice.tool == Tool::scale ? "Local" : "World",
            "The world's axes, or the entity's own (X, while paused). Scaling always uses its own.",
            ui::em(3.6F))) {
        choice.uses_own_axes = !choice.uses_own_axes;
    }
    ImGui::EndDisabled();
    draw_divider();
    if (glyph_button("Snap", Glyph::snap, "Snap to steps. Holding Ctrl does the opposite.",
                     choice.snaps)) {
        choice.snaps = !choice.snaps;
    }
    if (word_button("Steps", step_in_words(choice), "The steps to snap to", ui::em(4))) {
        pop_up = "steps";
    }
    draw_divider();
    if (glyph_button("Align tool", Glyph::align, "Align two or more entities", false,
                     can_arrange(frame, 2))) {
        pop_up = "align";
    }
    if (glyph_button("Drop tool", Glyph::drop, "Drop to floor (End)", false,
                     can_arrange(frame, 1))) {
        drop(frame);
    }
    return pop_up;
}

void draw_pop_ups(const ViewFrame& frame, ToolChoice& choice, ui::Area strip) {
    const auto begin = [&](const char* name) {
        ImGui::SetNextWindowPos({strip.high.x, strip.high.y + ui::em(0.2F)}, ImGuiCond_Always,
                                {1, 0});
        return ImGui::BeginPopup(name);
    };
    if (begin("steps")) {
        ui::text(ui::dim, "Snap to steps of");
        draw_steps(choice.steps);
        ImGui::EndPopup();
    }
    if (begin("align")) {
        ui::text(ui::dim, "Line up the selection");
        draw_alignments(frame);
        ImGui::EndPopup();
    }
}

struct Destination {
    const char* words;
    const char* help;
    ImU32 color;
};

Destination destination_of(const ViewFrame& frame) {
    const Editing& editing = frame.bench.editing();
    const Entity primary = frame.bench.selection().primary();
    if (!frame.can_edit) {
        return {"No edits now",
                "Nothing can be edited in a match, or while a tick is half made or has failed.",
                ui::dim};
    }
    if (editing.edits_scene() && (!frame.world.alive(primary) || editing.is_in_scene(primary))) {
        return {
            "Editing the starting scene",
            "Edits go into the scene, which every run starts from. Saving the scene keeps them.",
            ui::good};
    }
    return {
        "Editing this run",
        editing.edits_scene()
            ? "The scene's file does not hold this entity, so edits of it belong to this run alone."
            : "Edits are commands in this run's history, and a reset drops them. To change the "
              "scene, reset to tick 0 and stay paused.",
        ui::info};
}

/// At the right of the strip's line if there is room, and else below the strip.
void draw_destination(const ViewFrame& frame, ui::Area strip) {
    const auto [words, help, color] = destination_of(frame);
    const float margin = strip.low.x - frame.sight.corner.x;
    const ImVec2 size{ImGui::CalcTextSize(words).x + ui::em(2.3F), ui::em(1.6F)};
    ImVec2 low{frame.sight.corner.x + frame.sight.size.x - margin - size.x,
               (strip.low.y + strip.high.y - size.y) / 2};
    if (low.x < strip.high.x + margin) {
        low = {strip.low.x, strip.high.y + ui::em(0.3F)};
    }
    const ImVec2 high{low.x + size.x, low.y + size.y};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(low, high, backdrop, size.y / 2);
    list.AddCircleFilled({low.x + ui::em(0.85F), low.y + size.y / 2}, ui::em(0.27F), color);
    list.AddText({low.x + ui::em(1.5F), low.y + ui::em(0.3F)}, color, words);
    ui::landmark(words, {low, high});
    if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(low, high)) {
        ui::tooltip(help);
    }
}

} // namespace

void draw_tool_strip(const ViewFrame& frame, ToolChoice& choice) {
    const float gap = std::round(ui::em(0.13F));
    const float inset = std::round(ui::em(0.2F));
    const Spot corner = frame.sight.corner + Spot{1, 1} * std::round(ui::em(0.55F));
    const Spot size{6 * button_side() + ui::em(8.3F) + 9 * gap + 2 * inset,
                    button_side() + 2 * inset};
    const ui::Area strip{to_ui(corner), to_ui(corner + size)};
    draw_destination(frame, strip);

    ImGui::GetWindowDrawList()->AddRectFilled(strip.low, strip.high, backdrop, ui::em(0.4F));
    ImGui::SetCursorScreenPos(strip.low);
    ImGui::BeginChild("tools", to_ui(size), false,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::SetCursorPos({inset, inset});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
    const char* pop_up = draw_buttons(frame, choice);
    ImGui::PopStyleVar();
    if (pop_up != nullptr) {
        ImGui::OpenPopup(pop_up);
    }
    draw_pop_ups(frame, choice, strip);
    ImGui::EndChild();
}

void add_tools_to_menu(const ViewFrame& frame, ToolChoice& choice) {
    ImGui::Separator();
    for (const auto& [tool, glyph, name, key] : faces) {
        if (ui::menu_item(fmt::format("{} handles", name), key, true, choice.tool == tool)) {
            choice.tool = tool;
        }
    }
    if (ui::menu_item("Local axes", "X", true, choice.uses_own_axes)) {
        choice.uses_own_axes = !choice.uses_own_axes;
    }
    if (ui::menu_item("Snap to steps", nullptr, true, choice.snaps)) {
        choice.snaps = !choice.snaps;
    }
    ImGui::Separator();
    const bool is_aligning = ImGui::BeginMenu("Align", can_arrange(frame, 2));
    if (is_aligning) {
        draw_alignments(frame);
        ImGui::EndMenu();
    } else {
        ui::landmark("Align");
    }
    if (ui::menu_item("Drop to floor", "End", can_arrange(frame, 1))) {
        drop(frame);
    }
}

void take_tool_keys(const ViewFrame& frame, ToolChoice& choice) {
    for (const ToolFace& face : faces) {
        choice.tool = frame.paused && ui::shortcut(*face.key) ? face.tool : choice.tool;
    }
    if (frame.paused && ui::shortcut(GLFW_KEY_X)) {
        choice.uses_own_axes = !choice.uses_own_axes;
    }
    if (ui::shortcut(GLFW_KEY_END) && can_arrange(frame, 1)) {
        drop(frame);
    }
}

} // namespace orrery::studio
