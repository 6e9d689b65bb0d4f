#include "store.hpp"

#include <orrery/standard_tables.hpp>

#include <xxhash.h>

namespace plain {

using orrery::EventBatch;

Store::Store() {
    for (const orr_schema* schema : orrery::standard_tables) {
        add(std::string(orrery::view(schema->name)), *schema);
    }
    clock = find("clock");
    occupants = find("entity");
    free_slots = find("free_slot");
    batches = find("event_batch");
    names = find("name");
    parents = find("parent");
    transforms = find("transform");
}

Table* Store::find(std::string_view name) const {
    const auto found = by_name.find(name);
    return found != by_name.end() ? found->second : nullptr;
}

Table& Store::add(const std::string& name, const orr_schema& schema) {
    if (Table* known = find(name)) {
        if (known->schema.signature() != Schema(name, schema).signature()) {
            throw Error("table \"" + name + "\" is declared twice, with different layouts");
        }
        return *known;
    }
    Table& table =
        tables.emplace_back(static_cast<orr_table>(tables.size() + 1), name, schema, cursor);
    by_name[name] = &table;
    for (const Element& element : table.schema.elements()) {
        if (element.field->storage == ORR_STORAGE_OWNED) {
            Table& rows = add(name + "." + element.path, {.struct_size = sizeof(orr_schema),
                                                          .kind = ORR_TABLE_OWNED,
                                                          .flags = schema.flags,
                                                          .layout = element.field->nested});
            rows.owner = &table;
            table.owned[element.offset] = &rows;
        }
    }
    return table;
}

void Store::retire(orr_table id, bool retired) {
    Table* table = find(id);
    if (table == nullptr || id <= orrery::standard_tables.size()) {
        throw Error("only a table that was added can be retired");
    }
    if (retired == table->is_retired()) {
        return;
    }
    if (!retired && by_name.contains(table->name)) {
        throw Error("another table is called " + table->name + " now");
    }
    table->schema.toggle_retired();
    if (retired) {
        by_name.erase(table->name);
    } else {
        by_name[table->name] = table;
    }
}

Entity Store::entity_at(std::uint32_t slot) const {
    const std::byte* row = occupants->read(slot);
    return row != nullptr ? Entity{slot, read_as<std::uint32_t>(row)} : Entity{};
}

Entity Store::parent_of(Entity child) const {
    const std::byte* row = parents->read(child.slot);
    return row != nullptr ? read_as<Entity>(row) : Entity{};
}

std::vector<Entity> Store::children(Entity parent) const {
    std::vector<Entity> found;
    for (const std::uint32_t slot : parents->present()) {
        if (read_as<Entity>(parents->read(slot)) == parent) {
            found.push_back(entity_at(slot));
        }
    }
    return found;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the tables.
Entity Store::occupy(std::uint32_t slot) {
    const std::byte* freed = free_slots->read(slot);
    const std::uint32_t generation = freed != nullptr ? read_as<std::uint32_t>(freed) : 1;
    free_slots->erase({slot, 1});
    occupants->put(slot, &generation);
    return {slot, generation};
}

void Store::despawn(Entity entity) {
    if (!alive(entity)) {
        return;
    }
    for (Table& table : tables) {
        if (table.kind == ORR_TABLE_COMPONENT && &table != occupants) {
            detach(table, entity);
        }
    }
    const std::uint32_t next = entity.generation == UINT32_MAX ? 1 : entity.generation + 1;
    occupants->erase({entity.slot, 1});
    free_slots->put(entity.slot, &next);
    for (const Entity child : children(entity)) {
        despawn(child);
    }
}

void Store::attach(Table& table, Entity entity, const std::byte* value) {
    if (!alive(entity)) {
        return;
    }
    if (&table == parents) {
        const auto parent = read_as<Entity>(value);
        if (!alive(parent)) {
            parent ? despawn(entity) : detach(table, entity);
            return;
        }
        for (Entity above = parent; above; above = parent_of(above)) {
            if (above == entity) {
                throw Broken({ORR_VIOLATION_STRUCTURE, table.id, entity.slot, 0},
                             "made a cycle of parents");
            }
        }
    }
    if (table.read(entity.slot) == nullptr) {
        tell_watchers(table, {orrery::to_abi(entity), true, {}});
    }
    table.put(entity.slot, value);
}

void Store::detach(Table& table, Entity entity) {
    if (!alive(entity) || table.read(entity.slot) == nullptr) {
        return;
    }
    tell_watchers(table, {orrery::to_abi(entity), false, {}});
    table.erase({entity.slot, 1});
}

void Store::tell_watchers(const Table& table, const orr_change& change) {
    Table* changes = find(table.name + ".changes");
    if (changes != nullptr && !table.is_retired()) {
        emit(*changes, &change);
    }
}

void Store::emit(Table& table, const void* event) {
    const auto* bytes = static_cast<const std::byte*>(event);
    Pending& waiting = pending[table.name_hash()];
    waiting.table = &table;
    waiting.events.emplace_back(bytes, bytes + table.size);
}

void Store::publish_events(std::uint64_t author) {
    end_events([&](const EventBatch& batch) { return author != 0 && batch.author == author; });
    for (const auto& [name_hash, waiting] : pending) {
        std::uint32_t row = waiting.table->count();
        for (const std::vector<std::byte>& event : waiting.events) {
            waiting.table->put(row++, event.data());
        }
        const EventBatch batch{name_hash, author, tick(), waiting.events.size()};
        batches->put(batches->count(), &batch);
    }
    pending.clear();
}

void Store::end_events(const std::function<bool(const EventBatch&)>& ends) {
    const auto remove = [](Table& table, std::uint32_t first, std::uint32_t count) {
        const std::uint32_t left = table.count() - count;
        for (std::uint32_t row = first; row < left; ++row) {
            table.put(row, table.read(row + count));
        }
        table.erase({left, count});
    };

    std::map<std::uint64_t, std::uint32_t> kept;
    for (std::uint32_t row = 0; batches->read(row) != nullptr;) {
        const auto batch = read_as<EventBatch>(batches->read(row));
        if (!ends(batch)) {
            kept[batch.table] += static_cast<std::uint32_t>(batch.count);
            ++row;
            continue;
        }
        for (Table& table : tables) {
            if (table.kind == ORR_TABLE_EVENT && !table.is_retired() &&
                table.name_hash() == batch.table) {
                remove(table, kept[batch.table], static_cast<std::uint32_t>(batch.count));
            }
        }
        remove(*batches, row, 1);
    }
}

orr_blob Store::store_blob(orr_bytes content) {
    if (content.size == 0) {
        return 0;
    }
    const orr_blob name = XXH3_64bits(content.data, content.size);
    const std::scoped_lock lock(blob_mutex);
    if (blob_sizes.emplace(name, content.size).second) {
        blobs[name].resize((content.size + 7) / 8);
        std::memcpy(blobs[name].data(), content.data, content.size);
    }
    return name;
}

orr_bytes Store::read_blob(orr_blob blob) const {
    const std::scoped_lock lock(blob_mutex);
    return blobs.contains(blob) ? orr_bytes{blobs.at(blob).data(), blob_sizes.at(blob)}
                                : orr_bytes{};
}

} // namespace plain
