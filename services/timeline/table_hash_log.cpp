#include "table_hash_log.hpp"

#include <orrery/error.hpp>

namespace orrery {

std::size_t TableHashLog::add(const stored::Tick& tick) {
    if (tick.tables_size() != tick.table_hashes_size()) {
        throw Error("it is damaged: a tick's tables do not add up");
    }
    names_.insert(names_.end(), tick.new_tables().begin(), tick.new_tables().end());
    newest_.resize(names_.size());
    for (int i = 0; i < tick.tables_size(); ++i) {
        if (tick.tables(i) >= names_.size()) {
            throw Error("it is damaged: a tick names an unknown table");
        }
        newest_[tick.tables(i)] = tick.table_hashes(i);
        changes_.push_back({tick.tables(i), tick.table_hashes(i)});
        if (changes_.size() % changes_between_stops == 0) {
            stops_.push_back(newest_);
        }
    }
    return changes_.size();
}

TableHashes TableHashLog::at(std::size_t place) const {
    std::vector<std::uint32_t> tables = stops_.at(place / changes_between_stops);
    tables.resize(names_.size());
    for (std::size_t i = place - place % changes_between_stops; i < place; ++i) {
        tables[changes_[i].table] = changes_[i].hash;
    }
    TableHashes hashes;
    for (std::size_t i = 0; i < tables.size(); ++i) {
        if (tables[i] != 0) {
            hashes[names_[i]] = tables[i];
        }
    }
    return hashes;
}

} // namespace orrery
