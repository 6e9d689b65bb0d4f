#pragma once

#include "table_set.hpp"

#include <orrery/components.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

namespace orrery::state {

/// Puts events into their tables at a barrier, and takes them out a tick later.
class EventQueue {
public:
    explicit EventQueue(const TableSet& tables);

    /// Holds events until `publish`.
    void stage(Table& table, const std::byte* events, std::uint32_t count);

    /// Ends the events of `author`'s last barrier, and adds those that were staged.
    void publish(std::uint64_t author);

    void drop_staged() { staged_.clear(); }

    /// Ends the events that no system emitted during the tick that now ends.
    void end_tick();

private:
    struct Staged {
        Table* table = nullptr;
        std::uint32_t count = 0;
        std::vector<std::byte> rows;
    };

    void expire(const std::function<bool(const EventBatch&)>& is_over);
    [[nodiscard]] std::uint64_t tick() const { return clock_->read_as<WorldClock>(0)->tick; }

    const TableSet* tables_;
    const Table* clock_;
    Table* batches_;

    /// By the hash of the table's name, an order that does not depend on load order.
    std::map<std::uint64_t, Staged> staged_;
};

} // namespace orrery::state
