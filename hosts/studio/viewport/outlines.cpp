#include "outlines.hpp"

#include <algorithm>

namespace orrery::studio {
namespace {

constexpr std::size_t most_boxes = 150;
constexpr std::size_t outlines_per_slice = 1000;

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

/// Round what is drawn of it and its descendants, along its own axes.
DrawnBox family_box(const ViewFrame& frame, Entity entity, std::size_t most_parts) {
    std::vector<DrawnBox> parts =
        frame.renderer.drawn_boxes(with_descendants(frame.world, {&entity, 1}, most_parts));
    std::erase_if(parts, [](const DrawnBox& part) { return !part.entity; });
    if (parts.size() < 2) {
        return parts.empty() ? DrawnBox{} : parts.front();
    }
    const auto turned = [](DrawnBox box, Quat turn, DVec3 from, DVec3 to) {
        box.centre = to + turn * (box.centre - from);
        for (Vec3& edge : box.half_edges) {
            edge = turn * edge;
        }
        return box;
    };
    const Transform place = frame.world.world_transform(entity);
    Extent extent;
    for (const DrawnBox& part : parts) {
        extent.add(turned(part, inverse(place.rotation), place.position, {}));
    }
    DrawnBox whole = turned(extent.box(), place.rotation, {}, place.position);
    whole.entity = entity;
    return whole;
}

void draw_primary(const ViewFrame& frame, Entity primary) {
    const DrawnBox box = family_box(frame, primary, outlines_per_slice);
    if (box.entity) {
        draw_box(frame.sight, box, ui::accent);
    }
    const auto spot = frame.sight.project(box.entity ? box.centre : drawn_origin(frame, primary));
    if (spot && frame.sight.holds(*spot)) {
        ui::landmark("Entity " + frame.world.label(primary), square_at(*spot, ui::em()));
    }
}

} // namespace

/// A new selection is measured at once.
void Outlines::measure_a_slice(const ViewFrame& frame, std::span<const Entity> selected) {
    const std::pair now(selected.size(), selected.back());
    const bool is_new = std::exchange(selection_, now) != now;
    if (is_new) {
        growing_ = {};
        measured_ = 0;
    }
    const auto part = is_new ? selected
                             : selected.subspan(measured_, std::min(outlines_per_slice,
                                                                    selected.size() - measured_));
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
        if (!whole_.empty()) {
            draw_box(frame.sight, whole_.box(), ui::accent);
        }
    } else {
        selection_ = {};
        for (const Entity entity : selected) {
            if (entity == selected.back()) {
                continue;
            }
            if (const DrawnBox box =
                    family_box(frame, entity, 2 * outlines_per_slice / selected.size());
                box.entity) {
                draw_box(frame.sight, box, IM_COL32(255, 222, 170, 255));
            }
        }
    }
    if (!selected.empty() && frame.world.alive(selected.back())) {
        draw_primary(frame, selected.back());
    }
}

} // namespace orrery::studio
