#include "objects.hpp"

#include "motion.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace orrery::physics {

/// The rows of one slot; null where a table has none.
struct Objects::Rows {
    const Occupant* occupant = nullptr;
    const Parent* parent = nullptr;
    const Transform* transform = nullptr;
    const Velocity* velocity = nullptr;
    const Body* body = nullptr;
    const Collider* collider = nullptr;
    const ObjectRecord* record = nullptr;
};

namespace {

constexpr std::uint32_t block_size = ORR_BLOCK_ROWS;
constexpr float most_friction = 1000;

/// A body without a collider moves as a ball of one kilogram, and touches nothing.
constexpr InverseMass bare_body{1, {10, 10, 10}};

template <class T> bool same_bits(const T& a, const T& b) {
    using Words = std::array<std::uint32_t, sizeof(T) / sizeof(std::uint32_t)>;
    return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
}

template <class T> T value_or_default(const T* row) {
    return row != nullptr ? *row : T{};
}

Mobility mobility_of(const Body* body, const Velocity* velocity) {
    if (body != nullptr) {
        return body->kind == BodyKind::dynamic ? Mobility::dynamic : Mobility::kinematic;
    }
    return velocity != nullptr ? Mobility::kinematic : Mobility::fixed;
}

bool is_replaced(const ObjectRecord& before, const ObjectRecord& now) {
    return before.entity != now.entity || before.mobility != now.mobility ||
           before.solid != now.solid;
}

bool is_edited(const ObjectRecord& before, const ObjectRecord& now, const Velocity& velocity) {
    const bool pose_is_kept = before.mobility != Mobility::dynamic || before.still_seconds > 0;
    return !same_bits(before.collider, now.collider) || !same_bits(before.body, now.body) ||
           (pose_is_kept && !same_bits(before.transform, now.transform)) ||
           (before.asleep && is_moving(velocity));
}

Object make_object(const ObjectRecord& record, const Velocity& velocity) {
    Object object{.entity = record.entity,
                  .root_slot = record.entity.slot,
                  .position = record.transform.position,
                  .rotation = normalize(record.transform.rotation),
                  .geometry = scaled_geometry(record.collider, record.transform.scale),
                  .velocity = limit_speed(velocity),
                  .friction = std::clamp(record.collider.friction, 0.0F, most_friction),
                  .restitution = std::clamp(record.collider.restitution, 0.0F, 1.0F),
                  .linear_damping = std::max(record.body.linear_damping, 0.0F),
                  .angular_damping = std::max(record.body.angular_damping, 0.0F),
                  .mobility = record.mobility,
                  .still_seconds = record.still_seconds,
                  .asleep = record.asleep};
    if (object.is_dynamic()) {
        object.inverse_mass =
            record.solid ? inverse_mass(object.geometry, record.collider.density) : bare_body;
    }
    return object;
}

/// Finds a child's root, and turns its velocity from its parent's frame into the world's.
void follow_parent(Object& object, Entity parent, const Tables& tables) {
    if (is_moving(object.velocity)) {
        const Transform frame = tables.world.world_transform(parent);
        object.velocity = limit_speed({frame.rotation * (frame.scale * object.velocity.linear),
                                       frame.rotation * object.velocity.angular});
    }
    while (tables.world.alive(parent)) {
        object.root_slot = parent.slot;
        parent = value_or_default(tables.parents.at(parent.slot)).entity;
    }
}

void predict(Object& object, const Step& step) {
    const bool falls = object.is_dynamic() && !object.asleep;
    object.travel = (object.velocity.linear + (falls ? step.gravity * step.dt : Vec3{})) * step.dt;
    object.swell = swell(object.geometry, length(object.velocity.angular) * step.dt);

    const Bounds now = bounds_of(object.geometry, object.position, object.rotation);
    object.bounds = sweep(inflate(now, object.swell + contact_margin / 2), object.travel);
}

} // namespace

void Objects::load(const Step& step, std::uint64_t cursor, Broadphase& broadphase) {
    const bool wake_all = take_settings(step);
    mark_stale_blocks(cursor, wake_all);

    active_.clear();
    departed_.clear();
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
        if (blocks_[block].stale) {
            load_block(block, step, wake_all, broadphase);
        }
    }
}

/// Returns whether they differ from the last step's.
bool Objects::take_settings(const Step& step) const {
    const SettingsRecord now{step.gravity, step.sleep};
    const bool changed = !same_bits(now, tables_->last_settings.get());
    if (changed) {
        tables_->last_settings.edit() = now;
    }
    return changed;
}

/// Loading a block in which nothing changed has no effect, so marking too many is harmless.
void Objects::mark_stale_blocks(std::uint64_t cursor, bool all) {
    const auto mark = [this](orr_run rows) {
        const std::size_t end = (rows.first + rows.count + block_size - 1) / block_size;
        blocks_.resize(std::max(blocks_.size(), end));
        for (std::size_t block = rows.first / block_size; block < end; ++block) {
            blocks_[block].stale = true;
        }
    };

    bool ancestors_changed = false;
    const auto mark_with_children = [&](orr_run rows) {
        mark(rows);
        ancestors_changed = true;
    };
    tables_->transforms.changed_since(cursor, mark_with_children);
    tables_->parents.changed_since(cursor, mark_with_children);
    tables_->velocities.changed_since(cursor, mark);
    tables_->occupants.changed_since(cursor, mark);
    for (Block& block : blocks_) {
        block.stale =
            block.occupied && (all || block.stale || (ancestors_changed && block.has_children));
    }

    // Only these can bring an object into a block that had none.
    tables_->bodies.changed_since(cursor, mark);
    tables_->colliders.changed_since(cursor, mark);
    tables_->objects.changed_since(cursor, mark);

    for (const Object* object : active_) {
        blocks_[object->entity.slot / block_size].stale = true;
    }
}

