#include "query.hpp"

#include "protocol/wire_value.hpp"
#include "reflection/expression.hpp"

#include <fmt/core.h>

#include <optional>

namespace orrery {
namespace {

constexpr std::uint32_t default_limit = 1000;

/// A page also ends at these, so that it fits gRPC's usual 4 MiB and holds up the world only
/// briefly.
constexpr std::size_t most_bytes = std::size_t{1} << 20U;
constexpr std::uint32_t most_rows_looked_at = 20000;

std::vector<TableInfo> tables_of(const WorldReader& reader, const api::QueryRequest& request) {
    std::vector<TableInfo> tables;
    for (const std::string& name : request.components()) {
        tables.push_back(request.components_size() == 1 ? reader.table(name)
                                                        : reader.component(name));
    }
    return tables;
}

void describe_row(const WorldReader& reader, const std::vector<TableInfo>& tables, Entity entity,
                  api::Row& row) {
    if (entity) {
        row.set_entity(to_string(entity));
        if (const std::string label = reader.world().label(entity); label != row.entity()) {
            row.set_name(as_utf8(label));
        }
    }
    for (const TableInfo& table : tables) {
        add_member(
            *row.mutable_components(), table.name(),
            read_place(reader.world(), whole_row(*table.schema), reader.row(table, row.row())));
    }
}

} // namespace

api::QueryReply run_query(const WorldReader& reader, const api::QueryRequest& request) {
    const std::vector<TableInfo> tables = tables_of(reader, request);
    const std::vector<TableInfo> walked =
        tables.empty() ? std::vector{reader.table("entity")} : tables;
    const bool of_entities = walked.front().schema->kind == ORR_TABLE_COMPONENT;
    std::optional<Expression> filter;
    if (!request.where().empty()) {
        if (!of_entities) {
            throw Error(fmt::format("only a query of components can be filtered, and {} is not one",
                                    walked.front().name()));
        }
        filter.emplace(request.where());
        filter->check(reader, true);
    }

    api::QueryReply reply;
    const std::uint32_t limit = request.limit() != 0 ? request.limit() : default_limit;
    std::size_t bytes = 0;
    std::uint32_t looked_at = 0;
    reader.each_row(walked, request.start(), [&](std::uint32_t number) {
        if (std::cmp_equal(reply.rows_size(), limit) || bytes > most_bytes ||
            looked_at++ == most_rows_looked_at) {
            reply.set_next(number);
            return false;
        }
        const Entity entity = of_entities ? reader.world().entity_at(number) : Entity{};
        if (!filter || filter->holds(reader, entity)) {
            api::Row& row = *reply.add_rows();
            row.set_row(number);
            describe_row(reader, tables, entity, row);
            bytes += row.ByteSizeLong();
        }
        return true;
    });
    return reply;
}

} // namespace orrery
