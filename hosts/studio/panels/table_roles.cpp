#include "table_roles.hpp"

#include "engine/module_search.hpp"
#include "kernel/module.hpp"

#include <algorithm>
#include <array>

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
    // No flag marks what a subsystem keeps for itself. A plugin's table says so by its ending.
    constexpr std::array<std::string_view, 5> of_subsystems{
        "character_burden", "physics_last_settings", "playback", "tile_box", "unfolded"};
    const std::string_view name = table.name();
    return ((table.schema->flags & ORR_TABLE_GUARDED) != 0 && name != "parent") ||
           (table.is_local() && table.schema->kind == ORR_TABLE_COMPONENT) ||
           name.ends_with("_state") || std::ranges::count(of_subsystems, name) != 0;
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
