// What a barrier can check of the rows that its scope opened. Each check throws a `Violation`.
#pragma once

#include "table_set.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

namespace orrery::state {

/// Looks for a NaN or an infinity.
class FiniteCheck {
public:
    void run(const TableSet& tables);

private:
    struct Probe {
        /// For each 32-bit word of a block, the exponent bits of the float that ends in it.
        std::vector<std::uint32_t> exponents;
        bool has_tagged = false;
    };

    const Probe& probe_for(const Table& table);

    std::deque<Probe> probes_;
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

    std::deque<Poisoned> poisoned_;
    std::uint64_t tick_ = 0;
};

} // namespace orrery::state