void Objects::load_block(std::uint32_t block, const Step& step, bool wake_all,
                         Broadphase& broadphase) {
    const std::uint32_t first = block * block_size;
    std::array<Rows, block_size> slots;
    const auto collect = [&]<class T>(const Read<T>& table, const T* Rows::* member) {
        table.each([&](std::uint32_t slot, const T& row) { slots[slot - first].*member = &row; },
                   {first, block_size});
    };
    collect(tables_->occupants, &Rows::occupant);
    collect(tables_->parents, &Rows::parent);
    collect(tables_->transforms, &Rows::transform);
    collect(tables_->velocities, &Rows::velocity);
    collect(tables_->bodies, &Rows::body);
    collect(tables_->colliders, &Rows::collider);
    collect(tables_->objects, &Rows::record);

    blocks_[block] = {};
    for (std::uint32_t slot = first; slot < first + block_size; ++slot) {
        Rows& rows = slots[slot - first];
        if (rows.transform == nullptr || rows.velocity == nullptr) {
            rows.body = nullptr; // It came after this tick's bodies were admitted.
        }
        if (rows.body != nullptr || rows.collider != nullptr) {
            load_object(slot, rows, step, wake_all);
            blocks_[block].occupied = true;
            blocks_[block].has_children |= rows.parent != nullptr;
        } else {
            forget(slot, rows);
        }

        if (rows.collider != nullptr) {
            const Object& object = objects_.at(slot);
            broadphase.place(slot, object.bounds, object.travel, object.is_dynamic());
        } else {
            broadphase.remove(slot);
        }
    }
}

void Objects::load_object(std::uint32_t slot, const Rows& rows, const Step& step, bool wake_all) {
    const Entity entity{slot, rows.occupant->generation};
    const Velocity velocity = value_or_default(rows.velocity);
    ObjectRecord now{.entity = entity,
                     .transform = rows.parent != nullptr ? tables_->world.world_transform(entity)
                                                         : value_or_default(rows.transform),
                     .collider = value_or_default(rows.collider),
                     .body = value_or_default(rows.body),
                     .mobility = mobility_of(rows.body, rows.velocity),
                     .solid = rows.collider != nullptr};

    const ObjectRecord* before = rows.record;
    const bool fresh = before == nullptr || is_replaced(*before, now);
    const bool edited = fresh || wake_all || is_edited(*before, now, velocity);
    if (fresh && before != nullptr) {
        departed_.push_back(slot);
    }
    if (edited) {
        tables_->objects.put(slot, now);
    } else {
        now.still_seconds = before->still_seconds;
        now.asleep = before->asleep;
    }

    Object& object = objects_[slot] = make_object(now, velocity);
    if (rows.parent != nullptr) {
        follow_parent(object, rows.parent->entity, *tables_);
    }
    predict(object, step);
    if (object.is_dynamic() ? !object.asleep : edited || is_moving(velocity)) {
        activate(object, 1);
    }
}

void Objects::forget(std::uint32_t slot, const Rows& rows) {
    if (rows.record != nullptr) {
        tables_->objects.erase(slot);
        departed_.push_back(slot);
    }
    if (objects_.at(slot).entity != Entity{}) {
        objects_[slot] = {};
    }
}

void Objects::activate(Object& object, std::uint32_t wave) {
    active_.push_back(&object);
    object.wave = wave;
    object.index = static_cast<std::uint32_t>(active_.size());
}

void Objects::wake(std::uint32_t slot, std::uint32_t wave) {
    if (!objects_.at(slot).is_dynamic()) {
        return;
    }
    Object& object = objects_[slot];
    object.still_seconds = 0;
    if (object.asleep) {
        object.asleep = false;
        activate(object, wave);
    }
}

void Objects::store(const Step& step) const {
    for (const Object* object : active_) {
        const std::uint32_t slot = object->entity.slot;
        if (object->is_dynamic()) {
            store_dynamic(*object);
        } else if (is_moving(object->velocity) && tables_->bodies.at(slot) != nullptr) {
            if (Transform* transform = tables_->transforms.edit_at(slot)) {
                advance(*transform, *tables_->velocities.at(slot), step.dt);
            }
        }
    }
}

void Objects::store_dynamic(const Object& object) const {
    const std::uint32_t slot = object.entity.slot;
    Transform& transform = *tables_->transforms.edit_at(slot);
    transform.position = object.position;
    transform.rotation = object.rotation;
    *tables_->velocities.edit_at(slot) = object.velocity;

    if (object.still_seconds > 0 || tables_->objects.at(slot)->still_seconds > 0) {
        ObjectRecord& record = *tables_->objects.edit_at(slot);
        record.transform = transform;
        record.still_seconds = object.still_seconds;
        record.asleep = object.asleep;
    }
}

} // namespace orrery::physics
