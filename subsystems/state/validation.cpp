#include "validation.hpp"

#include <orrery/components.hpp>
#include <orrery/tagged_table.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace orrery::state {
namespace {

[[noreturn]] void refuse(const Table& table, std::uint32_t row, const std::string& cause) {
    throw Error("row " + std::to_string(row) + " of " + table.name() + ' ' + cause);
}

void check_counts_from_zero(const Table& table, std::uint64_t count) {
    if (const std::uint32_t beyond = table.next_present(table.row_count());
        beyond != ORR_MAX_ROWS) {
        refuse(table, beyond, "is out of range");
    }
    if (table.row_count() != count) {
        throw Error(table.name() + " has " + std::to_string(table.row_count()) +
                    " rows where it must have " + std::to_string(count));
    }
}

/// Each slot up to the highest ever used is either occupied or free.
void check_slots(const Table& occupants, const Table& free_slots) {
    const std::uint64_t slots = std::uint64_t{occupants.row_count()} + free_slots.row_count();
    for (const Table* table : {&occupants, &free_slots}) {
        table->each_row([&](std::uint32_t slot, const std::byte* row) {
            if (slot >= slots) {
                refuse(*table, slot, "is out of range");
            }
            if (occupants.read(slot) != nullptr && free_slots.read(slot) != nullptr) {
                refuse(free_slots, slot, "frees a slot that is in use");
            }
            if (*reinterpret_cast<const std::uint32_t*>(row) == 0) {
                refuse(*table, slot, "has generation zero");
            }
        });
    }
}

void check_parents(const Table& parents, const Table& occupants, std::uint32_t slots) {
    // Each entity is marked with the first walk that reached it, so that none is walked twice.
    std::vector<std::uint32_t> walked_from(slots, ORR_MAX_ROWS);
    parents.each_row([&](std::uint32_t start, const std::byte*) {
        for (std::uint32_t slot = start; walked_from[slot] == ORR_MAX_ROWS;) {
            walked_from[slot] = start;
            const auto* parent = parents.read_as<Parent>(slot);
            if (parent == nullptr) {
                return;
            }
            const auto* occupant = occupants.read_as<Occupant>(parent->entity.slot);
            if (occupant == nullptr || occupant->generation != parent->entity.generation) {
                refuse(parents, slot, "names a parent that is not alive");
            }
            slot = parent->entity.slot;
            if (walked_from[slot] == start) {
                refuse(parents, slot, "is in a cycle of parents");
            }
        }
    });
}

/// The runs that owners hold must cover the rows of `owned`, each once.
void check_runs(const Table& owned, std::vector<orr_run> runs) {
    std::ranges::sort(runs, {}, &orr_run::first);
    std::uint64_t end = 0;
    std::uint64_t total = 0;
    for (const orr_run run : runs) {
        std::uint32_t present = 0;
        if (fits(run) && run.first >= end) {
            owned.each_row([&](std::uint32_t, const std::byte*) { ++present; }, run);
        }
        if (present != run.count) {
            refuse(owned, run.first, "starts a run that overlaps another or has absent rows");
        }
        end = run.first + run.count;
        total += run.count;
    }
    if (total != owned.row_count()) {
        throw Error(owned.name() + " has rows that nothing owns");
    }
}

const char* fault_in(const Leaf& leaf, const std::byte* row) {
    const orr_field& field = *leaf.field;
    const std::byte* bytes = row + leaf.offset;
    if (field.storage == ORR_STORAGE_BLOB || field.storage == ORR_STORAGE_OWNED) {
        return nullptr;
    }
    if (field.type == ORR_TYPE_BOOL && *bytes > std::byte{1}) {
        return "is neither true nor false";
    }
    if (field.type == ORR_TYPE_ENUM && *reinterpret_cast<const std::uint32_t*>(bytes) >
                                           std::ranges::count(view(field.enumerators), ',')) {
        return "is none of its choices";
    }
    if (field.type == ORR_TYPE_TAGGED &&
        reinterpret_cast<const orr_tagged*>(bytes)->tag > ORR_TAG_TABLE) {
        return "has an unknown tag";
    }
    return nullptr;
}

/// Empty unless the leaf holds a table that is not sound. Any number of rows may name one large
/// table, so those in `seen` are passed over.
std::string fault_in_table(const Leaf& leaf, const std::byte* row, const BlobStore& blobs,
                           std::set<orr_blob>& seen) {
    const auto* tagged = reinterpret_cast<const Tagged*>(row + leaf.offset);
    if (leaf.field->type != ORR_TYPE_TAGGED || tagged->tag() != ORR_TAG_TABLE ||
        !seen.insert(tagged->entries().blob).second) {
        return "";
    }
    try {
        return check_table(blobs.text(tagged->entries().blob)) ? "" : "a NaN or an infinity";
    } catch (const Error& error) {
        return error.what();
    }
}

void check_fields(const Table& table, const BlobStore& blobs, std::set<orr_blob>& seen) {
    table.each_row([&](std::uint32_t number, const std::byte* row) {
        for (const Leaf& leaf : table.layout().leaves()) {
            if (const char* fault = fault_in(leaf, row)) {
                refuse(table, number, "has a field \"" + leaf.path + "\" that " + fault);
            }
        }
        for (const Leaf& leaf : table.layout().blob_leaves()) {
            const orr_blob blob = RowLayout::blob_at(leaf, row);
            if (blob != 0 && blobs.read(blob).empty()) {
                refuse(table, number, "has a field \"" + leaf.path + "\" whose content is missing");
            }
            if (const std::string fault = fault_in_table(leaf, row, blobs, seen); !fault.empty()) {
                refuse(table, number, "has a broken field \"" + leaf.path + "\": " + fault);
            }
        }
    });
}

void check_events(const TableSet& tables) {
    const Table& batches = tables.standard<EventBatch>();
    check_counts_from_zero(batches, batches.row_count());
    std::map<std::uint64_t, std::uint64_t> counts;
    batches.each_row([&](std::uint32_t, const std::byte* row) {
        const auto& batch = *reinterpret_cast<const EventBatch*>(row);
        counts[batch.table] += std::min<std::uint64_t>(batch.count, ORR_MAX_ROWS);
    });
    for (const auto& table : tables.all()) {
        if (table->schema().kind == ORR_TABLE_EVENT && !table->is_retired()) {
            check_counts_from_zero(*table, counts[table->name_hash()]);
        }
    }
}

void check_owned_rows(const TableSet& tables) {
    std::map<orr_table, std::vector<orr_run>> runs;
    for (const auto& table : tables.all()) {
        for (const OwnedField& field : table->owned_fields()) {
            std::vector<orr_run>& held = runs[field.rows->id()];
            table->each_row([&](std::uint32_t, const std::byte* row) {
                if (const auto run = *reinterpret_cast<const orr_run*>(row + field.offset);
                    run.count != 0) {
                    held.push_back(run);
                }
            });
        }
    }
    for (const auto& [id, held] : runs) {
        check_runs(*tables.find(id), held);
    }
}

} // namespace

void validate(const TableSet& tables, const BlobStore& blobs) {
    const Table& occupants = tables.standard<Occupant>();
    const Table& free_slots = tables.standard<FreeSlot>();
    check_slots(occupants, free_slots);

    std::set<orr_blob> seen_tables;
    for (const auto& table : tables.all()) {
        if (table->is_retired()) {
            continue;
        }
        if (table->schema().kind == ORR_TABLE_SINGLETON) {
            check_counts_from_zero(*table, 1);
        }
        if (table->schema().kind == ORR_TABLE_COMPONENT) {
            table->each_row([&](std::uint32_t slot, const std::byte*) {
                if (occupants.read(slot) == nullptr) {
                    refuse(*table, slot, "belongs to no entity");
                }
            });
        }
        check_fields(*table, blobs, seen_tables);
    }
    check_parents(tables.standard<Parent>(), occupants,
                  occupants.row_count() + free_slots.row_count());
    check_owned_rows(tables);
    check_events(tables);

    if (tables.standard<WorldClock>().read_as<WorldClock>(0)->tick_rate == 0) {
        throw Error("the clock's tick rate is zero");
    }
}

} // namespace orrery::state
