// What can be seen and picked: the layers that hide and lock, and icons for what is not drawn.
#pragma once

#include "glyphs.hpp"
#include "view_frame.hpp"

#include <chrono>
#include <set>
#include <string>
#include <vector>

namespace orrery::studio {

class Picker {
public:
    /// Tells the renderer what to hide. While the world runs it looks a few times a second.
    void hide_layers(Workbench& bench, World world, const WorldStamp& stamp);

    /// Only while the world is paused.
    void draw_icons(const ViewFrame& frame);

    /// It looks through what is locked. None for the sky.
    [[nodiscard]] Entity entity_at(const ViewFrame& frame, Spot spot) const;

    /// Those whose middles lie between two corners, even behind others.
    [[nodiscard]] std::vector<Entity> entities_in(const ViewFrame& frame, Spot one,
                                                  Spot other) const;

private:
    struct Icon {
        Entity entity;
        Glyph glyph;
        DVec3 position;
    };

    void find_icons(const ViewFrame& frame);
    [[nodiscard]] Entity icon_at(const ViewFrame& frame, Spot spot) const;

    std::set<std::string> hidden_layers_;
    std::vector<Entity> hidden_;
    WorldStamp hidden_stamp_;
    std::chrono::steady_clock::time_point hidden_time_;

    std::vector<Icon> icons_;
    std::optional<WorldStamp> icons_stamp_;
};

} // namespace orrery::studio
