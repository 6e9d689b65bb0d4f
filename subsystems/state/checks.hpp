// What a barrier can check of the rows that its scope opened. Each check throws a `Violation`.
#pragma once

#include "blob_store.hpp"
#include "permissions.hpp"
#include "table_set.hpp"

#include <orrery/jobs.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <utility>
#include <vector>

namespace orrery::state {

/// The same violation, with the first byte of its table that differs from how `before` has it.
Violation locate_change(const Violation& violation, const Table& table, const Root& before);

/// Looks for a NaN or an infinity, and for a tagged table that is not in the format.
class FiniteCheck {
public:
    void run(const TableSet& tables, const BlobStore& blobs, Jobs jobs);

private:
    struct Probe {
        /// For each 32-bit word of a block, the exponent bits of the float that ends in it.
        std::vector<std::uint32_t> exponents;
        bool has_floats = false;
        bool has_tagged = false;
    };

    const Probe& probe_for(const Table& table);

    std::deque<Probe> probes_;
    std::vector<std::uint64_t> suspects_; ///< For each opened page, the blocks to look at closely.
};

/// Looks for writes through a pointer that outlived its system, or was only for reading.
class PointerCheck {
public:
    void run(const TableSet& tables);

    /// A stale pointer is mostly used in the next tick, so poisoned rows are kept that long.
    void end_tick();

    /// Stops watching the poisoned rows.
    void clear();

private:
    struct Poisoned {
        Table* table;
        std::uint32_t page;
        std::byte* rows;
        std::uint64_t tick;
    };

    void check_poison() const;
    void check_cached_hashes(const Table& table) const;
    void copy_changed_pages(const Table& table);

    std::deque<Poisoned> poisoned_;
    std::uint64_t tick_ = 0;

    /// By table and page: its rows as of the last barrier, to tell which one a stray write changed.
    std::map<std::pair<orr_table, std::uint32_t>, std::vector<std::byte>> copies_;
    std::uint64_t cursor_ = 0;
};

} // namespace orrery::state
