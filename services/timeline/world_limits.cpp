#include "world_limits.hpp"

#include <orrery/abi/schema.h>
#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace orrery {
namespace {

/// A tag's rows take no bytes in a file.
constexpr std::uint64_t most_rows_of_no_bytes = std::uint64_t{1} << 24U;

constexpr int most_schema_mebibytes = 16;
constexpr std::ptrdiff_t most_choices = 1024;
constexpr double weight_of_a_value = 64;
constexpr double weight_of_a_table = 2048;

/// About what a layout takes once each element of its arrays has a path of its own. Counts multiply
/// as they nest, so an integer could overflow.
double schema_weight(const stored::Schema::Layout& layout, std::size_t prefix) {
    double weight = 0;
    for (const stored::Schema::Field& field : layout.fields()) {
        const std::ptrdiff_t choices = std::ranges::count(field.enumerators(), ',') + 1;
        if (choices > most_choices) {
            throw Error(fmt::format("its field \"{:.200}\" has {} choices, and the limit is {}",
                                    field.name(), choices, most_choices));
        }
        const std::size_t path = prefix + field.name().size() + 1;
        const double element = weight_of_a_value * static_cast<double>(choices) +
                               static_cast<double>(path + field.enumerators().size()) +
                               (field.storage() == ORR_STORAGE_OWNED ? weight_of_a_table : 0) +
                               (field.has_nested() ? schema_weight(field.nested(), path) : 0);
        weight +=
            element * (field.storage() == ORR_STORAGE_FIXED ? std::max(field.count(), 1U) : 1);
    }
    return weight;
}

} // namespace

void check_limits(const stored::World& world) {
    if (std::cmp_greater(world.tables_size(), most_stored_tables)) {
        throw Error(fmt::format("it has {} tables, and the limit is {}", world.tables_size(),
                                most_stored_tables));
    }
    std::set<std::string_view> names;
    std::uint64_t rows_of_no_bytes = 0;
    double schemas = 0;
    for (const stored::World::Table& table : world.tables()) {
        const stored::Schema& schema = table.schema();
        if (!names.insert(schema.name()).second) {
            throw Error(fmt::format("it has the table {:.200} twice", schema.name()));
        }
        for (int i = 1; schema.layout().size() == 0 && i < table.runs_size(); i += 2) {
            rows_of_no_bytes += table.runs(i);
        }
        schemas += schema_weight(schema.layout(), schema.name().size());
    }
    if (rows_of_no_bytes > most_rows_of_no_bytes) {
        throw Error(fmt::format("it has {} rows without fields, and the limit is {}",
                                rows_of_no_bytes, most_rows_of_no_bytes));
    }
    if (schemas > most_schema_mebibytes << 20U) {
        throw Error(
            fmt::format("its schemas take more than the limit of {} MiB", most_schema_mebibytes));
    }
}

} // namespace orrery
