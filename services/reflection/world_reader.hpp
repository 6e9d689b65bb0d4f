// Finds entities, tables and values by the names that people use.
#pragma once

#include "field_reader.hpp"
#include "path.hpp"
#include "value.hpp"

#include <orrery/world.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

struct TableInfo {
    orr_table id = 0;
    const orr_schema* schema = nullptr;

    [[nodiscard]] std::string_view name() const { return view(schema->name); }
    [[nodiscard]] bool is_local() const { return (schema->flags & ORR_TABLE_LOCAL) != 0; }
};

/// The row that a path starts in, and the steps that remain.
struct RowAddress {
    TableInfo table;
    std::uint32_t row = 0;
    Entity entity; ///< For a component.
    Steps steps;
};

/// The rows of a table, one after another, and their numbers.
struct CopiedRows {
    std::vector<orr_run> runs;
    std::string bytes;
};

class WorldReader {
public:
    explicit WorldReader(World world) : world_(world) {}

    [[nodiscard]] World world() const { return world_; }

    /// In order of name.
    [[nodiscard]] std::vector<TableInfo> tables() const;

    /// Its `schema` is null if there is no such table.
    [[nodiscard]] TableInfo find_table(std::string_view name) const;

    /// Each throws an error that suggests a name.
    [[nodiscard]] TableInfo table(std::string_view name) const;
    [[nodiscard]] TableInfo component(std::string_view name) const;
    [[nodiscard]] TableInfo singleton(std::string_view name) const;

    /// By name or id. Throws `Absent` if no such entity is alive.
    [[nodiscard]] Entity entity(std::string_view name) const;

    /// Null if the row is absent.
    [[nodiscard]] const std::byte* row(const TableInfo& table, std::uint32_t row) const;

    /// Calls `visit(row_number)`, in ascending order from `from`, for the rows that are present in
    /// all the tables, until it returns false.
    void each_row(const std::vector<TableInfo>& tables, std::uint32_t from,
                  const std::function<bool(std::uint32_t)>& visit) const;

    [[nodiscard]] CopiedRows copy_rows(const TableInfo& table) const;

    /// A path with no entity that names a component means that of `at_hand`.
    [[nodiscard]] RowAddress locate(const Path& path, Entity at_hand = {}) const;
    [[nodiscard]] Value get(const Path& path, Entity at_hand = {}) const;

    /// Null where `get` would throw `Absent`.
    [[nodiscard]] Value find(const Path& path) const;

    /// Throws if no world with these tables could have a value there.
    void check(const Path& path, bool has_entity_at_hand = false) const;

    /// All of an entity's components, by name.
    [[nodiscard]] Value components_of(Entity entity) const;

    [[nodiscard]] WorldClock clock() const;
    [[nodiscard]] std::uint32_t entity_count() const;

private:
    /// The table of a path, and the steps that lead from a row of it.
    [[nodiscard]] RowAddress shape_of(const Path& path, bool has_entity_at_hand) const;
    [[nodiscard]] TableInfo table_of_kind(std::string_view name, std::uint32_t kind,
                                          std::string_view noun) const;

    World world_;
};

} // namespace orrery
