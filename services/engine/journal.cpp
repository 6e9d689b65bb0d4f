#include "journal.hpp"

#include <algorithm>

namespace orrery {

std::span<const Journal::Entry> Journal::take(std::uint64_t tick) {
    const std::size_t first = applied_;
    while (applied_ < entries_.size() && entries_[applied_].tick <= tick) {
        ++applied_;
    }
    return entries().subspan(first, applied_ - first);
}

void Journal::record(std::uint64_t now, Command command) {
    drop_future(now);
    entries_.push_back({now + 1, std::move(command)});
    ++applied_;
}

void Journal::drop_future(std::uint64_t now) {
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(applied_), entries_.end());
    horizon_ = now;
}

void Journal::reach(std::uint64_t tick) {
    horizon_ = std::max(horizon_, tick);
}

void Journal::move_to(std::size_t applied) {
    applied_ = std::min(applied, entries_.size());
}

} // namespace orrery
