#pragma once

#include "scope.hpp"

#include <xxhash.h>

namespace plain {

/// The calls of `orr_state`, which documents them.
class State {
public:
    State(Store& store, Scope& scope) : store_(&store), scope_(&scope) {}

    void add_table(const orr_schema* schema, orr_table* id) {
        const std::string name(orrery::view(schema->name));
        if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos ||
            name.empty() || schema->kind == ORR_TABLE_OWNED) {
            throw Error("table \"" + name + "\" has a name or a kind that cannot be added");
        }
        if (scope_->is_open() && store_->find(name) == nullptr) {
            throw Error("table \"" + name + "\" can only be added between ticks");
        }
        *id = store_->add(name, *schema).id;
    }

    orr_table find_table(std::string_view name) {
        const Table* table = store_->find(name);
        return table != nullptr ? table->id : 0;
    }

    std::uint32_t table_count() { return static_cast<std::uint32_t>(store_->tables.size()); }

    const orr_schema* schema(orr_table id) {
        const Table* table = store_->find(id);
        return table != nullptr ? &table->schema.abi() : nullptr;
    }

    std::uint32_t row_count(orr_table id) {
        const Table* table = scope_->to_read(id);
        return table != nullptr ? table->count() : 0;
    }

    /// A view is one block.
    bool next_view(orr_query* query, orr_view* view) {
        std::vector<Table*> tables;
        for (const orr_term& term : std::span(query->terms, query->term_count)) {
            tables.push_back(term.mode == ORR_TERM_WRITE ? to_open(term.table)
                                                         : scope_->to_read(term.table));
        }
        if (tables.empty() || std::ranges::count(tables, nullptr) != 0) {
            return false;
        }
        const Blocks& blocks = tables[0]->blocks;
        for (auto block = blocks.lower_bound(query->next / ORR_BLOCK_ROWS);
             block != blocks.end() && block->first * ORR_BLOCK_ROWS < query->end; ++block) {
            if (fill_view(*query, tables, block->first, *view)) {
                query->next = view->first + ORR_BLOCK_ROWS;
                return true;
            }
        }
        return false;
    }

    const std::byte* read_row(orr_table id, std::uint32_t row) {
        const Table* table = scope_->to_read(id);
        return table != nullptr ? table->read(row) : nullptr;
    }

    std::byte* write_row(orr_table id, std::uint32_t row) {
        Table* table = to_open(id);
        return table != nullptr && table->read(row) != nullptr ? table->open(row) : nullptr;
    }

    void gather(orr_table id, const std::uint32_t* rows, std::uint32_t count, std::byte* out) {
        const Table* table = scope_->to_read(id);
        for (std::uint32_t i = 0; table != nullptr && i < count; ++i) {
            std::memset(out + i * table->size, 0, table->size);
            if (const std::byte* row = table->read(rows[i])) {
                std::memcpy(out + i * table->size, row, table->size);
            }
        }
    }

    void scatter(orr_table id, const std::uint32_t* rows, std::uint32_t count,
                 const std::byte* values) {
        Table* table = to_open(id);
        for (std::uint32_t i = 0; table != nullptr && i < count; ++i) {
            const std::byte* row = table->read(rows[i]);
            if (row != nullptr && std::memcmp(row, values + i * table->size, table->size) != 0) {
                table->put(rows[i], values + i * table->size);
            }
        }
    }

    void put_rows(orr_table id, orr_run run, const std::byte* values) {
        Table& table = numbered(id, run);
        for (std::uint32_t i = 0; i < run.count; ++i) {
            const std::byte* value = values != nullptr ? values + i * table.size : nullptr;
            scope_->is_load() ? table.put_raw(run.first + i, value)
                              : table.put(run.first + i, value);
        }
    }

    void erase_rows(orr_table id, orr_run run) {
        Table& table = numbered(id, run);
        scope_->is_load() ? table.erase_raw(run) : table.erase(run);
    }

