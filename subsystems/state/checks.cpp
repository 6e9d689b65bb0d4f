#include "checks.hpp"

#include <orrery/tagged_table.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

namespace orrery::state {
namespace {

constexpr std::uint32_t pages_per_job = 16;

/// As a float or a double it is a NaN, so that reading through a stale pointer shows too.
constexpr std::byte poison{0xff};

bool is_all(std::span<const std::byte> bytes, std::byte value) {
    return bytes.empty() || (bytes[0] == value &&
                             std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

struct Floats {
    std::uint32_t count = 0;
    std::uint32_t bytes = 0;
};

Floats floats_in(const orr_field& field) {
    if (field.storage == ORR_STORAGE_BLOB || field.storage == ORR_STORAGE_OWNED) {
        return {};
    }
    switch (field.type) {
    case ORR_TYPE_F32:
    case ORR_TYPE_VEC2:
    case ORR_TYPE_VEC3:
    case ORR_TYPE_QUAT:
    case ORR_TYPE_COLOR:
        return {orr_element_size(&field) / 4, 4};
    case ORR_TYPE_F64:
    case ORR_TYPE_DVEC3:
        return {orr_element_size(&field) / 8, 8};
    default:
        return {};
    }
}

/// The offset in `row` of the leaf's first number that is not finite.
std::optional<std::uint32_t> find_non_finite(const Leaf& leaf, const std::byte* row) {
    Floats floats = floats_in(*leaf.field);
    std::uint32_t offset = leaf.offset;
    if (leaf.field->type == ORR_TYPE_TAGGED) {
        const std::uint32_t tag = reinterpret_cast<const orr_tagged*>(row + offset)->tag;
        floats = tag == ORR_TAG_ROTATION
                     ? Floats{4, 4}
                     : Floats{tag == ORR_TAG_NUMBER || tag == ORR_TAG_VECTOR ? 3U : 0U, 8};
        offset += offsetof(orr_tagged, words);
    }
    for (std::uint32_t i = 0; i < floats.count; ++i, offset += floats.bytes) {
        const double value = floats.bytes == 4 ? *reinterpret_cast<const float*>(row + offset)
                                               : *reinterpret_cast<const double*>(row + offset);
        if (!std::isfinite(value)) {
            return offset;
        }
    }
    return std::nullopt;
}

/// Adding one to an exponent of all ones, and to no other, carries into the top bit.
bool may_be_non_finite(const std::byte* block, const std::vector<std::uint32_t>& exponents) {
    std::uint32_t carries = 0;
    for (std::size_t i = 0; i < exponents.size(); ++i) {
        std::uint32_t word = 0;
        std::memcpy(&word, block + i * sizeof word, sizeof word);
        carries |= (word & exponents[i]) + (exponents[i] & (0U - exponents[i]));
    }
    return (carries >> 31U) != 0;
}

bool holds_finite_table(const Table& table, const BlobStore& blobs, std::uint32_t row,
                        const Leaf& leaf, const std::byte* bytes) {
    const auto* tagged = reinterpret_cast<const Tagged*>(bytes + leaf.offset);
    try {
        return tagged->tag() != ORR_TAG_TABLE || check_table(blobs.text(tagged->entries().blob));
    } catch (const Error& error) {
        throw Violation(ORR_VIOLATION_STRUCTURE, table.id(),
                        std::string("wrote a broken value: ") + error.what(), row, leaf.offset);
    }
}

void check_rows_are_finite(const Table& table, const BlobStore& blobs, orr_run run) {
    table.each_row(
        [&](std::uint32_t row, const std::byte* bytes) {
            for (const Leaf& leaf : table.layout().leaves()) {
                std::optional<std::uint32_t> offset = find_non_finite(leaf, bytes);
                if (leaf.field->type == ORR_TYPE_TAGGED &&
                    !holds_finite_table(table, blobs, row, leaf, bytes)) {
                    offset = leaf.offset;
                }
                if (offset) {
                    throw Violation(ORR_VIOLATION_NOT_FINITE, table.id(),
                                    "wrote a NaN or an infinity", row, *offset);
                }
            }
        },
        run);
}

void check_absent_rows_are_zero(const Table& table, std::uint32_t index) {
    const PageTree& pages = table.pages();
    for (std::uint32_t i = 0; i < pages.page_rows(); ++i) {
        const std::uint32_t row = (index << pages.page_shift()) + i;
        const std::span bytes(pages.find(index)->rows + std::size_t{i} * table.row_bytes(),
                              table.row_bytes());
        if (table.read(row) == nullptr && !is_all(bytes, std::byte{})) {
            throw Violation(ORR_VIOLATION_POINTER, table.id(),
                            "wrote to a row of " + table.name() + " that is absent", row);
        }
    }
}

/// `row` and `offset` of the first byte in which a page differs from other rows, if any does.
std::pair<std::uint32_t, std::uint32_t> first_change(const Table& table, std::uint32_t index,
                                                     const std::byte* other) {
    const std::span rows(table.pages().find(index)->rows, table.pages().page_bytes());
    const auto at = static_cast<std::uint32_t>(
        std::ranges::mismatch(rows, std::span(other, rows.size())).in1 - rows.begin());
    if (at == rows.size()) {
        return {ORR_UNKNOWN, ORR_UNKNOWN};
    }
    return {(index << table.pages().page_shift()) + at / table.row_bytes(), at % table.row_bytes()};
}

} // namespace

Violation locate_change(const Violation& violation, const Table& table, const Root& before) {
    for (const std::uint32_t index : table.pages().opened()) {
        const Page* old = PageTree::find(before, index);
        const auto [row, offset] = old != nullptr ? first_change(table, index, old->rows)
                                                  : std::pair(ORR_UNKNOWN, ORR_UNKNOWN);
        if (row != ORR_UNKNOWN) {
            return {violation.where().kind, table.id(), violation.what(), row, offset};
        }
    }
    return violation;
}

const FiniteCheck::Probe& FiniteCheck::probe_for(const Table& table) {
    if (probes_.size() < table.id()) {
        probes_.resize(table.id());
    }
    Probe& probe = probes_[table.id() - 1];
    if (!probe.exponents.empty()) {
        return probe;
    }
    probe.exponents.resize(table.pages().block_bytes() / 4);
    for (const Leaf& leaf : table.layout().leaves()) {
        probe.has_tagged |= leaf.field->type == ORR_TYPE_TAGGED;
        const Floats floats = floats_in(*leaf.field);
        probe.has_floats |= floats.count != 0;
        for (std::uint32_t row = 0; row < block_rows; ++row) {
            for (std::uint32_t i = 1; i <= floats.count; ++i) {
                const std::uint32_t end = row * table.row_bytes() + leaf.offset + i * floats.bytes;
                probe.exponents[end / 4 - 1] = floats.bytes == 4 ? 0x7f800000U : 0x7ff00000U;
            }
        }
    }
    return probe;
}

void FiniteCheck::run(const TableSet& tables, const BlobStore& blobs, Jobs jobs) {
    if (tables.ledger().unsettled.empty()) {
        return;
    }
    for (const auto& table : tables.all()) {
        const PageTree& pages = table->pages();
        const std::vector<std::uint32_t>& opened = pages.opened();
        if (opened.empty()) {
            continue;
        }

        const Probe& probe = probe_for(*table);
        if (!probe.has_tagged && !probe.has_floats) {
            continue;
        }
        suspects_.assign(opened.size(), 0);
        jobs.parallel_for(opened.size(), pages_per_job,
                          [&](std::uint32_t begin, std::uint32_t end) {
                              for (std::uint32_t i = begin; i < end; ++i) {
                                  const Page& page = *pages.find(opened[i]);
                                  each_bit(page.stale_blocks, [&](std::uint32_t block) {
                                      if (probe.has_tagged ||
                                          may_be_non_finite(page.rows + block * pages.block_bytes(),
                                                            probe.exponents)) {
                                          suspects_[i] |= bit(block);
                                      }
                                  });
                              }
                          });

        for (std::size_t i = 0; i < opened.size(); ++i) {
            each_bit(suspects_[i], [&](std::uint32_t block) {
                check_rows_are_finite(
                    *table, blobs,
                    {(opened[i] << pages.page_shift()) + block * block_rows, block_rows});
            });
        }
    }
}

void PointerCheck::run(const TableSet& tables) {
    check_poison();
    for (const auto& table : tables.all()) {
        check_cached_hashes(*table);
        PageTree& pages = table->pages();
        for (const std::uint32_t index : pages.opened()) {
            check_absent_rows_are_zero(*table, index);
            std::byte* old = pages.move_rows(index);
            std::fill_n(old, pages.page_bytes(), poison);
            poisoned_.push_back({table.get(), index, old, tick_});
        }
        pages.hash();
        copy_changed_pages(*table);
    }
    cursor_ = tables.ledger().epoch + 1;
}

void PointerCheck::check_cached_hashes(const Table& table) const {
    const PageTree& pages = table.pages();
    for (std::uint32_t index = pages.next_present(0); index != no_page;
         index = pages.next_present(index + 1)) {
        const Page& page = *pages.find(index);
        each_bit(bits(0, pages.page_blocks()) & ~std::uint64_t{page.stale_blocks},
                 [&](std::uint32_t block) {
                     if (pages.fresh_hash(page, index, block) == pages.cached_hash(page, block)) {
                         return;
                     }
                     // The copy is of no use if the page was also opened or restored since it was
                     // made.
                     const auto copy = copies_.find({table.id(), index});
                     const bool is_current =
                         copy != copies_.end() && pages.next_changed(index, cursor_) != index;
                     const auto [row, offset] =
                         is_current ? first_change(table, index, copy->second.data())
                                    : std::pair(ORR_UNKNOWN, ORR_UNKNOWN);
                     throw Violation(ORR_VIOLATION_POINTER, table.id(),
                                     "changed " + table.name() + " without opening it for writing",
                                     row, offset);
                 });
    }
}

void PointerCheck::copy_changed_pages(const Table& table) {
    const PageTree& pages = table.pages();
    for (std::uint32_t index = pages.next_changed(0, cursor_); index != no_page;
         index = pages.next_changed(index + 1, cursor_)) {
        if (const Page* page = pages.find(index)) {
            copies_[{table.id(), index}].assign(page->rows, page->rows + pages.page_bytes());
        }
    }
}

void PointerCheck::check_poison() const {
    for (const Poisoned& place : poisoned_) {
        const Table& table = *place.table;
        const std::span bytes(place.rows, table.pages().page_bytes());
        if (is_all(bytes, poison)) {
            continue;
        }
        const auto hit = std::ranges::find_if(bytes, [](std::byte b) { return b != poison; });
        const auto offset = static_cast<std::uint32_t>(hit - bytes.begin());
        std::ranges::fill(bytes, poison);
        throw Violation(ORR_VIOLATION_POINTER, table.id(),
                        "wrote " + table.name() + " through a pointer kept from an earlier system",
                        (place.page << table.pages().page_shift()) + offset / table.row_bytes(),
                        offset % table.row_bytes());
    }
}

void PointerCheck::end_tick() {
    while (!poisoned_.empty() && poisoned_.front().tick < tick_) {
        poisoned_.front().table->pages().give_back_rows(poisoned_.front().rows);
        poisoned_.pop_front();
    }
    ++tick_;
}

void PointerCheck::clear() {
    copies_.clear();
    cursor_ = 0;
    ++tick_;
    end_tick();
}

} // namespace orrery::state
