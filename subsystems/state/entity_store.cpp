#include "entity_store.hpp"

#include "block_hash.hpp"
#include "permissions.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace orrery::state {

EntityStore::EntityStore(const TableSet& tables, EventQueue& events)
    : tables_(&tables), events_(&events), occupants_(&tables.standard<Occupant>()),
      free_slots_(&tables.standard<FreeSlot>()), parents_(&tables.standard<Parent>()),
      transforms_(&tables.standard<Transform>()), name_rows_(&tables.standard<Name>()),
      children_(*parents_, tables.ledger()), names_(*name_rows_, tables.ledger()) {}

void EntityStore::spawn(std::span<orr_entity> entities) {
    const auto count = static_cast<std::uint32_t>(entities.size());
    const orr_run slots{occupants_->find_gap(count), count};
    if (!fits(slots)) {
        throw Error("a world holds at most " + std::to_string(ORR_MAX_ROWS) + " entities");
    }

    const Occupant first_occupant{1};
    occupants_->put_bytes(slots, reinterpret_cast<const std::byte*>(&first_occupant), 0);
    for (std::uint32_t i = 0; i < count; ++i) {
        entities[i] = {slots.first + i, first_occupant.generation};
    }
    free_slots_->each_row(
        [&](std::uint32_t slot, const std::byte* row) {
            const Occupant occupant{reinterpret_cast<const FreeSlot*>(row)->next_generation};
            occupants_->put_as(slot, occupant);
            entities[slot - slots.first].generation = occupant.generation;
        },
        slots);
    free_slots_->erase(slots);
}

void EntityStore::despawn(Entity entity) {
    std::vector<Entity> waiting;
    while (alive(entity)) {
        const std::vector<std::uint32_t> slots =
            children_.rows_with(std::bit_cast<std::uint64_t>(entity));
        for (std::size_t i = slots.size(); i-- > 0;) {
            waiting.push_back(entity_at(slots[i]));
        }

        for (Table* table : tables_->components()) {
            if (table != occupants_) {
                detach(*table, entity);
            }
        }
        occupants_->erase({entity.slot, 1});
        free_slots_->put_as(entity.slot, FreeSlot{std::max(entity.generation + 1, 1U)});

        if (!waiting.empty()) {
            entity = waiting.back();
            waiting.pop_back();
        }
    }
}

bool EntityStore::all_alive(EntityRun entities) const {
    if (!fits(entities.slots) || entities.generation == 0) {
        return false;
    }
    // An absent row is zero, which is no generation, so the masks need no look.
    const PageTree& pages = occupants_->pages();
    const std::uint32_t end = entities.slots.first + entities.slots.count;
    std::uint32_t differences = 0;
    for (std::uint32_t slot = entities.slots.first; slot < end && differences == 0;) {
        const Page* page = pages.find(slot >> pages.page_shift());
        if (page == nullptr) {
            return false;
        }
        const std::uint32_t begin = slot % pages.page_rows();
        const std::uint32_t count = std::min(end - slot, pages.page_rows() - begin);
        for (const Occupant& occupant :
             std::span(reinterpret_cast<const Occupant*>(page->rows) + begin, count)) {
            differences |= occupant.generation ^ entities.generation;
        }
        slot += count;
    }
    return differences == 0;
}

void EntityStore::attach(Table& table, EntityRun entities, const std::byte* values,
                         std::size_t stride) {
    if (&table != parents_ && table.changes() == nullptr && all_alive(entities)) {
        table.put(entities.slots, values, stride);
        note_change(table, entities.slots);
        return;
    }
    for (std::uint32_t i = 0; i < entities.slots.count; ++i) {
        const Entity entity{entities.slots.first + i, entities.generation};
        if (!alive(entity)) {
            continue;
        }
        if (&table == parents_) {
            Parent parent;
            std::memcpy(&parent, values + i * stride, sizeof parent);
            set_parent(entity, parent.entity);
        } else {
            attach_one(table, entity, values + i * stride);
        }
    }
}

void EntityStore::attach_one(Table& table, Entity entity, const std::byte* value) {
    if (table.read(entity.slot) == nullptr) {
        report(table, entity, true);
    }
    table.put({entity.slot, 1}, value, 0);
    note_change(table, {entity.slot, 1});
}

void EntityStore::note_change(const Table& table, orr_run slots) {
    if (&table == parents_) {
        children_.follow(slots);
    } else if (&table == name_rows_) {
        names_.follow(slots);
    }
}

void EntityStore::set_parent(Entity child, Entity parent) {
    if (!parent) {
        detach(*parents_, child);
        return;
    }
    if (!alive(parent)) {
        // The same end as if the parent had been despawned just after.
        despawn(child);
        return;
    }
    // One with no children is no other's ancestor, so a chain grows without a walk up it.
    const bool has_children = children_.has_rows_with(std::bit_cast<std::uint64_t>(child));
    for (Entity ancestor = parent; ancestor;
         ancestor = has_children ? parent_of(ancestor) : Entity{}) {
        if (ancestor == child) {
            throw Violation(ORR_VIOLATION_STRUCTURE, parents_->id(),
                            "made an entity its own ancestor", child.slot, 0);
        }
    }
    const Parent row{parent};
    attach_one(*parents_, child, reinterpret_cast<const std::byte*>(&row));
}

void EntityStore::detach(Table& table, Entity entity) {
    if (table.read(entity.slot) == nullptr || !alive(entity)) {
        return;
    }
    report(table, entity, false);
    table.erase({entity.slot, 1});
    note_change(table, {entity.slot, 1});
}

void EntityStore::report(const Table& table, Entity entity, bool attached) {
    if (table.changes() != nullptr) {
        const Change change{.entity = entity, .attached = attached};
        events_->stage(*table.changes(), reinterpret_cast<const std::byte*>(&change), 1);
    }
}

Entity EntityStore::find(std::string_view name) {
    // The index follows attaches. Only a write in place needs another look at the scope's pages.
    if (name_rows_->is_lent_in(tables_->ledger().epoch)) {
        names_.refresh();
    } else {
        names_.refresh_once_a_scope();
    }
    const std::vector<std::uint32_t> slots =
        names_.rows_with(hash_bytes(std::as_bytes(std::span(name))));
    return slots.empty() ? Entity{} : entity_at(slots.front());
}

std::vector<Entity> EntityStore::children(Entity parent) {
    children_.refresh_once_a_scope();
    std::vector<Entity> children;
    for (const std::uint32_t slot : children_.rows_with(std::bit_cast<std::uint64_t>(parent))) {
        children.push_back(entity_at(slot));
    }
    return children;
}

Entity EntityStore::parent_of(Entity entity) const {
    const auto* parent = parents_->read_as<Parent>(entity.slot);
    return parent != nullptr ? parent->entity : Entity{};
}

Transform EntityStore::world_transform(Entity entity) const {
    if (!alive(entity)) {
        return {};
    }
    const auto* own = transforms_->read_as<Transform>(entity.slot);
    Transform world = own != nullptr ? *own : Transform{};
    for (Entity ancestor = parent_of(entity); ancestor; ancestor = parent_of(ancestor)) {
        if (const auto* above = transforms_->read_as<Transform>(ancestor.slot)) {
            world = compose(*above, world);
        }
    }
    return world;
}

void EntityStore::drop_derived() {
    children_.clear();
    names_.clear();
}

} // namespace orrery::state
