#include "table_roles.hpp"

#include "engine/module_search.hpp"
#include "kernel/module.hpp"

namespace orrery::studio {

std::vector<TableInfo> tables_of_kind(World world, std::uint32_t kind) {
    const orr_state& state = world.abi();
    std::vector<TableInfo> tables;
    for (orr_table id = 1; id <= state.table_count(&state); ++id) {
        const orr_schema* schema = state.schema(&state, id);
        if (schema->kind == kind && (schema->flags & ORR_TABLE_RETIRED) == 0) {
            tables.push_back({id, schema});
        }
    }
    return tables;
}

bool is_kept(const TableInfo& table) {
    const std::uint32_t flags = table.schema->flags;
    return (flags & ORR_TABLE_WORKING) != 0 ||
           ((flags & ORR_TABLE_GUARDED) != 0 && table.name() != "parent") ||
           (table.is_local() && table.schema->kind == ORR_TABLE_COMPONENT);
}

bool is_heading(const TableInfo& table) {
    return table.name() == "name" || table.name() == "parent" || table.name() == "layer";
}

ModuleOffers offers_of_own_modules() {
    ModuleOffers offers;
    find_own_module([&](const orr_module& module) {
        for (const orr_schema* schema : std::span(module.tables, module.table_count)) {
            if (schema->kind == ORR_TABLE_COMPONENT && !is_kept({0, schema})) {
                offers.components.push_back(
                    {std::string(view(schema->name)), std::string(view(module.name))});
            }
        }
        for (const orr_str type : names_in(module.file_types)) {
            if (view(type).starts_with('.')) {
                offers.file_endings.emplace(view(type));
            }
        }
        return false;
    });
    return offers;
}

} // namespace orrery::studio
