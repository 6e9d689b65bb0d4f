#pragma once

#include "command.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery {

/// Every command of a run, in order, and how far the world has come through them. Entries are
/// counted from the start of the run, also once the oldest are forgotten.
class Journal {
public:
    struct Entry {
        std::uint64_t tick; ///< It is applied before the step that makes this tick.
        Command command;
    };

    /// Marks that modules or files were reloaded. It is never replayed.
    struct Reloaded {
        std::uint64_t tick = 0; ///< The last one made before it.
        std::vector<std::string> names;
        bool changes_results = false;
    };

    void note(Reloaded mark);

    /// Whether any reload has changed results.
    [[nodiscard]] bool has_changed_code() const { return has_changed_code_; }

    /// The last hundred, oldest first, whichever future they were in.
    [[nodiscard]] std::span<const Reloaded> reloads() const { return reloads_; }

    /// From entry number `first` on, or from the oldest that is kept.
    [[nodiscard]] std::span<const Entry> entries(std::size_t first = 0) const;

    /// The number of entries there have been, and of those that the world has had.
    [[nodiscard]] std::size_t size() const { return forgotten_ + entries_.size(); }
    [[nodiscard]] std::size_t applied() const { return applied_; }

    /// The last tick of the run that the journal describes. Steps up to it replay.
    [[nodiscard]] std::uint64_t horizon() const { return horizon_; }

    /// About how much memory the entries take.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    /// Counts the next entry as applied and returns it; null unless it is stamped `tick` or
    /// earlier.
    const Entry* take(std::uint64_t tick);

    /// Adds an entry that is still to come. It is stamped no earlier than the last.
    void schedule(Entry entry);

    /// Forgets what is still to come after tick `now`.
    void drop_future(std::uint64_t now);

    /// Forgets the entries before number `first`, which the world has had.
    void forget_before(std::size_t first);

    /// Notes that the run has come to `tick` at least.
    void reach(std::uint64_t tick);

    /// Follows the world to a snapshot that had `applied` entries.
    void move_to(std::size_t applied);

private:
    void erase(std::size_t begin, std::size_t end);

    std::vector<Entry> entries_;
    std::vector<Reloaded> reloads_;
    bool has_changed_code_ = false;
    std::size_t forgotten_ = 0;
    std::size_t applied_ = 0;
    std::size_t bytes_ = 0;
    std::uint64_t horizon_ = 0;
};

/// Commands that enter the journal when the run first comes to their ticks. In order of tick.
using Script = std::vector<Journal::Entry>;

} // namespace orrery
