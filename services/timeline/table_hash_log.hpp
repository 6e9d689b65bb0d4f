#pragma once

#include "record_file.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace orrery {

/// The low halves of the hashes of the tables that have rows, by name.
using TableHashes = std::map<std::string, std::uint32_t>;

/// The tables' hashes through a recording. It keeps the changes, as the file does, and now and then
/// all the hashes, so that a tick costs only what changed in it.
class TableHashLog {
public:
    /// Takes the file's next tick, and returns its place. Throws if it is damaged.
    std::size_t add(const stored::Tick& tick);

    [[nodiscard]] TableHashes at(std::size_t place) const;

private:
    struct Change {
        std::uint32_t table;
        std::uint32_t hash;
    };

    /// So the stops take no more memory than four bytes for each change.
    static constexpr std::size_t changes_between_stops = most_stored_tables;

    std::vector<std::string> names_;
    std::vector<std::uint32_t> newest_;
    std::deque<Change> changes_;
    std::deque<std::vector<std::uint32_t>> stops_{1};
};

} // namespace orrery
