#include "plans.hpp"

#include "convert.hpp"

#include <ranges>

namespace orrery::bullet {
namespace {

template <class Row> Row row_or_default(const Read<Row>& table, Entity entity) {
    const Row* row = table.at(entity.slot);
    return row != nullptr ? *row : Row{};
}

/// No entity at the top.
Entity parent_of(const Tables& tables, Entity entity) {
    const Parent* parent = tables.parents.at(entity.slot);
    return parent != nullptr && tables.world.alive(parent->entity) ? parent->entity : Entity{};
}

/// A part is held this near its body, as a size is held, so that their inertia stays finite.
Transform held_near(Transform place) {
    const auto part = [](double value) { return std::max(-1e7, std::min(1e7, value)); };
    place.position = {part(place.position.x), part(place.position.y), part(place.position.z)};
    return place;
}

/// Folds the poses and velocities of `lineage`, which ends at the top, into the plan's.
void descend(const Tables& tables, const std::vector<Entity>& lineage, BodyPlan& plan) {
    plan.pose = {};
    btVector3 linear(0, 0, 0);
    btVector3 angular(0, 0, 0);
    for (const Entity entity : std::views::reverse(lineage)) {
        const Transform above = plan.pose;
        const Transform own = row_or_default(tables.transforms, entity);
        plan.pose = entity == plan.root ? own : compose(above, own);
        linear += angular.cross(to_bullet(plan.pose.position - above.position));
        if (const Velocity* velocity = tables.velocities.at(entity.slot)) {
            linear += to_bullet(above.rotation * (widen(above.scale) * widen(velocity->linear)));
            angular += to_bullet(above.rotation * widen(velocity->angular));
            plan.mobility = Mobility::kinematic;
        }
    }
    plan.velocity = {to_vec3(linear), to_vec3(angular)};
}

class PlanReader {
public:
    PlanReader(const Tables& tables, std::vector<BodyPlan>& plans)
        : tables_(&tables), plans_(&plans), bounds_(widen(tables.settings.get().bounds)) {}

    BodyPlan& add_body(Entity entity) {
        if (plans_->size() <= entity.slot) {
            plans_->resize(entity.slot + 1);
        }
        lineage_.clear();
        for (Entity above = entity; above; above = parent_of(*tables_, above)) {
            lineage_.push_back(above);
        }

        BodyPlan& plan = (*plans_)[entity.slot];
        plan.entity = entity;
        plan.root = lineage_.back();
        plan.mobility = Mobility::fixed;
        plan.settings = row_or_default(tables_->bodies, entity);
        descend(*tables_, lineage_, plan);
        if (tables_->bodies.at(entity.slot) != nullptr) {
            const bool dynamic = plan.settings.kind == BodyKind::dynamic;
            plan.mobility = dynamic ? Mobility::dynamic : Mobility::kinematic;
        }
        const DVec3 at = plan.pose.position;
        const bool inside = std::abs(at.x) <= bounds_.x && std::abs(at.y) <= bounds_.y &&
                            std::abs(at.z) <= bounds_.z;
        plan.disabled = !inside;
        return plan;
    }

    /// After all the bodies.
    void add_collider(Entity entity, const Collider& collider) {
        Transform place;
        Entity owner = entity;
        for (; owner && tables_->bodies.at(owner.slot) == nullptr;
             owner = parent_of(*tables_, owner)) {
            place = compose(row_or_default(tables_->transforms, owner), place);
        }
        BodyPlan& plan = owner ? (*plans_)[owner.slot] : add_body(entity);
        const Transform scaled{.scale = plan.pose.scale};
        plan.parts.push_back(
            {entity, collider, owner ? held_near(compose(scaled, place)) : scaled});
    }

private:
    const Tables* tables_;
    std::vector<BodyPlan>* plans_;
    DVec3 bounds_;
    std::vector<Entity> lineage_;
};

} // namespace

void read_plans(const Tables& tables, std::vector<BodyPlan>& plans) {
    for (BodyPlan& plan : plans) {
        plan.entity = {};
        plan.parts.clear();
    }
    PlanReader reader(tables, plans);
    tables.bodies.each([&](std::uint32_t slot, const Body& /*body*/) {
        reader.add_body(tables.world.entity_at(slot));
    });
    tables.colliders.each([&](std::uint32_t slot, const Collider& collider) {
        reader.add_collider(tables.world.entity_at(slot), collider);
    });
}

bool same_build(const BodyPlan& a, const BodyPlan& b) {
    return a.entity == b.entity && a.root == b.root && a.mobility == b.mobility &&
           a.disabled == b.disabled && same_row(a.settings, b.settings) &&
           std::ranges::equal(a.parts, b.parts, same_row<PartPlan>);
}

void glide(Transform& transform, const Velocity& velocity, double seconds) {
    transform.position += widen(velocity.linear) * seconds;
    if (const btVector3 spin = to_bullet(velocity.angular); spin.length2() > 0) {
        transform.rotation =
            to_quat(btQuaternion(spin, spin.length() * seconds) * to_bullet(transform.rotation));
    }
}

} // namespace orrery::bullet
