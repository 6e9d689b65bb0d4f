#include "world_limits.hpp"

#include <orrery/abi/schema.h>
#include <orrery/abi/state.h>
#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace orrery {
namespace {

/// A tag's rows take no bytes in a file.
constexpr std::uint64_t most_rows_of_no_bytes = std::uint64_t{1} << 24U;

constexpr std::uint64_t most_spare_mebibytes = 512;

/// The page by which the format measures scattered rows. It is fixed, so that whether a file is
/// accepted does not depend on the state subsystem. The loader bounds the real pages.
constexpr std::uint64_t page_bytes = 6144;
constexpr std::uint64_t least_page_rows = ORR_BLOCK_ROWS;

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

/// What the pages of a table's rows hold beside them. A row far from the others has one to itself.
std::uint64_t spare_bytes(const stored::World::Table& table) {
    const std::uint64_t row_bytes =
        std::min<std::uint64_t>(table.schema().layout().size(), page_bytes);
    const std::uint64_t page_rows =
        std::clamp(std::bit_floor(page_bytes / std::max<std::uint64_t>(row_bytes, 1)),
                   least_page_rows, least_page_rows * ORR_MAX_VIEW_BLOCKS);
    std::uint64_t pages = 0;
    std::uint64_t next_page = 0;
    for (int i = 1; i < table.runs_size(); i += 2) {
        const std::uint64_t first = table.runs(i - 1);
        const std::uint64_t end = (first + table.runs(i) + page_rows - 1) / page_rows;
        pages += end - std::min(end, std::max(next_page, first / page_rows));
        next_page = std::max(next_page, end);
    }
    const std::uint64_t bytes = pages * page_rows * row_bytes;
    return bytes - std::min<std::uint64_t>(bytes, table.rows().size());
}

} // namespace

void check_limits(const stored::World& world) {
    if (std::cmp_greater(world.tables_size(), most_stored_tables)) {
        throw Error(fmt::format("it has {} tables, and the limit is {}", world.tables_size(),
                                most_stored_tables));
    }
    std::set<std::string_view> names;
    std::uint64_t rows_of_no_bytes = 0;
    std::uint64_t spare = 0;
    double schemas = 0;
    for (const stored::World::Table& table : world.tables()) {
        const stored::Schema& schema = table.schema();
        if (!names.insert(schema.name()).second) {
            throw Error(fmt::format("it has the table {:.200} twice", schema.name()));
        }
        for (int i = 1; schema.layout().size() == 0 && i < table.runs_size(); i += 2) {
            rows_of_no_bytes += table.runs(i);
        }
        spare += spare_bytes(table);
        schemas += schema_weight(schema.layout(), schema.name().size());
    }
    if (rows_of_no_bytes > most_rows_of_no_bytes) {
        throw Error(fmt::format("it has {} rows without fields, and the limit is {}",
                                rows_of_no_bytes, most_rows_of_no_bytes));
    }
    if (spare > most_spare_mebibytes << 20U) {
        throw Error(fmt::format("its rows are so scattered that in memory they take more than the "
                                "limit of {} MiB beyond their bytes",
                                most_spare_mebibytes));
    }
    if (schemas > most_schema_mebibytes << 20U) {
        throw Error(
            fmt::format("its schemas take more than the limit of {} MiB", most_schema_mebibytes));
    }
}

} // namespace orrery
