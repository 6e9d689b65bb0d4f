// The tools for arranging: over the view, in the Edit menu, and on their keys.
#pragma once

#include "handle_geometry.hpp"
#include "view_frame.hpp"

namespace orrery::studio {

struct ToolChoice {
    Tool tool = Tool::move;
    bool uses_own_axes = false; ///< Scaling always does.
    bool snaps = false;
    Steps steps;
};

void draw_tool_strip(const ViewFrame& frame, ToolChoice& choice);
void add_tools_to_menu(const ViewFrame& frame, ToolChoice& choice);
void take_tool_keys(const ViewFrame& frame, ToolChoice& choice);

} // namespace orrery::studio
