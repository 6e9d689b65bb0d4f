// The rows that the running call holds references to.
#pragma once

#include "catalogue.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::script {

/// A row is known by an index, which stays good when a component is attached or a run is resized.
class Rows {
public:
    struct Row {
        Table* table = nullptr;
        std::uint32_t number = 0; ///< For an owned row, its place in the run.
        std::uint32_t epoch = 0;
        const std::byte* bytes = nullptr;
        std::byte* writable = nullptr;
        std::uint32_t owner = 0; ///< For an owned row: the row and the offset of its field.
        std::uint32_t owner_offset = 0;
    };

    static constexpr std::uint32_t absent = UINT32_MAX;

    explicit Rows(const orr_state* state) : state_(state) {}

    /// At the start of a system.
    void begin(bool presents);

    /// Forgets all but the first `count`.
    void keep(std::size_t count) {
        if (rows_.size() != count) {
            rows_.resize(count);
        }
    }

    /// Has every row be looked up again.
    void moved() { ++epoch_; }
    [[nodiscard]] std::uint32_t epoch() const { return epoch_; }

    /// Returns `absent` if the table has no such row.
    std::uint32_t open(Table& table, std::uint32_t number);
    std::uint32_t open_owned(const Place& field, std::uint32_t owner, std::uint32_t offset,
                             std::uint32_t index);

    /// For a loop that has found the row itself.
    void put(std::uint32_t index, const Row& row) { rows_[index] = row; }

    [[nodiscard]] const Row& operator[](std::uint32_t index) const { return rows_[index]; }

    /// In its table, also for an owned row.
    std::uint32_t number_of(std::uint32_t index);

    /// Null if the row has gone.
    const std::byte* find(std::uint32_t index) {
        const Row& row = rows_[index];
        return row.epoch == epoch_ ? row.bytes : find_again(index);
    }

    /// These throw if the row has gone.
    const std::byte* read(std::uint32_t index) {
        const std::byte* bytes = find(index);
        return bytes != nullptr ? bytes : refuse_gone(index);
    }
    std::byte* write(std::uint32_t index) {
        const Row& row = rows_[index];
        return row.epoch == epoch_ && row.writable != nullptr ? row.writable : open_to_write(index);
    }

    /// Each throws if the running phase may not do that.
    void check_readable(const Table& table) const;
    void check_writable(const Table& table) const;

    /// Throws also for a table whose rows a script may not set by itself.
    void check_settable(const Table& table) const;

private:
    std::uint32_t add(const Row& row);
    const std::byte* find_again(std::uint32_t index);
    std::byte* open_to_write(std::uint32_t index);
    [[noreturn]] const std::byte* refuse_gone(std::uint32_t index) const;

    const orr_state* state_;
    std::vector<Row> rows_;
    std::uint32_t epoch_ = 1;
    bool presents_ = false;
};

} // namespace orrery::script
