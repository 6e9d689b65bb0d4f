#include "probe.hpp"

#include "protocol/wire_value.hpp"

#include <fmt/core.h>

namespace orrery {
namespace {

constexpr std::uint32_t most_hashes = 4096;
constexpr std::uint64_t all_blocks = ORR_MAX_ROWS / ORR_BLOCK_ROWS;

struct RowName {
    std::string entity;
    std::string label;
};

RowName name_row(const WorldReader& reader, const TableInfo& table, std::uint32_t row);

/// Visits the owned fields at or below `place`.
template <class Visit> void each_owned_field(const Place& place, const Visit& visit) {
    if (place.field.storage == ORR_STORAGE_OWNED) {
        visit(place);
    } else if (place.field.type == ORR_TYPE_STRUCT && place.field.storage == ORR_STORAGE_FIXED) {
        for (std::uint32_t i = 0; i < place.field.count; ++i) {
            each_owned_field(element(place, i), visit);
        }
    } else if (place.field.type == ORR_TYPE_STRUCT && place.field.storage == ORR_STORAGE_SINGLE) {
        for (const Place& member : members(place)) {
            each_owned_field(member, visit);
        }
    }
}

/// An owned row is named from the row that owns it, which has to be searched for.
RowName name_owned_row(const WorldReader& reader, const TableInfo& table, std::uint32_t row) {
    std::string_view outer = table.name();
    do {
        outer = outer.substr(0, outer.rfind('.'));
    } while (reader.find_table(outer).schema == nullptr);
    const TableInfo owners = reader.find_table(outer);

    RowName name{"", fmt::format("{}[{}]", table.name(), row)};
    each_owned_field(whole_row(*owners.schema), [&](const Place& field) {
        reader.each_row({owners}, 0, [&](std::uint32_t owner) {
            const auto run = load<orr_run>(reader.row(owners, owner) + field.field.offset);
            const bool owns = field.route == table.name() && row - run.first < run.count;
            if (owns) {
                name = name_row(reader, owners, owner);
                name.label +=
                    fmt::format("{}[{}]", field.label.substr(outer.size()), row - run.first);
            }
            return !owns;
        });
    });
    return name;
}

RowName name_row(const WorldReader& reader, const TableInfo& table, std::uint32_t row) {
    switch (table.schema->kind) {
    case ORR_TABLE_COMPONENT:
        return {reader.world().label(reader.world().entity_at(row)), std::string(table.name())};
    case ORR_TABLE_OWNED:
        return name_owned_row(reader, table, row);
    case ORR_TABLE_SINGLETON:
        return {"", std::string(table.name())};
    default:
        return {"", fmt::format("{}[{}]", table.name(), row)};
    }
}

void list_tables(const Engine& engine, v1::Finding& finding) {
    for (const TableInfo& table : engine.reader().tables()) {
        if (const std::uint64_t hash = engine.control().hash_blocks(table.id); hash != 0) {
            v1::Finding::TableHash& entry = *finding.add_tables();
            entry.set_table(std::string(table.name()));
            entry.set_hash(hash);
        }
    }
}

void list_blocks(const Engine& engine, const v1::Question::Blocks& asked, v1::Finding& finding) {
    if (asked.count() > most_hashes ||
        asked.first() + std::uint64_t{asked.width()} * asked.count() > all_blocks) {
        throw Error(
            fmt::format("ask for at most {} hashes, of blocks below {}", most_hashes, all_blocks));
    }
    const orr_table id = engine.reader().find_table(asked.table()).id;
    for (std::uint32_t i = 0; i < asked.count(); ++i) {
        finding.add_blocks(
            engine.control().hash_blocks(id, {asked.first() + i * asked.width(), asked.width()}));
    }
}

void list_rows(const WorldReader& reader, const v1::Question::Rows& asked, v1::Finding& finding) {
    const TableInfo table = reader.find_table(asked.table());
    for (std::uint32_t i = 0;
         table.schema != nullptr && asked.block() < all_blocks && i < ORR_BLOCK_ROWS; ++i) {
        const std::uint32_t number = asked.block() * ORR_BLOCK_ROWS + i;
        if (const std::byte* bytes = reader.row(table, number)) {
            const RowName name = name_row(reader, table, number);
            v1::Finding::Row& row = *finding.add_rows();
            row.set_row(number);
            row.set_entity(as_utf8(name.entity));
            row.set_label(name.label);
            to_wire(read_place(reader.world(), whole_row(*table.schema), bytes),
                    *row.mutable_value());
        }
    }
}

} // namespace

v1::Finding answer(const Engine& engine, const v1::Question& question) {
    v1::Finding finding;
    if (question.has_blocks()) {
        list_blocks(engine, question.blocks(), finding);
    } else if (question.has_rows()) {
        list_rows(engine.reader(), question.rows(), finding);
    } else {
        list_tables(engine, finding);
    }
    return finding;
}

} // namespace orrery
