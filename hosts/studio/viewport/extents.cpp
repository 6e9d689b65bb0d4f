#include "extents.hpp"

#include <algorithm>

namespace orrery::studio {

void Extent::add(DVec3 point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

void Extent::add(const DrawnBox& box) {
    DVec3 reach;
    for (const Vec3 edge : box.half_edges) {
        reach += DVec3{std::abs(edge.x), std::abs(edge.y), std::abs(edge.z)};
    }
    add(box.centre - reach);
    add(box.centre + reach);
}

DrawnBox Extent::box() const {
    const Vec3 half = narrow((high - low) / 2.0);
    return {.centre = middle(), .half_edges = {{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}}};
}

std::vector<Entity> with_descendants(World world, std::span<const Entity> entities,
                                     std::size_t most) {
    std::vector<Entity> all;
    std::ranges::copy_if(entities, std::back_inserter(all),
                         [world](Entity entity) { return world.alive(entity); });
    for (std::size_t next = 0; next < all.size() && all.size() < most; ++next) {
        const std::vector<Entity> children = world.children(all[next]);
        all.insert(all.end(), children.begin(), children.end());
    }
    all.resize(std::min(all.size(), most));
    return all;
}

std::vector<Extent> extents_of(const ViewFrame& frame, std::span<const Entity> entities) {
    std::vector<Entity> parts;
    std::vector<std::size_t> ends;
    for (const Entity& entity : entities) {
        const std::vector<Entity> family = with_descendants(frame.world, {&entity, 1});
        parts.insert(parts.end(), family.begin(), family.end());
        if (!family.empty()) {
            ends.push_back(parts.size());
        }
    }

    const std::vector<DrawnBox> boxes = frame.renderer.drawn_boxes(parts);
    std::vector<Extent> extents;
    for (std::size_t first = 0; const std::size_t end : ends) {
        Extent& extent = extents.emplace_back();
        for (const DrawnBox& box : std::span(boxes).subspan(first, end - first)) {
            if (box.entity) {
                extent.add(box);
            }
        }
        if (extent.empty()) {
            extent.add(frame.world.world_transform(parts[first]).position);
        }
        first = end;
    }
    return extents;
}

Extent extent_of(const ViewFrame& frame, std::span<const Entity> entities) {
    Extent all;
    for (const Extent& extent : extents_of(frame, entities)) {
        all.add(extent.low);
        all.add(extent.high);
    }
    return all;
}

DVec3 drawn_origin(const ViewFrame& frame, Entity entity) {
    const bool is_between_ticks = frame.seen.lag > 0 && !frame.paused;
    const DrawnBox box =
        is_between_ticks ? frame.renderer.drawn_boxes({&entity, 1}).front() : DrawnBox{};
    return box.entity ? box.origin : frame.world.world_transform(entity).position;
}

} // namespace orrery::studio
