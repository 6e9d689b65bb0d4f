#include "outlines.hpp"

#include <algorithm>

namespace orrery::studio {
namespace {

constexpr std::size_t most_boxes = 150;
constexpr std::size_t slice = 1000;

/// Only the corners are drawn, which leaves the entity itself to be seen.
void draw_box(const Sight& sight, const DrawnBox& box, ImU32 color) {
    const float width = ui::em(0.11F);
    for (unsigned corner = 0; corner < 8; ++corner) {
        std::array<DVec3, 3> edges{};
        for (unsigned axis = 0; axis < 3; ++axis) {
            edges[axis] = widen(box.half_edges[axis]) * ((corner >> axis & 1U) != 0 ? 1.0 : -1.0);
        }
        const DVec3 point = box.centre + edges[0] + edges[1] + edges[2];
        for (const DVec3 edge : edges) {
            draw_line(sight, point, point - edge * 0.45, IM_COL32(0, 0, 0, 70), width * 2.2F);
            draw_line(sight, point, point - edge * 0.45, color, width);
        }
    }
}

void draw_primary(const ViewFrame& frame, Entity primary) {
    const DrawnBox box = frame.renderer.drawn_boxes({&primary, 1}).front();
    if (box.entity) {
        draw_box(frame.sight, box, ui::accent);
    }
    const auto spot = frame.sight.project(box.entity ? box.centre : drawn_origin(frame, primary));
    if (spot && frame.sight.holds(*spot)) {
        ui::landmark("Entity " + frame.world.label(primary), square_at(*spot, ui::em()));
    }
}

} // namespace

void Outlines::measure_a_slice(const ViewFrame& frame, std::span<const Entity> selected) {
    if (const std::pair now(selected.size(), selected.back());
        std::exchange(selection_, now) != now) {
        whole_ = growing_ = {};
        measured_ = 0;
    }
    const auto part = selected.subspan(measured_, std::min(slice, selected.size() - measured_));
    for (const DrawnBox& box : frame.renderer.drawn_boxes(part)) {
        if (box.entity) {
            growing_.add(box);
        }
    }
    measured_ += part.size();
    if (measured_ == selected.size()) {
        whole_ = std::exchange(growing_, {});
        measured_ = 0;
    }
}

void Outlines::draw(const ViewFrame& frame, std::span<const Entity> selected) {
    if (selected.size() > most_boxes) {
        measure_a_slice(frame, selected);
        if (const Extent& known = whole_.empty() ? growing_ : whole_; !known.empty()) {
            draw_box(frame.sight, known.box(), ui::accent);
        }
    } else {
        const std::vector<Entity> all = with_descendants(frame.world, selected, most_boxes);
        for (const DrawnBox& box : frame.renderer.drawn_boxes(all)) {
            if (box.entity && box.entity != selected.back()) {
                const bool is_picked = std::ranges::find(selected, box.entity) != selected.end();
                draw_box(frame.sight, box,
                         is_picked ? IM_COL32(255, 214, 150, 255) : faded(ui::accent, 0.55F));
            }
        }
    }
    if (!selected.empty() && frame.world.alive(selected.back())) {
        draw_primary(frame, selected.back());
    }
}

} // namespace orrery::studio
