#pragma once

#include "page_tree.hpp"
#include "row_layout.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace orrery::state {

class Table;

struct OwnedField {
    std::uint32_t offset;
    Table* rows;
};

/// The rows of one schema. It knows nothing of entities, scopes or permissions.
class Table {
public:
    Table(orr_table id, std::string name, const orr_schema& schema, Ledger& ledger);
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;
    ~Table() = default;

    [[nodiscard]] orr_table id() const { return id_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint64_t name_hash() const { return name_hash_; }
    [[nodiscard]] const orr_schema& schema() const { return schema_; }
    [[nodiscard]] const RowLayout& layout() const { return layout_; }
    [[nodiscard]] bool is_local() const { return (schema_.flags & ORR_TABLE_LOCAL) != 0; }
    [[nodiscard]] bool is_guarded() const { return (schema_.flags & ORR_TABLE_GUARDED) != 0; }
    [[nodiscard]] bool is_retired() const { return (schema_.flags & ORR_TABLE_RETIRED) != 0; }
    [[nodiscard]] bool is_hashed() const { return !is_local() && !is_retired(); }
    void set_retired(bool retired) {
        schema_.flags = retired ? schema_.flags | ORR_TABLE_RETIRED
                                : schema_.flags & ~std::uint32_t{ORR_TABLE_RETIRED};
    }
    [[nodiscard]] std::uint32_t row_bytes() const { return pages_.row_bytes(); }
    [[nodiscard]] std::uint32_t row_count() const { return pages_.row_count(); }
    PageTree& pages() { return pages_; }
    [[nodiscard]] const PageTree& pages() const { return pages_; }

    [[nodiscard]] const std::vector<OwnedField>& owned_fields() const { return owned_fields_; }
    void add_owned_field(OwnedField field) { owned_fields_.push_back(field); }

    /// The event table that hears of attached and detached rows; null if nobody watches.
    [[nodiscard]] Table* changes() const { return changes_; }
    void report_changes_to(Table* events) { changes_ = events; }

    /// Notes that a caller may change rows in place until this epoch ends.
    void lend(std::uint64_t epoch) { lent_in_ = epoch; }
    [[nodiscard]] bool is_lent_in(std::uint64_t epoch) const { return lent_in_ == epoch; }

    /// Null if the row is absent.
    [[nodiscard]] const std::byte* read(std::uint32_t row) const {
        return read(*pages_.root(), row);
    }
    [[nodiscard]] const std::byte* read(const Root& root, std::uint32_t row) const {
        const Page* page = PageTree::find(root, row >> pages_.page_shift());
        const std::uint32_t index = row & (pages_.page_rows() - 1);
        return page != nullptr && (page->masks()[index / block_rows] & bit(index)) != 0
                   ? page->rows + std::size_t{index} * row_bytes()
                   : nullptr;
    }
    template <class T> [[nodiscard]] const T* read_as(std::uint32_t row) const {
        return reinterpret_cast<const T*>(read(row));
    }

    /// Opens a row that is present.
    std::byte* write(std::uint32_t row) {
        const std::uint32_t index = row & (pages_.page_rows() - 1);
        const Page& page = pages_.open(row >> pages_.page_shift(), 1U << (index / block_rows));
        return page.rows + std::size_t{index} * row_bytes();
    }

    /// Makes the rows present, with values that lie `stride` apart. It copies their bytes as they
    /// are, owned runs and all.
    void put_bytes(orr_run run, const std::byte* values, std::size_t stride);

    /// The same, except that a row keeps the runs it owns and a new one owns none.
    void put(orr_run run, const std::byte* values, std::size_t stride);

    template <class T> void put_as(std::uint32_t row, const T& value) {
        put_bytes({row, 1}, reinterpret_cast<const std::byte*>(&value), 0);
    }

    /// Makes the rows absent, and leaves the runs they own where they are.
    void erase_bytes(orr_run run);

    /// Makes the rows absent, and frees the runs they own.
    void erase(orr_run run);

    /// The row must be present. Throws, with nothing changed, if there is no room.
    void resize_owned(std::uint32_t row, const OwnedField& field, std::uint32_t count);

    /// The first row from `row` on that is present, or ORR_MAX_ROWS.
    [[nodiscard]] std::uint32_t next_present(std::uint32_t row) const;

    /// The lowest row from which `count` rows are absent.
    std::uint32_t find_gap(std::uint32_t count);

    /// Calls `visit(row, bytes)` for each row of `run` that is present. It may erase that row.
    template <class Visit>
    void each_row(const Visit& visit, orr_run run = {0, ORR_MAX_ROWS}) const {
        const std::uint32_t end = run.first + run.count;
        for (std::uint32_t row = next_present(run.first); row < end; row = next_present(row + 1)) {
            visit(row, read(row));
        }
    }

    /// Goes back to a root that `pages().share()` gave.
    void restore(Root* root);

    /// Goes back to how a new table is.
    void reset();

private:
    [[nodiscard]] std::uint32_t next_absent(std::uint32_t row) const;

    /// Cuts `run` at the edges of pages, and calls `visit(page_index, begin, end)` for each part,
    /// with rows counted from the start of that page.
    template <class Visit> void each_part(orr_run run, const Visit& visit) const;

    orr_table id_;
    std::string name_;
    std::uint64_t name_hash_;
    RowLayout layout_;
    orr_schema schema_;
    PageTree pages_;
    std::vector<OwnedField> owned_fields_;
    Table* changes_ = nullptr;
    std::uint64_t lent_in_ = 0;

    /// No gap of 2^i rows starts below `gap_floors_[i]`. They only shorten the search.
    std::array<std::uint32_t, 32> gap_floors_{};
};

/// Whether the run ends at or below ORR_MAX_ROWS.
constexpr bool fits(orr_run run) {
    return std::uint64_t{run.first} + run.count <= ORR_MAX_ROWS;
}

} // namespace orrery::state
