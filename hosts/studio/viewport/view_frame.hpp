// What the parts of the viewport share during one frame.
#pragma once

#include "sight.hpp"

#include "ui/widgets.hpp"

#include <orrery/renderer.hpp>
#include <orrery/table.hpp>

#include <cstdint>

namespace orrery::studio {

class Workbench;

/// It differs whenever the world may.
struct WorldStamp {
    std::uint64_t generation = 0;
    std::uint64_t restarts = 0;
    std::uint64_t tick = 0;
    std::size_t commands = 0;

    friend bool operator==(const WorldStamp&, const WorldStamp&) = default;
};

struct ViewFrame {
    Workbench& bench;

    /// Tables that are on a device may be out of date in it. None of the standard ones is.
    World world;

    Renderer renderer;
    orr_viewpoint seen;
    Sight sight;
    WorldStamp stamp;
    bool paused;
    bool can_edit;
};

/// Unlike `Read(world)`, it is quick, and may be used in the middle of a tick.
template <class T> Read<T> standard_table(World world) {
    return {world, world.abi().find_table(&world.abi(), schema_of<T>.name)};
}

inline ImVec2 to_ui(Spot spot) {
    return {spot.x, spot.y};
}

inline Spot pointer() {
    return {ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y};
}

inline ui::Area square_at(Spot middle, float half_side) {
    return {to_ui(middle - Spot{half_side, half_side}), to_ui(middle + Spot{half_side, half_side})};
}

inline ImU32 faded(ImU32 color, float opacity) {
    return (color & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * opacity) << IM_COL32_A_SHIFT;
}

inline void draw_line(const Sight& sight, DVec3 from, DVec3 to, ImU32 color, float width) {
    if (const auto ends = sight.project(from, to)) {
        ImGui::GetWindowDrawList()->AddLine(to_ui(ends->first), to_ui(ends->second), color, width);
    }
}

} // namespace orrery::studio
