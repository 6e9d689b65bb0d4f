#include "key_list.hpp"

#include "ui/widgets.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace orrery::studio {
namespace {

/// With no deed, it is a heading.
struct Key {
    std::string_view keys;
    std::string_view deed;
};

constexpr auto keys = std::to_array<Key>({
    {"Time", ""},
    {"P", "Start or pause"},
    {"Period or N", "Step once"},
    {"Comma", "Step back"},
    {"Wheel on the ruler", "Zoom in time"},
    {"Files", ""},
    {"Ctrl+N", "New scene"},
    {"Ctrl+O", "Open"},
    {"Ctrl+S", "Save the starting scene"},
    {"Ctrl+Shift+S", "Save it under another name"},
    {"Ctrl+Q", "Quit"},
    {"Window", ""},
    {"Ctrl+B", "Hide or show the panels"},
    {"Alt+Enter", "Full screen"},
    {"F1 to F12", "Debug lines"},
    {"View", ""},
    {"Left drag", "Orbit"},
    {"Middle drag", "Pan"},
    {"Wheel", "Zoom"},
    {"Right button, held", "Fly, with W, A, S, D, Q and E"},
    {"F", "Frame the selection"},
    {"Home", "The scene's own view"},
    {"Editing", ""},
    {"Click, Ctrl+click", "Select, select more"},
    {"Shift+drag", "Select in a box"},
    {"Ctrl+A, Escape", "Select all, select nothing"},
    {"W, E, R", "Move, rotate, scale"},
    {"X", "World axes, or its own"},
    {"End", "Drop to floor"},
    {"Ctrl+D, Delete", "Duplicate, delete"},
    {"Ctrl+Z, Ctrl+Y", "Undo, redo"},
});

void draw_column(std::span<const Key> column) {
    for (const auto& [key, deed] : column) {
        const float start = ImGui::GetCursorPosX();
        if (deed.empty()) {
            ImGui::Spacing();
            ui::text(ui::dim, key);
            continue;
        }
        ui::text(ui::accent, key);
        ImGui::SameLine();
        ImGui::SetCursorPosX(start + ui::em(9.5F));
        ui::text(deed);
    }
}

} // namespace

void draw_key_list() {
    const auto* const middle = std::ranges::find(keys, "View", &Key::keys);
    ImGui::BeginGroup();
    draw_column({keys.begin(), middle});
    ImGui::EndGroup();
    ImGui::SameLine(0, ui::em(2));
    ImGui::BeginGroup();
    draw_column({middle, keys.end()});
    ImGui::EndGroup();
    ImGui::Separator();
    ui::text(ui::dim, "F, W, E, R and X work while paused, as letters belong to a running game.");
}

} // namespace orrery::studio
