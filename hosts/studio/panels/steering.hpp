// What the panels share for moving through time, and for saying why something cannot be done now.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace orrery::studio {

class Workbench;

/// Each is a sentence for the user, or empty if nothing is in the way.
std::string why_not_steer(Workbench& bench);
std::string why_not_edit(Workbench& bench);
std::string why_not_seek(Workbench& bench);

/// Seeks between frames, unless the world is there already.
void go_to(Workbench& bench, std::uint64_t tick);

/// Whether it is paused, with no steps left to make.
bool is_at_rest(Workbench& bench);
void play_or_pause(Workbench& bench);

/// Calls `slice` until it returns true or a fair share of a frame has gone. Returns its last
/// answer.
bool work_for_a_while(const std::function<bool()>& slice);

constexpr ImU32 with_alpha(ImU32 color, std::uint8_t alpha) {
    return (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, alpha);
}

/// A button, with a landmark and a tooltip. An obstacle disables it, and takes the tip's place.
bool action_button(const char* label, std::string_view tip, std::string_view obstacle = {},
                   ImVec2 size = {});

} // namespace orrery::studio
