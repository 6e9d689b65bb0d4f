#include "table.hpp"

#include "block_hash.hpp"

#include <orrery/error.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace orrery::state {
namespace {

std::uint32_t blocks_between(std::uint32_t begin, std::uint32_t end) {
    return static_cast<std::uint32_t>(bits(begin / block_rows, (end - 1) / block_rows + 1));
}

/// The bits of `block`'s mask that stand for the page's rows from `begin` up to `end`.
std::uint64_t rows_in_block(std::uint32_t block, std::uint32_t begin, std::uint32_t end) {
    const std::uint32_t first = block * block_rows;
    return bits(std::max(begin, first) - first, std::min(end, first + block_rows) - first);
}

/// Copies one row over `count`, doubling the copied part each time.
void fill_rows(std::byte* rows, const std::byte* value, std::size_t row_bytes, std::size_t count) {
    std::memmove(rows, value, row_bytes);
    for (std::size_t done = 1; done < count; done *= 2) {
        std::memcpy(rows + done * row_bytes, rows, std::min(done, count - done) * row_bytes);
    }
}

orr_run& run_at(std::byte* row, const OwnedField& field) {
    return *reinterpret_cast<orr_run*>(row + field.offset);
}

orr_run run_at(const std::byte* row, const OwnedField& field) {
    return *reinterpret_cast<const orr_run*>(row + field.offset);
}

} // namespace

Table::Table(orr_table id, std::string name, const orr_schema& schema, Ledger& ledger)
    : id_(id), name_(std::move(name)), name_hash_(hash_bytes(std::as_bytes(std::span(name_)))),
      layout_(*schema.layout),
      schema_{sizeof(orr_schema), schema.kind, to_abi(name_), schema.flags, 0, &layout_.abi()},
      pages_(layout_.abi().size, schema.kind == ORR_TABLE_SINGLETON ? 1 : ORR_MAX_VIEW_BLOCKS,
             name_hash_, ledger) {
    reset();
}

template <class Visit> void Table::each_part(orr_run run, const Visit& visit) const {
    const std::uint32_t end = run.first + run.count;
    for (std::uint32_t row = run.first; row < end;) {
        const std::uint32_t begin = row & (pages_.page_rows() - 1);
        const std::uint32_t count = std::min(end - row, pages_.page_rows() - begin);
        visit(row >> pages_.page_shift(), begin, begin + count);
        row += count;
    }
}

void Table::put_bytes(orr_run run, const std::byte* values, std::size_t stride) {
    const std::size_t size = row_bytes();
    each_part(run, [&](std::uint32_t index, std::uint32_t begin, std::uint32_t end) {
        const std::uint32_t blocks = blocks_between(begin, end);
        Page& page = pages_.open(index, blocks);
        each_bit(blocks, [&](std::uint32_t block) {
            const std::uint64_t added = rows_in_block(block, begin, end) & ~page.masks()[block];
            page.masks()[block] |= added;
            pages_.count_rows(page, std::popcount(added));
        });

        if (stride == 0) {
            fill_rows(page.rows + begin * size, values, size, end - begin);
        } else {
            std::memmove(page.rows + begin * size, values, (end - begin) * size);
            values += (end - begin) * stride;
        }
    });
}

void Table::put(orr_run run, const std::byte* values, std::size_t stride) {
    if (owned_fields_.empty()) {
        put_bytes(run, values, stride);
        return;
    }
    alignas(8) std::array<std::byte, ORR_MAX_ROW_SIZE> value{};
    for (std::uint32_t i = 0; i < run.count; ++i) {
        const std::byte* old = read(run.first + i);
        std::memcpy(value.data(), values + i * stride, row_bytes());
        for (const OwnedField& field : owned_fields_) {
            run_at(value.data(), field) = old != nullptr ? run_at(old, field) : orr_run{};
        }
        put_bytes({run.first + i, 1}, value.data(), 0);
    }
}

void Table::erase_bytes(orr_run run) {
    const std::uint32_t end = run.first + run.count;
    for (std::uint32_t row = run.count == 1 ? run.first : next_present(run.first); row < end;) {
        const std::uint32_t count = run.count == 1 ? 1 : std::min(next_absent(row), end) - row;
        each_part({row, count}, [&](std::uint32_t index, std::uint32_t begin, std::uint32_t last) {
            const std::uint32_t blocks = blocks_between(begin, last);
            Page& page = pages_.open(index, blocks);
            each_bit(blocks, [&](std::uint32_t block) {
                const std::uint64_t removed =
                    rows_in_block(block, begin, last) & page.masks()[block];
                page.masks()[block] &= ~removed;
                pages_.count_rows(page, -std::popcount(removed));
            });
            std::memset(page.rows + std::size_t{begin} * row_bytes(), 0,
                        std::size_t{last - begin} * row_bytes());
        });
        row = row + count < end ? next_present(row + count) : end;
    }

    // The freed rows may complete a gap that starts a little below them.
    for (std::uint32_t size = 0; size < gap_floors_.size(); ++size) {
        const std::uint32_t reach = std::min(run.first, (1U << size) - 1);
        gap_floors_[size] = std::min(gap_floors_[size], run.first - reach);
    }
}

