// What a barrier and a load check.
#include "store.hpp"

#include <orrery/tagged_table.hpp>

#include <algorithm>
#include <cmath>

namespace plain {
namespace {

template <class Number> bool all_finite(const std::byte* bytes, std::size_t size) {
    for (std::size_t offset = 0; offset < size; offset += sizeof(Number)) {
        if (!std::isfinite(read_as<Number>(bytes + offset))) {
            return false;
        }
    }
    return true;
}

/// Throws if the table is not in the format.
bool is_finite_table(const Store& store, const std::byte* tagged) {
    return orrery::check_table(orrery::as_text(store.read_blob(read_as<orr_blob>(tagged + 8))));
}

bool is_finite(const Store& store, const orr_field& field, const std::byte* bytes) {
    if (field.storage > ORR_STORAGE_FIXED) {
        return true;
    }
    if (field.type == ORR_TYPE_TAGGED) {
        const auto tag = read_as<std::uint32_t>(bytes);
        if (tag == ORR_TAG_TABLE) {
            return is_finite_table(store, bytes);
        }
        if (tag == ORR_TAG_ROTATION) {
            return all_finite<float>(bytes + 8, 16);
        }
        return (tag != ORR_TAG_NUMBER && tag != ORR_TAG_VECTOR) ||
               all_finite<double>(bytes + 8, 24);
    }
    if (field.type == ORR_TYPE_F64 || field.type == ORR_TYPE_DVEC3) {
        return all_finite<double>(bytes, orr_element_size(&field));
    }
    return field.type < ORR_TYPE_F32 || field.type > ORR_TYPE_COLOR ||
           all_finite<float>(bytes, orr_element_size(&field));
}

void check_element(const Store& store, const Table& table, std::uint32_t row,
                   const Element& element, const std::byte* bytes) {
    bool finite = false;
    try {
        finite = is_finite(store, *element.field, bytes);
    } catch (const Error& error) {
        throw Broken({ORR_VIOLATION_STRUCTURE, table.id, row, element.offset}, error.what());
    }
    if (!finite) {
        throw Broken({ORR_VIOLATION_NOT_FINITE, table.id, row, element.offset},
                     "wrote a NaN or an infinity to " + table.name);
    }
}

void require(bool holds, const Table& table, const char* otherwise) {
    if (!holds) {
        throw Error(table.name + " " + otherwise);
    }
}

bool is_possible(const Store& store, const orr_field& field, const std::byte* bytes) {
    const auto is_known = [&](const std::byte* name) {
        return read_as<orr_blob>(name) == 0 || store.read_blob(read_as<orr_blob>(name)).size != 0;
    };
    if (field.storage == ORR_STORAGE_BLOB || field.type == ORR_TYPE_TEXT ||
        field.type == ORR_TYPE_RESOURCE) {
        return is_known(bytes);
    }
    switch (field.type) {
    case ORR_TYPE_BOOL:
        return read_as<std::uint8_t>(bytes) <= 1;
    case ORR_TYPE_ENUM:
        return read_as<std::uint32_t>(bytes) <=
               std::ranges::count(orrery::view(field.enumerators), ',');
    case ORR_TYPE_TAGGED:
        if (read_as<std::uint32_t>(bytes) == ORR_TAG_TABLE) {
            return is_known(bytes + 8) && is_finite_table(store, bytes);
        }
        return read_as<std::uint32_t>(bytes) == ORR_TAG_TEXT
                   ? is_known(bytes + 8)
                   : read_as<std::uint32_t>(bytes) <= ORR_TAG_ROTATION;
    default:
        return true;
    }
}

void validate_entities(const Store& store) {
    const std::uint32_t slots = store.occupants->count() + store.free_slots->count();
    for (std::uint32_t slot = 0; slot < slots; ++slot) {
        const std::byte* occupant = store.occupants->read(slot);
        const std::byte* row = occupant != nullptr ? occupant : store.free_slots->read(slot);
        require(row != nullptr && read_as<std::uint32_t>(row) != 0, *store.occupants,
                "has a slot that is neither in use nor free, or has no generation");
    }
    for (const std::uint32_t slot : store.parents->present()) {
        std::uint32_t depth = 0;
        for (Entity at = store.entity_at(slot); store.parents->read(at.slot) != nullptr;) {
            at = store.parent_of(at);
            require(store.alive(at) && ++depth < slots, *store.parents,
                    "names a dead entity, or has a cycle");
        }
    }
}

void validate_owned(const Table& table) {
    std::vector<std::uint32_t> held;
    for (const auto& [offset, rows] : table.owner->owned) {
        for (const std::uint32_t row : table.owner->present()) {
            const auto run = read_as<orr_run>(table.owner->read(row) + offset);
            if (rows == &table) {
                const std::vector<std::uint32_t> there = table.present(run);
                require(there.size() == run.count, table, "lacks rows of a run");
                held.insert(held.end(), there.begin(), there.end());
            }
        }
    }
    std::ranges::sort(held);
    require(held == table.present(), table, "has a row with no owner, or with several");
}

std::uint64_t events_in_batches(const Store& store, const Table& table) {
    std::uint64_t events = 0;
    for (const std::uint32_t row : store.batches->present()) {
        const auto batch = read_as<orrery::EventBatch>(store.batches->read(row));
        events += batch.table == table.name_hash() ? batch.count : 0;
    }
    return events;
}

void validate_table(const Store& store, const Table& table) {
    for (const std::uint32_t row : table.present()) {
        require(table.kind != ORR_TABLE_COMPONENT || store.entity_at(row), table,
                "has a row without an entity");
        for (const Element& element : table.schema.elements()) {
            require(is_possible(store, *element.field, table.read(row) + element.offset), table,
                    "has a value that its field cannot hold");
        }
    }
    const bool counts_from_zero = table.find_gap(1) == table.count();
    if (table.kind == ORR_TABLE_SINGLETON) {
        require(counts_from_zero && table.count() == 1, table, "must have row 0 alone");
    } else if (table.kind == ORR_TABLE_EVENT) {
        require(counts_from_zero && table.count() == events_in_batches(store, table), table,
                "does not match its batches");
    } else if (table.kind == ORR_TABLE_OWNED) {
        validate_owned(table);
    } else if (&table == store.batches) {
        require(counts_from_zero, table, "has a gap");
    }
}

} // namespace

void Store::check_finite() const {
    for (const Table& table : tables) {
        for (const auto& [number, block] : table.blocks) {
            for (std::uint32_t i = 0; block.changed_at == cursor && i < ORR_BLOCK_ROWS; ++i) {
                for (const Element& element : table.schema.elements()) {
                    check_element(*this, table, number * ORR_BLOCK_ROWS + i, element,
                                  &block.rows[i * table.size + element.offset]);
                }
            }
        }
    }
}

void Store::validate() const {
    validate_entities(*this);
    for (const auto& [name, table] : by_name) {
        validate_table(*this, *table);
    }
    require(read_as<orr_clock>(clock->read(0)).tick_rate != 0, *clock, "has no tick rate");
}

} // namespace plain
