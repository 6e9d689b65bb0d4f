#include "rows.hpp"

#include "stack.hpp"

#include <fmt/core.h>

namespace orrery::script {
namespace {

constexpr std::size_t most_rows = std::size_t{1} << 22U;

} // namespace

void Rows::begin(bool presents) {
    presents_ = presents;
    rows_.clear();
    moved();
}

std::uint32_t Rows::add(const Row& row) {
    if (rows_.size() == most_rows) {
        throw Error(fmt::format("one call may refer to {} rows at most", most_rows));
    }
    rows_.push_back(row);
    return static_cast<std::uint32_t>(rows_.size() - 1);
}

std::uint32_t Rows::open(Table& table, std::uint32_t number) {
    if (const std::uint32_t last = table.last_handle;
        last < rows_.size() && rows_[last].table == &table && rows_[last].number == number) {
        return find(last) != nullptr ? last : absent;
    }
    check_readable(table);
    const auto* bytes = static_cast<const std::byte*>(state_->read_row(state_, table.id, number));
    if (bytes == nullptr) {
        return absent;
    }
    return table.last_handle = add({&table, number, epoch_, bytes});
}

std::uint32_t Rows::open_owned(const Place& field, std::uint32_t owner, std::uint32_t offset,
                               std::uint32_t index) {
    return add({.table = field.owned, .number = index, .owner = owner, .owner_offset = offset});
}

std::uint32_t Rows::number_of(std::uint32_t index) {
    const Row& row = rows_[index];
    if (row.table->schema->kind != ORR_TABLE_OWNED) {
        return row.number;
    }
    const std::byte* owner = find(row.owner);
    const orr_run run = owner != nullptr ? load<orr_run>(owner + row.owner_offset) : orr_run{};
    return row.number < run.count ? run.first + row.number : absent;
}

const std::byte* Rows::find_again(std::uint32_t index) {
    const std::uint32_t number = number_of(index);
    Row& row = rows_[index];
    row.epoch = epoch_;
    row.writable = nullptr;
    row.bytes = number != absent
                    ? static_cast<const std::byte*>(state_->read_row(state_, row.table->id, number))
                    : nullptr;
    return row.bytes;
}

std::byte* Rows::open_to_write(std::uint32_t index) {
    read(index);
    Row& row = rows_[index];
    check_settable(*row.table);
    return row.writable =
               static_cast<std::byte*>(state_->write_row(state_, row.table->id, number_of(index)));
}

const std::byte* Rows::refuse_gone(std::uint32_t index) const {
    throw Error(fmt::format("that row of {} has been removed", rows_[index].table->name()));
}

void Rows::check_readable(const Table& table) const {
    if (table.is_local() && !presents_) {
        throw Error(
            fmt::format("{} differs between players, so only present may use it", table.name()));
    }
}

void Rows::check_writable(const Table& table) const {
    check_readable(table);
    if (!table.is_local() && presents_) {
        throw Error(fmt::format("present cannot change {}, which is part of the world; do that in "
                                "tick, or use self.locals and the local tables",
                                table.name()));
    }
}

void Rows::check_settable(const Table& table) const {
    check_writable(table);
    if (table.is_guarded || table.schema->kind == ORR_TABLE_EVENT) {
        throw Error(fmt::format("{} is kept by the engine, and cannot be set", table.name()));
    }
}

} // namespace orrery::script