void Table::erase(orr_run run) {
    if (run.count == 0 || (run.count == 1 && read(run.first) == nullptr)) {
        return;
    }
    for (const OwnedField& field : owned_fields_) {
        each_row(
            [&](std::uint32_t, const std::byte* row) { field.rows->erase(run_at(row, field)); },
            run);
    }
    erase_bytes(run);
}

void Table::resize_owned(std::uint32_t row, const OwnedField& field, std::uint32_t count) {
    Table& rows = *field.rows;
    const orr_run old = run_at(read(row), field);
    if (count == old.count) {
        return;
    }
    if (count < old.count) {
        rows.erase({old.first + count, old.count - count});
        run_at(write(row), field) = {count == 0 ? 0 : old.first, count};
        return;
    }

    orr_run run{old.first, count};
    if (old.count == 0 || !fits(run) ||
        rows.next_present(old.first + old.count) < old.first + count) {
        if (!fits({rows.find_gap(count), count})) {
            throw Error("the table " + rows.name() + " has no room for " + std::to_string(count) +
                        " more rows");
        }
        std::vector<std::byte> kept;
        rows.each_row(
            [&](std::uint32_t, const std::byte* bytes) {
                kept.insert(kept.end(), bytes, bytes + rows.row_bytes());
            },
            old);
        if (old.count != 0) {
            rows.erase_bytes(old);
        }
        run.first = rows.find_gap(count);
        rows.put_bytes({run.first, old.count}, kept.data(), rows.row_bytes());
    }
    rows.put({run.first + old.count, count - old.count}, rows.layout().defaults(), 0);
    run_at(write(row), field) = run;
}

std::uint32_t Table::next_present(std::uint32_t row) const {
    while (row < ORR_MAX_ROWS) {
        const std::uint32_t index = row >> pages_.page_shift();
        const Page* page = pages_.find(index);
        if (page == nullptr) {
            const std::uint32_t next = pages_.next_present(index);
            row = next == no_page ? ORR_MAX_ROWS : next << pages_.page_shift();
            continue;
        }
        const std::uint64_t mask = page->masks()[row / block_rows % pages_.page_blocks()];
        if (const std::uint64_t rest = mask >> (row % block_rows); rest != 0) {
            return row + static_cast<std::uint32_t>(std::countr_zero(rest));
        }
        row = (row / block_rows + 1) * block_rows;
    }
    return ORR_MAX_ROWS;
}

std::uint32_t Table::next_absent(std::uint32_t row) const {
    while (const Page* page = pages_.find(row >> pages_.page_shift())) {
        const std::uint64_t mask = page->masks()[row / block_rows % pages_.page_blocks()];
        if (const std::uint64_t rest = ~mask >> (row % block_rows); rest != 0) {
            return row + static_cast<std::uint32_t>(std::countr_zero(rest));
        }
        row = (row / block_rows + 1) * block_rows;
    }
    return row;
}

std::uint32_t Table::find_gap(std::uint32_t count) {
    const auto first_gap = [&](std::uint32_t row, std::uint32_t size) {
        while (true) {
            row = next_absent(row);
            const std::uint32_t end = next_present(row);
            if (end == ORR_MAX_ROWS || end - row >= size) {
                return row;
            }
            row = end;
        }
    };
    const std::uint32_t rounded = std::bit_floor(std::max(count, 1U));
    std::uint32_t& floor = gap_floors_[static_cast<std::size_t>(std::countr_zero(rounded))];
    floor = first_gap(floor, rounded);
    return count > rounded ? first_gap(floor, count) : floor;
}

void Table::restore(Root* root) {
    if (root != pages_.root()) {
        pages_.adopt(root);
        gap_floors_.fill(0);
    }
}

void Table::reset() {
    erase_bytes({0, ORR_MAX_ROWS});
    if (schema_.kind == ORR_TABLE_SINGLETON && !is_retired()) {
        put_bytes({0, 1}, layout_.defaults(), 0);
    }
}

} // namespace orrery::state
