#include "arrange.hpp"

#include "extents.hpp"

#include "editor/layers.hpp"
#include "editor/workbench.hpp"

#include <orrery/physics.hpp>

#include <algorithm>
#include <numeric>

namespace orrery::studio {
namespace {

constexpr float longest_drop = 10'000;

/// A cast starts this much higher, so that what rests on the floor is not taken to be in it.
constexpr float lift = 0.02F;

/// Beyond this many, none lands on another.
constexpr std::size_t most_stacked = 500;

template <class T> Value list_of(Vector3<T> v) {
    return Value::List{v.x, v.y, v.z};
}

std::vector<Extent> extents_of(const ViewFrame& frame, const std::vector<Placed>& all) {
    std::vector<Entity> entities(all.size());
    std::ranges::transform(all, entities.begin(), &Placed::entity);
    return extents_of(frame, entities);
}

/// One entity on its way down, with its descendants.
struct Fall {
    World world;
    Physics physics;
    std::vector<Entity> parts;

    [[nodiscard]] bool is_own(const Hit& hit) const {
        return std::ranges::find(parts, hit.collider) != parts.end();
    }

    /// Nothing if it has no convex collider, or meets nothing, or has sunk into something.
    [[nodiscard]] std::optional<double> of_colliders() const {
        const bool is_body = standard_table<Body>(world).find(parts.front()) != nullptr;
        std::optional<double> least;
        for (const Entity part : parts) {
            const Collider* collider = standard_table<Collider>(world).find(part);
            if (collider == nullptr || collider->sensor || collider->shape > Shape::hull) {
                continue;
            }
            Probe probe{*collider,
                        world.world_transform(part),
                        -up,
                        longest_drop,
                        {.ignore = is_body ? parts.front() : part}};
            probe.transform.translate(up * lift);
            const Hit hit = physics.cast(probe);
            if (hit && !is_own(hit)) {
                least = std::min<double>(least.value_or(longest_drop), hit.distance - lift);
            }
        }
        return least > -lift ? least : std::nullopt;
    }

    /// Brings the bottom of its box to the first surface below the middle of its top.
    [[nodiscard]] std::optional<double> of_box(const Extent& extent) const {
        const DVec3 top{extent.middle().x, extent.high.y + lift, extent.middle().z};
        for (const Hit& hit : physics.cast_through({top, -up, longest_drop})) {
            if (!is_own(hit) && hit.distance > 0) {
                return extent.low.y - hit.point.y;
            }
        }
        return std::nullopt;
    }
};

/// Returns how many found a floor.
std::size_t drop_each(const ViewFrame& frame, Physics physics) {
    const std::vector<Placed> all = movable_selection(frame);
    const std::vector<Extent> extents = extents_of(frame, all);
    std::vector<std::size_t> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return extents[i].low.y; });

    std::size_t landed = 0;
    std::vector<Change> changes;
    for (const std::size_t i : order) {
        if (changes.empty()) {
            physics.refresh();
        }
        const Fall fall{frame.world, physics, with_descendants(frame.world, {&all[i].entity, 1})};
        std::optional<double> distance = fall.of_colliders();
        distance = distance ? distance : fall.of_box(extents[i]);
        if (distance) {
            const double height = compose(all[i].parent, all[i].own).position.y;
            add_changes(changes, frame.world, all[i],
                        {.shift = {0, rounded(height - *distance, 0.001) - height, 0}});
            ++landed;
        }
        if (!changes.empty() && (all.size() <= most_stacked || i == order.back())) {
            frame.bench.editing().change(std::exchange(changes, {}));
        }
    }
    return landed;
}

} // namespace

bool is_movable(const ViewFrame& frame, Entity entity) {
    const World world = frame.world;
    return world.alive(entity) &&
           (standard_table<Transform>(world).at(entity.slot) != nullptr ||
            frame.renderer.drawn_boxes({&entity, 1}).front().entity) &&
           !is_in_layers(world, entity, frame.bench.locked_layers) &&
           !is_in_layers(world, entity, frame.bench.hidden_layers);
}

std::vector<Placed> movable_selection(const ViewFrame& frame) {
    const World world = frame.world;
    std::vector<Entity> entities = frame.bench.selection().entities();
    std::erase_if(entities, [&](Entity entity) { return !is_movable(frame, entity); });
    const auto transforms = standard_table<Transform>(world);
    std::vector<Placed> all;
    for (const Entity entity : topmost(world, entities)) {
        const Transform* own = transforms.at(entity.slot);
        const Entity parent = parent_of(world, entity);
        all.push_back({entity, own != nullptr ? *own : Transform{},
                       parent ? world.world_transform(parent) : Transform{}});
    }
    return all;
}

void add_changes(std::vector<Change>& changes, World world, const Placed& start,
                 const Adjustment& adjustment) {
    const Transform* found = standard_table<Transform>(world).find(start.entity);
    const Transform now = found != nullptr ? *found : Transform{};
    const Transform wanted = adjusted(start.own, start.parent, adjustment);
    if (wanted.position != now.position) {
        changes.push_back({start.entity, "transform.position", list_of(wanted.position)});
    }
    if (wanted.rotation != now.rotation) {
        changes.push_back(
            {start.entity, "transform.euler_degrees", list_of(degrees_of(wanted.rotation))});
    }
    if (wanted.scale != now.scale) {
        changes.push_back({start.entity, "transform.scale", list_of(wanted.scale)});
    }
}

void align_selection(const ViewFrame& frame, int axis, double share) {
    const std::vector<Placed> all = movable_selection(frame);
    const std::vector<Extent> extents = extents_of(frame, all);
    const auto side_of = [&](const Extent& extent) {
        return dot(extent.low + (extent.high - extent.low) * share, unit_axis(axis));
    };
    Extent whole;
    for (const Extent& extent : extents) {
        whole.add(extent.low);
        whole.add(extent.high);
    }

    std::vector<Change> changes;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const double distance = rounded(side_of(whole) - side_of(extents[i]), 1e-5);
        add_changes(changes, frame.world, all[i], {.shift = unit_axis(axis) * distance});
    }
    if (!changes.empty()) {
        frame.bench.editing().set("align", changes);
    }
}

void drop_selection(const ViewFrame& frame) {
    const auto* physics = frame.bench.engine().find<orr_physics>();
    if (physics == nullptr) {
        throw Error("dropping to the floor needs physics, which this scene does not run");
    }
    try {
        if (drop_each(frame, Physics(*physics)) == 0) {
            frame.bench.notify(LogLevel::info, "No collider lies below the selection.");
        }
    } catch (const Error&) {
        frame.bench.editing().cancel();
        throw;
    }
    frame.bench.editing().finish("drop to floor");
}

} // namespace orrery::studio
