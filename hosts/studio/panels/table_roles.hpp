// Which tables the property grid shows, and where.
#pragma once

#include "reflection/world_reader.hpp"

#include <set>
#include <string>
#include <vector>

namespace orrery::studio {

/// The standard ones first, then in the order in which their modules started.
std::vector<TableInfo> tables_of_kind(World world, std::uint32_t kind);

/// Whether the engine or a subsystem keeps it, so that people may only look.
bool is_kept(const TableInfo& table);

/// `name`, `parent` and `layer`, which stand above an entity's components.
bool is_heading(const TableInfo& table);

/// What our modules have to offer, whether they run or not.
struct ModuleOffers {
    struct Component {
        std::string name;
        std::string module;
    };

    std::vector<Component> components;
    std::set<std::string> file_endings;
};

/// It opens each module's library.
ModuleOffers offers_of_own_modules();

} // namespace orrery::studio
