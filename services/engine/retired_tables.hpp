#pragma once

#include "state_control.hpp"

#include "kernel/module_set.hpp"

#include <orrery/world.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace orrery {

/// Whether two declarations differ in nothing, not even a default or a range.
bool same_declaration(const orr_schema& a, const orr_schema& b);

/// The tables that reloads have replaced. They are empty but for two moments: during the reload
/// itself, and just after a snapshot from before it is restored.
class RetiredTables {
public:
    RetiredTables(World world, StateControl control, const ModuleSet& modules)
        : world_(world), control_(control), modules_(&modules) {}

    /// A table, those of its owned fields, and that of its changes.
    [[nodiscard]] std::vector<orr_table> family_of(std::string_view table) const;

    /// Frees the name of a table that `module` declared.
    void retire(orr_table table, const std::string& module);

    [[nodiscard]] std::size_t size() const { return tables_.size(); }

    /// Takes back all but the first `count` calls of `retire`, and retires for good the tables that
    /// were added after `last_table`.
    void revert(std::size_t count, orr_table last_table);

    /// Copies their rows to today's tables. After a throw the world is half changed.
    void migrate() const;

    void clear_rows() const;

private:
    struct Retired {
        orr_table id;
        std::string module;
    };

    [[nodiscard]] bool has_rows() const;

    World world_;
    StateControl control_;
    const ModuleSet* modules_;
    std::vector<Retired> tables_;
};

} // namespace orrery