    std::uint32_t find_gap(orr_table id, std::uint32_t count) {
        const Table* table = scope_->to_read(id);
        return table != nullptr ? table->find_gap(count) : 0;
    }

    void resize_owned(orr_table id, std::uint32_t row, std::uint32_t offset, std::uint32_t count) {
        to_change(id).resize_owned(row, offset, count);
    }

    void spawn(std::uint32_t count, orr_entity* entities) {
        const std::uint32_t first = to_change(store_->occupants->id).find_gap(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            entities[i] = orrery::to_abi(store_->occupy(first + i));
        }
    }

    void despawn(orr_entity entity) {
        if (scope_->to_write(store_->occupants->id) != nullptr) {
            scope_->defer([this, entity] { store_->despawn(orrery::from_abi(entity)); });
        }
    }

    void attach(orr_table id, const orr_entity* entities, std::uint32_t count,
                const std::byte* values, std::uint32_t stride) {
        Table* table = of_kind(id, ORR_TABLE_COMPONENT);
        for (std::size_t i = 0; table != nullptr && i < count; ++i) {
            const auto* value =
                values != nullptr
                    ? values + i * stride
                    : static_cast<const std::byte*>(table->schema.abi().layout->defaults);
            const auto change = [this, table, entity = orrery::from_abi(entities[i]),
                                 copy = std::vector(value, value + table->size)] {
                store_->attach(*table, entity, copy.data());
            };
            // A dead parent despawns the child, which waits for the barrier.
            const Entity parent = table == store_->parents ? read_as<Entity>(value) : Entity{};
            scope_->defer(change, [this, change, parent] {
                return (!parent || store_->alive(parent)) && (change(), true);
            });
        }
    }

    void detach(orr_table id, orr_entity entity) {
        if (Table* table = of_kind(id, ORR_TABLE_COMPONENT)) {
            const auto change = [this, table, entity] {
                store_->detach(*table, orrery::from_abi(entity));
            };
            scope_->defer(change, [change] { return change(), true; });
        }
    }

    void emit(orr_table id, const std::byte* events, std::uint32_t count) {
        Table* table = of_kind(id, ORR_TABLE_EVENT);
        for (std::size_t i = 0; table != nullptr && i < count; ++i) {
            const std::byte* event = events + i * table->size;
            scope_->defer([this, table, copy = std::vector(event, event + table->size)] {
                store_->emit(*table, copy.data());
            });
        }
    }

    void watch(orr_table id, orr_table* changes) {
        Table* table = store_->find(id);
        if (table == nullptr || table->kind != ORR_TABLE_COMPONENT || table->is_local() ||
            table == store_->occupants || scope_->is_open()) {
            throw Error("only a component of the world can be watched, and only during start");
        }
        orr_schema events = orrery::schema_of<orrery::Change>;
        events.kind = ORR_TABLE_EVENT;
        *changes = store_->add(table->name + ".changes", events).id;
    }

    bool is_alive(orr_entity entity) { return store_->alive(orrery::from_abi(entity)); }
    orr_entity entity_at(std::uint32_t slot) { return orrery::to_abi(store_->entity_at(slot)); }

    orr_entity find_entity(std::string_view name) {
        const orr_blob wanted = XXH3_64bits(name.data(), name.size());
        for (const std::uint32_t slot : store_->names->present()) {
            if (read_as<orr_blob>(store_->names->read(slot)) == wanted) {
                return entity_at(slot);
            }
        }
        return {};
    }

    std::uint32_t children(orr_entity parent, orr_entity* out, std::uint32_t capacity) {
        std::uint32_t count = 0;
        for (const Entity child : store_->children(orrery::from_abi(parent))) {
            if (count++ < capacity) {
                *out++ = orrery::to_abi(child);
            }
        }
        return count;
    }

