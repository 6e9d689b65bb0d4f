// Turns a row of any layout into values under paths, and back.
#pragma once

#include "reflected_entities.hpp"

#include <cstddef>
#include <functional>
#include <optional>

namespace orrery::streaming {

inline std::span<const orr_field> fields_of(const orr_layout& layout) {
    return {layout.fields, layout.field_count};
}

inline std::string joined(std::string_view path, std::string_view name) {
    return std::string(path).append(".").append(name);
}

/// Wherever the field keeps them. `table` is the name of the table of its runs, if it owns any.
std::vector<const std::byte*> elements_of(World world, const orr_field& field,
                                          const std::byte* bytes, std::string_view table);

void list_values(World world, std::string_view component, const orr_layout& layout,
                 const std::byte* row, std::vector<KeptField>& out);

/// The value with `change(entity)` in place of each entity in it, to any depth of tables.
Tagged map_entities(World world, Tagged value, const std::function<Entity(Entity)>& change);

/// Writes the values of one entity into its rows.
class ValueWriter {
public:
    ValueWriter(World world, std::span<const KeptField> fields, const NewIds& ids);

    void fill_row(std::string_view component, orr_table table, std::uint32_t row,
                  const orr_layout& layout);

    void pass_over(const std::string& path) { unused_.erase(path); }
    void list_unused(std::set<std::string>& paths) const;

private:
    /// Some bytes in a row of a table, or in a blob.
    struct Place {
        std::byte* bytes;
        std::string path;  ///< As it was kept.
        std::string shape; ///< As it is named today, without indices.
        orr_table table = 0;
        std::uint32_t row = 0;
        std::uint32_t offset = 0;

        [[nodiscard]] Place inner(std::uint32_t by, std::string inner_path) const;
    };

    void fill_struct(const orr_layout& layout, const Place& place);
    void fill_field(const orr_field& field, const Place& place);
    void fill_blob(const orr_field& field, const Place& place, std::uint32_t count);
    void fill_run(const orr_field& field, const Place& place, std::uint32_t count);
    void fill_element(const orr_field& field, const Place& place);
    void fill_value(const orr_field& field, std::byte* bytes, const std::string& path);

    [[nodiscard]] bool has_any_under(const std::string& path) const;
    [[nodiscard]] std::optional<std::uint32_t> take_count(const std::string& path);

    World world_;
    const NewIds* ids_;
    std::map<std::string, Tagged> unused_;
};

} // namespace orrery::streaming
