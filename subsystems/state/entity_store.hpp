#pragma once

#include "event_queue.hpp"
#include "reverse_index.hpp"
#include "table_set.hpp"

#include <orrery/components.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace orrery::state {

/// Neighbouring slots whose occupants have one generation, as those made together mostly do.
struct EntityRun {
    orr_run slots;
    std::uint32_t generation;
};

/// Entities, their components, and the hierarchy. Every change here takes effect at once.
class EntityStore {
public:
    EntityStore(const TableSet& tables, EventQueue& events);

    [[nodiscard]] const Table& occupants() const { return *occupants_; }
    [[nodiscard]] const Table& parents() const { return *parents_; }
    [[nodiscard]] const Table& transforms() const { return *transforms_; }

    [[nodiscard]] Entity entity_at(std::uint32_t slot) const {
        const auto* occupant = occupants_->read_as<Occupant>(slot);
        return occupant != nullptr ? Entity{slot, occupant->generation} : Entity{};
    }

    [[nodiscard]] bool alive(Entity entity) const {
        return entity && entity_at(entity.slot) == entity;
    }

    void spawn(std::span<orr_entity> entities);

    /// Before a barrier's first `despawn` or `attach`.
    void prepare_barrier() { children_.refresh(); }

    /// The same before attaching in the middle of a scope, at no cost after the first time.
    void prepare_settling() { children_.refresh_once_a_scope(); }

    void despawn(Entity entity);

    /// Throws a `Violation` for a cycle of parents.
    void attach(Table& table, EntityRun entities, const std::byte* values, std::size_t stride);
    void detach(Table& table, Entity entity);

    Entity find(std::string_view name);
    std::vector<Entity> children(Entity parent);
    [[nodiscard]] Transform world_transform(Entity entity) const;

    void drop_derived();

private:
    [[nodiscard]] bool all_alive(EntityRun entities) const;
    [[nodiscard]] Entity parent_of(Entity entity) const;
    void attach_one(Table& table, Entity entity, const std::byte* value);
    void note_change(const Table& table, orr_run slots);
    void set_parent(Entity child, Entity parent);
    void report(const Table& table, Entity entity, bool attached);

    const TableSet* tables_;
    EventQueue* events_;
    Table* occupants_;
    Table* free_slots_;
    Table* parents_;
    const Table* transforms_;
    const Table* name_rows_;
    ReverseIndex children_;
    ReverseIndex names_;
};

} // namespace orrery::state
