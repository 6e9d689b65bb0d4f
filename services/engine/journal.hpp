#pragma once

#include "command.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery {

/// Every command of a run, in order, and how far the world has come through them.
class Journal {
public:
    struct Entry {
        std::uint64_t tick; ///< It is applied before the step that makes this tick.
        Command command;
    };

    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

    /// The number of entries that the world has had.
    [[nodiscard]] std::size_t applied() const { return applied_; }

    /// The last tick of the run that the journal describes. Steps up to it replay.
    [[nodiscard]] std::uint64_t horizon() const { return horizon_; }

    /// Counts the entries stamped `tick` that are still to come as applied, and returns them.
    std::span<const Entry> take(std::uint64_t tick);

    /// Notes a command that was applied to the world at tick `now`, and drops the future.
    void record(std::uint64_t now, Command command);

    /// Adds an entry that is still to come. It is stamped no earlier than the last.
    void schedule(Entry entry) { entries_.push_back(std::move(entry)); }

    /// Forgets what is still to come after tick `now`.
    void drop_future(std::uint64_t now);

    /// Notes that the run has come to `tick` at least.
    void reach(std::uint64_t tick);

    /// Follows the world to a snapshot that had `applied` entries.
    void move_to(std::size_t applied);

private:
    std::vector<Entry> entries_;
    std::size_t applied_ = 0;
    std::uint64_t horizon_ = 0;
};

} // namespace orrery
