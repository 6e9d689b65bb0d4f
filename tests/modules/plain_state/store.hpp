#pragma once

#include "table.hpp"

#include <orrery/state_control.hpp>

#include <mutex>
#include <string_view>

namespace plain {

using orrery::Entity;

/// A rule that a scope broke.
struct Broken : Error {
    Broken(const orr_violation& place, const std::string& message) : Error(message), where(place) {}

    orr_violation where;
};

/// The tables, and what entities, events and blobs mean for them. It checks no permission.
struct Store {
    Store();

    std::uint64_t cursor = 1;
    std::deque<Table> tables;
    std::map<std::string, Table*, std::less<>> by_name;

    /// Nothing is ever taken out.
    std::map<orr_blob, std::vector<std::uint64_t>> blobs;
    std::map<orr_blob, std::size_t> blob_sizes;
    mutable std::mutex blob_mutex;

    /// The events of the barrier under way, by the hash of their table's name.
    struct Pending {
        Table* table = nullptr;
        std::vector<std::vector<std::byte>> events;
    };
    std::map<std::uint64_t, Pending> pending;

    Table* clock;
    Table* occupants;
    Table* free_slots;
    Table* batches;
    Table* names;
    Table* parents;
    Table* transforms;

    /// Null if there is none.
    [[nodiscard]] Table* find(std::string_view name) const;
    Table* find(orr_table id) { return id >= 1 && id <= tables.size() ? &tables[id - 1] : nullptr; }

    Table& add(const std::string& name, const orr_schema& schema);
    void retire(orr_table id, bool retired);

    [[nodiscard]] std::uint64_t tick() const { return read_as<std::uint64_t>(clock->read(0)); }

    [[nodiscard]] Entity entity_at(std::uint32_t slot) const;
    [[nodiscard]] bool alive(Entity entity) const {
        return entity && entity_at(entity.slot) == entity;
    }
    [[nodiscard]] Entity parent_of(Entity child) const;
    [[nodiscard]] std::vector<Entity> children(Entity parent) const;

    Entity occupy(std::uint32_t slot);
    void despawn(Entity entity);
    void attach(Table& table, Entity entity, const std::byte* value);
    void detach(Table& table, Entity entity);

    void tell_watchers(const Table& table, const orr_change& change);
    void emit(Table& table, const void* event);
    void publish_events(std::uint64_t author);
    void end_events(const std::function<bool(const orrery::EventBatch&)>& ends);

    orr_blob store_blob(orr_bytes content);
    [[nodiscard]] orr_bytes read_blob(orr_blob blob) const;

    /// Throws `Broken` if a block that changed at this cursor holds a NaN or an infinity.
    void check_finite() const;

    /// Throws unless the tables make a world.
    void validate() const;
};

} // namespace plain
