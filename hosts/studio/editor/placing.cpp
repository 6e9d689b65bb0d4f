#include "placing.hpp"

#include "selection.hpp"

#include "reflection/field_writer.hpp"
#include "scene/scene_origins.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/table.hpp>

#include <fmt/core.h>

#include <cmath>

namespace orrery::studio {
namespace {

/// The transform that `frame` composes to `place`.
Transform relative_to(const Transform& frame, const Transform& place) {
    const auto divided = [&](DVec3 v) {
        const auto part = [](double a, double b) { return b != 0 ? a / b : a; };
        return DVec3{part(v.x, frame.scale.x), part(v.y, frame.scale.y), part(v.z, frame.scale.z)};
    };
    return {.position = divided(inverse(frame.rotation) * (place.position - frame.position)),
            .rotation = inverse(frame.rotation) * place.rotation,
            .scale = narrow(divided(widen(place.scale)))};
}

/// Adds those fields of `to` that are not as in `from`. A position is rounded to a micrometre,
/// which takes off what the arithmetic has added.
void add_differences(std::vector<Change>& changes, Entity entity, const Transform& from,
                     const Transform& to) {
    const auto tidy = [](double length) { return std::round(length * 1e6) / 1e6 + 0.0; };
    if (const auto [x, y, z] = to.position; to.position != from.position) {
        changes.push_back({entity, "transform.position", Value::List{tidy(x), tidy(y), tidy(z)}});
    }
    if (const auto [x, y, z, w] = to.rotation; to.rotation != from.rotation) {
        changes.push_back({entity, "transform.rotation", Value::List{x, y, z, w}});
    }
    if (const auto [x, y, z] = to.scale; to.scale != from.scale) {
        changes.push_back({entity, "transform.scale", Value::List{x, y, z}});
    }
}

Transform transform_from(World world, const Value& value) {
    Transform transform;
    if (!value.is_null()) {
        FieldWriter(WorldReader(world), ResourceNamer())
            .write(whole_row(schema_of<Transform>), reinterpret_cast<std::byte*>(&transform), {},
                   value);
    }
    return transform;
}

/// The instance whose root places the entity, if it has no parent. Null for none.
const PrefabUse* host_of(const SceneOrigins& origins, Entity entity) {
    std::uint32_t use = origins.entities.at(entity.slot).use;
    while (use != 0 && origins.uses[use].root == entity.slot) {
        use = origins.uses[use].outer;
    }
    return use != 0 ? &origins.uses[use] : nullptr;
}

} // namespace

std::vector<Change> changes_of_parent(World world, Entity entity, Entity parent) {
    std::vector<Change> changes;
    if (parent_of(world, entity) == parent) {
        return changes;
    }
    // Physics would refuse this only in the next tick.
    if (const Body* body = Read<Body>(world).find(entity);
        parent && body != nullptr && body->kind == BodyKind::dynamic) {
        throw Error(fmt::format("\"{}\" is a dynamic body, so it cannot have a parent; make it "
                                "kinematic, or hold it with a joint",
                                world.label(entity)));
    }
    if (const Transform* own = Read<Transform>(world).find(entity)) {
        const Transform place = world.world_transform(entity);
        add_differences(changes, entity, *own,
                        parent ? relative_to(world.world_transform(parent), place) : place);
    }
    changes.push_back({entity, "parent", parent ? Value(to_string(parent)) : Value()});
    return changes;
}

std::vector<Change> in_coordinates_of_prefabs(const Scene& scene, World world,
                                              const std::vector<Change>& changes) {
    std::vector<Change> written;
    std::set<Entity> placed;
    for (const Change& change : changes) {
        const Entity entity = change.entity;
        const bool places =
            entity && (change.path.starts_with("transform.") || change.path == "parent" ||
                       (change.path == "transform" && !change.value.is_null()));
        const PrefabUse* host =
            places && !parent_of(world, entity) ? host_of(*scene.origins, entity) : nullptr;
        if (host == nullptr || change.path == "parent") {
            written.push_back(change);
        }
        if (host != nullptr && placed.insert(entity).second) {
            const Value* before = scene.entities[entity.slot].find("transform");
            const Transform from_root = relative_to(
                world.world_transform(world.entity_at(host->root)), world.world_transform(entity));
            add_differences(written, entity,
                            transform_from(world, before != nullptr ? *before : Value()),
                            compose(transform_from(world, host->root_transform), from_root));
        }
    }
    return written;
}

} // namespace orrery::studio
