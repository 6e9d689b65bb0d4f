// What the panels share of their look and their manners.
#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <string_view>

namespace orrery::studio::ui {

inline constexpr ImU32 accent = IM_COL32(255, 176, 59, 255);
inline constexpr ImU32 good = IM_COL32(98, 208, 138, 255);
inline constexpr ImU32 bad = IM_COL32(255, 112, 104, 255);
inline constexpr ImU32 info = IM_COL32(104, 176, 255, 255);
inline constexpr ImU32 dim = IM_COL32(146, 154, 170, 255);

/// Give every length in these, so that it suits any screen: the height of a line of text.
inline float em(float count = 1) {
    return count * ImGui::GetFontSize();
}

/// These show any text as it is. ImGui's own take "%" and "##" for instructions.
void text(std::string_view text);
void text(ImU32 color, std::string_view text);
void wrapped(std::string_view text);
void wrapped(ImU32 color, std::string_view text);

/// A small title with a rule.
void heading(std::string_view text);

/// A dim line that opens and closes what follows it, and is a landmark. Returns whether it is open.
bool dim_fold(const char* label);

/// For the last item, even if it is disabled.
void tooltip(std::string_view text);

/// A menu's item whose label is shown as it is.
bool menu_item(std::string_view label, const char* keys = nullptr, bool enabled = true,
               bool checked = false);

/// In the accent colour.
bool main_button(const char* label, ImVec2 size = {});

/// Whether a key of GLFW's went down with just these modifiers, while no text is being typed.
bool shortcut(int key, ImGuiKeyModFlags modifiers = ImGuiKeyModFlags_None, bool repeats = false);

struct Area {
    ImVec2 low;
    ImVec2 high;
};

/// Names the last item, or an area, for the tour and for `orrery-ctl call studio.locate`. The menu
/// items and main buttons above are named by their labels.
void landmark(std::string_view name);
void landmark(std::string_view name, Area area);

/// Where it was in the last whole frame, in the window's coordinates.
std::optional<Area> find_landmark(std::string_view name);

} // namespace orrery::studio::ui
