// Entities, blobs and the hierarchy: the parts of the state interface that belong to no one table.
#pragma once

#include <orrery/abi/state.h>
#include <orrery/components.hpp>

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

ORRERY_INTERFACE(orr_state, ORR_STATE_ID);

namespace orrery {

/// An entity as people and programs see it: "12v3".
inline std::string to_string(Entity entity) {
    return std::to_string(entity.slot) + 'v' + std::to_string(entity.generation);
}

/// The tables that a system, or a call into an interface, reads and writes.
struct Access {
    std::vector<orr_table> reads;
    std::vector<orr_table> writes;
    std::uint32_t flags = 0;

    /// What the given `Read`, `Write`, `Query` and `Entities` handles need.
    template <class... Handles> static Access of(const Handles&... handles) {
        Access access;
        (handles.declare(access), ...);
        return access;
    }

    [[nodiscard]] orr_access abi() const {
        return {reads.data(),
                writes.data(),
                static_cast<std::uint32_t>(reads.size()),
                static_cast<std::uint32_t>(writes.size()),
                flags,
                0};
    }
};

/// What any system may ask of the world.
class World {
public:
    explicit World(const orr_state& state) : state_(&state) {}

    [[nodiscard]] const orr_state& abi() const { return *state_; }

    /// Finds the table of `T`, and adds it if it is new. During start or between ticks.
    template <class T> [[nodiscard]] orr_table table() const {
        orr_table table = 0;
        call(*state_, &orr_state::add_table, &schema_of<T>, &table);
        return table;
    }

    [[nodiscard]] bool alive(Entity entity) const {
        return state_->is_alive(state_, to_abi(entity));
    }

    [[nodiscard]] Entity entity_at(std::uint32_t slot) const {
        return from_abi(state_->entity_at(state_, slot));
    }

    [[nodiscard]] Entity find(std::string_view name) const {
        return from_abi(state_->find_entity(state_, to_abi(name)));
    }

    /// The entity's name, else its id: what a message should call it.
    [[nodiscard]] std::string label(Entity entity) const {
        const orr_table names = state_->find_table(state_, schema_of<Name>.name);
        const auto* name = static_cast<const Name*>(state_->read_row(state_, names, entity.slot));
        const bool named = name != nullptr && name->text.blob != 0 && alive(entity);
        return named ? std::string(text(name->text)) : to_string(entity);
    }

    [[nodiscard]] std::vector<Entity> children(Entity parent) const {
        std::vector<Entity> children(state_->children(state_, to_abi(parent), nullptr, 0));
        state_->children(state_, to_abi(parent), reinterpret_cast<orr_entity*>(children.data()),
                         static_cast<std::uint32_t>(children.size()));
        return children;
    }

    /// The system must declare that it reads `Transform`.
    [[nodiscard]] Transform world_transform(Entity entity) const {
        orr_transform transform;
        state_->world_transform(state_, to_abi(entity), &transform);
        return std::bit_cast<Transform>(transform);
    }

    [[nodiscard]] Text store(std::string_view text) const {
        return {state_->store_blob(state_, {text.data(), text.size()})};
    }

    template <class T> [[nodiscard]] Array<T> store(std::span<const T> elements) const {
        return {state_->store_blob(state_, {elements.data(), elements.size_bytes()})};
    }

    [[nodiscard]] std::string_view text(Text text) const {
        return as_text(state_->read_blob(state_, text.blob));
    }

    template <class T> [[nodiscard]] std::span<const T> elements(Array<T> array) const {
        const orr_bytes bytes = state_->read_blob(state_, array.blob);
        return {static_cast<const T*>(bytes.data), bytes.size / sizeof(T)};
    }

    /// A mark for `Read::changed_since`.
    [[nodiscard]] std::uint64_t change_cursor() const { return state_->change_cursor(state_); }

private:
    const orr_state* state_;
};

/// A world in which the system may also make and remove entities.
class Entities : public World {
public:
    explicit Entities(World world) : World(world) {}

    void declare(Access& access) const { access.writes.push_back(table<Occupant>()); }

    /// The entity is alive at once. Its components arrive when the system ends.
    [[nodiscard]] Entity spawn() const {
        orr_entity entity{};
        call(abi(), &orr_state::spawn, 1U, &entity);
        return from_abi(entity);
    }

    /// Makes entities in neighbouring slots.
    [[nodiscard]] std::vector<Entity> spawn(std::uint32_t count) const {
        std::vector<Entity> entities(count);
        call(abi(), &orr_state::spawn, count, reinterpret_cast<orr_entity*>(entities.data()));
        return entities;
    }

    /// Has the components that wait for the end of the system arrive, or leave, now. Not during a
    /// loop, and every reference to a row ends.
    void settle() const { abi().settle(&abi()); }

    /// Removes the entity and its descendants when the system ends.
    void despawn(Entity entity) const { abi().despawn(&abi(), to_abi(entity)); }
};

/// While it lives, `access` stands in place of the running system's declarations.
class AccessScope {
public:
    AccessScope(World world, const Access& access) : state_(&world.abi()) {
        const orr_access declared = access.abi();
        state_->push_access(state_, &declared);
    }
    AccessScope(const AccessScope&) = delete;
    AccessScope& operator=(const AccessScope&) = delete;
    ~AccessScope() { state_->pop_access(state_); }

private:
    const orr_state* state_;
};

} // namespace orrery
