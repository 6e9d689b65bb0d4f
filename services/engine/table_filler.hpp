#pragma once

#include "kernel/module_set.hpp"
#include "reflection/world_reader.hpp"

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace orrery {

/// Puts rows that have an earlier layout into today's tables, by the rules of
/// <orrery/abi/migration.h>. It serves saves and reloads alike, in an ORR_SCOPE_LOAD.
class TableFiller {
public:
    /// The rows of one table, one after another.
    struct Rows {
        const orr_schema* schema = nullptr;
        std::string_view module; ///< The one that declared it.
        std::span<const orr_run> runs;
        const std::byte* bytes = nullptr;
    };

    TableFiller(World world, const ModuleSet& modules) : reader_(world), modules_(&modules) {}

    /// A table must come before those of its owned fields. Returns today's table if it took the
    /// rows as they were, and otherwise zero. Throws if a value would be lost.
    orr_table fill(const Rows& rows);

private:
    WorldReader reader_;
    const ModuleSet* modules_;
    std::map<std::string, std::string> owned_names_; ///< Today's, by the earlier ones.
};

} // namespace orrery
