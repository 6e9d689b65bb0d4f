#include "retired_tables.hpp"

#include "table_filler.hpp"

#include "reflection/outcome.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace orrery {
namespace {

bool same_defaults(const orr_layout& a, const orr_layout& b) {
    const std::vector<std::byte> zeros(a.size + 1);
    return std::memcmp(a.defaults != nullptr ? a.defaults : zeros.data(),
                       b.defaults != nullptr ? b.defaults : zeros.data(), a.size) == 0;
}

bool same_declaration(const orr_layout& a, const orr_layout& b) {
    const auto facts = [](const orr_field& field) {
        return std::tuple(view(field.name), field.type, field.offset, field.storage, field.count,
                          field.range, field.min, field.max, view(field.enumerators),
                          view(field.former_names));
    };
    return a.size == b.size && same_defaults(a, b) &&
           std::ranges::equal(
               std::span(a.fields, a.field_count), std::span(b.fields, b.field_count),
               [&](const orr_field& x, const orr_field& y) {
                   return facts(x) == facts(y) &&
                          (x.type != ORR_TYPE_STRUCT || same_declaration(*x.nested, *y.nested));
               });
}

} // namespace

bool same_declaration(const orr_schema& a, const orr_schema& b) {
    return a.kind == b.kind && a.flags == b.flags && same_declaration(*a.layout, *b.layout);
}

std::vector<orr_table> RetiredTables::family_of(std::string_view table) const {
    std::vector<orr_table> family;
    for (const TableInfo& other : WorldReader(world_).tables()) {
        if (other.name().substr(0, other.name().find('.')) == table) {
            family.push_back(other.id);
        }
    }
    return family;
}

void RetiredTables::retire(orr_table table, const std::string& module) {
    control_.retire(table, true);
    tables_.push_back({table, module});
}

void RetiredTables::revert(std::size_t count, orr_table last_table) {
    const orr_state& state = world_.abi();
    const orr_table end = state.table_count(&state) + 1;
    for (orr_table id = last_table + 1; id < end; ++id) {
        control_.retire(id, true);
    }
    control_.in_scope(ORR_SCOPE_LOAD, [&] {
        for (orr_table id = last_table + 1; id < end; ++id) {
            call(state, &orr_state::erase_rows, id, orr_run{0, ORR_MAX_ROWS});
        }
    });
    for (const Retired& table : std::span(tables_).subspan(count)) {
        control_.retire(table.id, false);
    }
    tables_.resize(count);
}

bool RetiredTables::has_rows() const {
    const orr_state& state = world_.abi();
    return std::ranges::any_of(
        tables_, [&](const Retired& table) { return state.row_count(&state, table.id) != 0; });
}

void RetiredTables::migrate() const {
    if (!has_rows()) {
        return;
    }
    const orr_state& state = world_.abi();
    TableFiller filler(world_, *modules_);
    control_.in_scope(ORR_SCOPE_LOAD, [&] {
        for (const auto& [id, module] : tables_) {
            const orr_schema* schema = state.schema(&state, id);
            const CopiedRows rows = WorldReader(world_).copy_rows({id, schema});
            if (!rows.runs.empty()) {
                const TableFiller::Rows earlier{
                    schema, module, rows.runs,
                    reinterpret_cast<const std::byte*>(rows.bytes.data())};
                about("table " + std::string(view(schema->name)), [&] { filler.fill(earlier); });
            }
        }
    });
}

void RetiredTables::clear_rows() const {
    if (!has_rows()) {
        return;
    }
    control_.in_scope(ORR_SCOPE_LOAD, [this] {
        for (const Retired& table : tables_) {
            call(world_.abi(), &orr_state::erase_rows, table.id, orr_run{0, ORR_MAX_ROWS});
        }
    });
}

} // namespace orrery