    void world_transform(orr_entity start, orr_transform* out) {
        const Table* transforms = scope_->to_read(store_->transforms->id);
        orrery::Transform world;
        for (Entity at = orrery::from_abi(start); transforms != nullptr && store_->alive(at);
             at = store_->parent_of(at)) {
            if (const std::byte* row = transforms->read(at.slot)) {
                const auto local = read_as<orrery::Transform>(row);
                world = at.slot == start.slot ? local : compose(local, world);
            }
        }
        *out = std::bit_cast<orr_transform>(world);
    }

    orr_blob store_blob(orr_bytes content) { return store_->store_blob(content); }
    orr_bytes read_blob(orr_blob blob) { return store_->read_blob(blob); }
    std::uint64_t change_cursor() { return store_->cursor; }

    bool changed_since(orr_table id, std::uint64_t cursor, std::uint32_t from, orr_run* changed) {
        const Table* table = scope_->to_read(id);
        if (table == nullptr) {
            return false;
        }
        for (auto block = table->blocks.lower_bound(from / ORR_BLOCK_ROWS);
             block != table->blocks.end(); ++block) {
            if (block->second.changed_at >= cursor) {
                *changed = {block->first * ORR_BLOCK_ROWS, ORR_BLOCK_ROWS};
                return true;
            }
        }
        return false;
    }

    void push_access(const orr_access* access) { scope_->push(*access); }
    void pop_access() { scope_->pop(); }
    void settle() { scope_->settle(); }

private:
    static bool fill_view(const orr_query& query, const std::vector<Table*>& tables,
                          std::uint32_t block, orr_view& view) {
        view = {.first = block * ORR_BLOCK_ROWS, .count = ORR_BLOCK_ROWS};
        for (std::uint32_t i = 0; i < ORR_BLOCK_ROWS; ++i) {
            const bool within = view.first + i >= query.next && view.first + i < query.end;
            view.mask[0] |= within ? std::uint64_t{1} << i : 0;
        }
        for (std::size_t i = 0; i < tables.size(); ++i) {
            const std::uint64_t mask = tables[i]->mask(block);
            view.mask[0] &= query.terms[i].mode == ORR_TERM_WITHOUT ? ~mask : mask;
        }
        for (std::size_t i = 0; view.mask[0] != 0 && i < tables.size(); ++i) {
            if (query.terms[i].mode != ORR_TERM_WITHOUT) {
                Block& rows = tables[i]->blocks.at(block);
                view.rows[i] = rows.rows.data();
                if (query.terms[i].mode == ORR_TERM_WRITE) {
                    rows.changed_at = *tables[i]->now;
                }
            }
        }
        return view.mask[0] != 0;
    }

    Table* to_open(orr_table id) {
        Table* table = scope_->to_write(id);
        if (table != nullptr && (table->is_guarded() || table->kind == ORR_TABLE_EVENT)) {
            return scope_->refuse(id,
                                  "opened " + table->name + ", which cannot be written in place");
        }
        return table;
    }

    Table* of_kind(orr_table id, std::uint32_t kind) {
        Table* table = scope_->to_write(id);
        if (table != nullptr && (table->kind != kind || table == store_->occupants)) {
            return scope_->refuse(id, "used " + table->name + " as another kind of table");
        }
        return table;
    }

    Table& to_change(orr_table id) {
        Table* table = scope_->to_write(id);
        if (table == nullptr) {
            throw Error("that table cannot be written now");
        }
        return *table;
    }

    Table& numbered(orr_table id, orr_run run) {
        Table& table = to_change(id);
        if (!scope_->is_load() && (table.kind != ORR_TABLE_ROWS || table.is_guarded())) {
            throw Error(table.name + " does not take rows by number");
        }
        if (std::uint64_t{run.first} + run.count > ORR_MAX_ROWS) {
            throw Error("those rows of " + table.name + " are out of range");
        }
        return table;
    }

    Store* store_;
    Scope* scope_;
};

} // namespace plain
