#include "scene_placement.hpp"

#include "reflection/field_reader.hpp"
#include "scene/scene_origins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace orrery {
namespace {

/// Finding where an entity is in the world takes a step for each of its ancestors.
constexpr std::uint32_t most_ancestors = 1024;

using Nodes = std::vector<ScenePlacement::Node>;

/// The innermost use that has the entity and not as its root; zero if there is none.
std::uint32_t host_of(const SceneOrigins& origins, std::uint32_t entity) {
    std::uint32_t use = origins.entities[entity].use;
    while (use != 0 && origins.uses[use].root == entity) {
        use = origins.uses[use].outer;
    }
    return use;
}

/// For each entity, the one that it is placed by: its parent, or the root that it is a companion
/// of.
std::vector<std::optional<std::uint32_t>> leaders_of(const Scene& scene, const Nodes& nodes) {
    std::vector<std::optional<std::uint32_t>> leaders(nodes.size());
    for (std::uint32_t entity = 0; entity < nodes.size(); ++entity) {
        const std::uint32_t host = host_of(*scene.origins, entity);
        if (nodes[entity].parent_offset) {
            leaders[entity] = nodes[entity].parent;
        } else if (host != 0) {
            leaders[entity] = scene.origins->uses[host].root;
        }
    }
    return leaders;
}

[[noreturn]] void refuse_cycle(const Scene& scene, const Nodes& nodes,
                               std::span<const std::uint32_t> cycle) {
    // A companion follows its root in the scene, so a cycle has a parent in it.
    const auto has_parent = [&](std::uint32_t entity) { return nodes[entity].parent.has_value(); };
    const std::uint32_t child = *std::ranges::find_if(cycle, has_parent);
    throw entity_error(scene, child, scene.entities[child].find("parent")->line(),
                       std::ranges::all_of(cycle, has_parent)
                           ? "it is its own ancestor; remove one parent of the cycle"
                           : "a prefab's root cannot be below its own companion, which it places; "
                             "put the topmost entity first in the prefab");
}

std::vector<std::uint32_t> leaders_first(const Scene& scene, const Nodes& nodes,
                                         const std::vector<std::optional<std::uint32_t>>& leaders) {
    enum class Mark : std::uint8_t { none, on_way, done };
    std::vector<Mark> marks(nodes.size());
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> way;
    for (std::uint32_t start = 0; start < nodes.size(); ++start) {
        std::optional<std::uint32_t> next = start;
        for (; next && marks[*next] == Mark::none; next = leaders[*next]) {
            marks[*next] = Mark::on_way;
            way.push_back(*next);
        }
        if (next && marks[*next] == Mark::on_way) {
            refuse_cycle(scene, nodes, {std::ranges::find(way, *next), way.end()});
        }
        for (; !way.empty(); way.pop_back()) {
            marks[way.back()] = Mark::done;
            order.push_back(way.back());
        }
    }
    return order;
}

/// In `order`, a parent comes before its children.
void check_ancestors(const Scene& scene, const Nodes& nodes, std::span<const std::uint32_t> order) {
    std::vector<std::uint32_t> ancestors(nodes.size());
    for (const std::uint32_t entity : order) {
        const std::optional<std::uint32_t> parent = nodes[entity].parent;
        ancestors[entity] = parent ? ancestors[*parent] + 1 : 0;
        if (ancestors[entity] > most_ancestors) {
            throw entity_error(scene, entity, scene.entities[entity].find("parent")->line(),
                               fmt::format("it has more than {} ancestors", most_ancestors));
        }
    }
}

/// `companion`, moved as its root was from `before` to `after`.
Transform carried(Transform companion, const Transform& before, const Transform& after) {
    if (before.rotation == after.rotation && before.scale == after.scale) {
        companion.position += after.position - before.position;
        return companion;
    }
    const auto shrink = [](auto vector, Vec3 scale) {
        const auto part = [](auto length, float by) { return by != 0 ? length / by : length; };
        return decltype(vector){part(vector.x, scale.x), part(vector.y, scale.y),
                                part(vector.z, scale.z)};
    };
    const Quat back = inverse(before.rotation);
    return compose(after,
                   {.position = shrink(back * (companion.position - before.position), before.scale),
                    .rotation = back * companion.rotation,
                    .scale = shrink(companion.scale, before.scale)});
}

} // namespace

ScenePlacement::ScenePlacement(const Scene& scene, Nodes nodes, bool is_placed,
                               const Sources& sources)
    : nodes_(std::move(nodes)) {
    const std::vector<std::optional<std::uint32_t>> leaders = leaders_of(scene, nodes_);
    const std::vector<std::uint32_t> order = leaders_first(scene, nodes_, leaders);
    check_ancestors(scene, nodes_, order);

    // A missing transform is the identity, which must move too if anything is placed by it.
    std::vector<bool> has_place(nodes_.size());
    for (const std::uint32_t entity : std::views::reverse(order)) {
        const Node& node = nodes_[entity];
        if (entity == 0 || node.transform_offset || node.parent_offset) {
            has_place[entity] = true;
        }
        if (has_place[entity] && leaders[entity]) {
            has_place[*leaders[entity]] = true;
        }
    }

    for (const std::uint32_t entity : order) {
        Node& node = nodes_[entity];
        if (node.parent_offset || !has_place[entity] || (!leaders[entity] && !is_placed)) {
            continue;
        }
        if (!node.transform_offset) {
            node.transform_offset = sources.add_transform(entity);
        }
        Move& move = moves_.emplace_back(Move{entity, leaders[entity]});
        const Value& given = scene.origins->uses[host_of(*scene.origins, entity)].root_transform;
        if (!given.is_null()) {
            move.root_in_prefab = sources.read_transform(*move.root, given);
        }
    }
}

void ScenePlacement::apply(std::byte* rows, World world, const Transform& placement) const {
    for (const Move& move : moves_) {
        std::byte* row = rows + *nodes_[move.entity].transform_offset;
        const Transform moved = move.root ? carried(load<Transform>(row), move.root_in_prefab,
                                                    world_transform(*move.root, rows, world))
                                          : compose(placement, load<Transform>(row));
        std::memcpy(row, &moved, sizeof moved);
    }
}

/// The world cannot tell yet, as the rows wait for the barrier.
Transform ScenePlacement::world_transform(std::uint32_t entity, const std::byte* rows,
                                          World world) const {
    const auto own = [rows](const Node& node) {
        return node.transform_offset ? load<Transform>(rows + *node.transform_offset) : Transform{};
    };
    const Node* node = &nodes_[entity];
    Transform transform = own(*node);
    while (node->parent) {
        node = &nodes_[*node->parent];
        transform = compose(own(*node), transform);
    }
    return node->parent_offset
               ? compose(world.world_transform(load<Entity>(rows + *node->parent_offset)),
                         transform)
               : transform;
}

} // namespace orrery
