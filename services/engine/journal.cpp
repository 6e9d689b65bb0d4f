#include "journal.hpp"

#include <algorithm>

namespace orrery {
namespace {

constexpr std::size_t most_marks = 100;

const SetValues* values_in(const Command& command) {
    if (const auto* spawn = std::get_if<SpawnEntity>(&command)) {
        return &spawn->components;
    }
    const auto* call = std::get_if<CallCommand>(&command);
    return call != nullptr ? &call->arguments : std::get_if<SetValues>(&command);
}

std::size_t bytes_of_entry(const Journal::Entry& entry) {
    std::size_t bytes = sizeof entry;
    if (const SetValues* values = values_in(entry.command)) {
        for (const Assignment& assignment : values->assignments) {
            bytes += sizeof(std::string) + assignment.path.size() + bytes_of(assignment.value);
        }
    }
    return bytes;
}

} // namespace

std::span<const Journal::Entry> Journal::entries(std::size_t first) const {
    return std::span(entries_).subspan(std::clamp(first, forgotten_, size()) - forgotten_);
}

const Journal::Entry* Journal::take(std::uint64_t tick) {
    if (applied_ == size() || entries_[applied_ - forgotten_].tick > tick) {
        return nullptr;
    }
    return &entries_[applied_++ - forgotten_];
}

void Journal::note(Reloaded mark) {
    has_changed_code_ = has_changed_code_ || mark.changes_results;
    if (reloads_.size() == most_marks) {
        reloads_.erase(reloads_.begin());
    }
    reloads_.push_back(std::move(mark));
}

void Journal::schedule(Entry entry) {
    bytes_ += bytes_of_entry(entry);
    entries_.push_back(std::move(entry));
}

void Journal::drop_future(std::uint64_t now) {
    erase(applied_ - forgotten_, entries_.size());
    horizon_ = now;
}

void Journal::forget_before(std::size_t first) {
    first = std::clamp(first, forgotten_, applied_);
    erase(0, first - forgotten_);
    forgotten_ = first;
}

void Journal::erase(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
        bytes_ -= bytes_of_entry(entries_[i]);
    }
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(begin),
                   entries_.begin() + static_cast<std::ptrdiff_t>(end));
}

void Journal::reach(std::uint64_t tick) {
    horizon_ = std::max(horizon_, tick);
}

void Journal::move_to(std::size_t applied) {
    applied_ = std::clamp(applied, forgotten_, size());
}

} // namespace orrery
