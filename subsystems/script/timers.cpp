#include "timers.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

namespace orrery::script {

std::optional<std::uint32_t> TimerIndex::find(const Read<ScriptTimer>& timers, Entity entity,
                                              Text name) {
    catch_up(timers);
    const auto found = entries_.lower_bound({entity, name.blob, 0});
    if (found == entries_.end()) {
        return std::nullopt;
    }
    const std::uint32_t row = std::get<2>(*found);
    const ScriptTimer* timer = timers.at(row);
    const bool matches = timer != nullptr && timer->entity == entity && timer->name == name;
    return matches ? std::optional(row) : std::nullopt;
}

void TimerIndex::set(const Write<ScriptTimer>& timers, const ScriptTimer& timer) {
    cancel(timers, timer.entity, timer.name);
    if (timers.size() >= most_timers) {
        throw Error(fmt::format("scripts may have {} timers at most", most_timers));
    }
    note(timers.insert(timer), &timer);
}

void TimerIndex::cancel(const Write<ScriptTimer>& timers, Entity entity, Text name) {
    if (const std::optional<std::uint32_t> row = find(timers, entity, name)) {
        timers.erase(*row);
        note(*row, nullptr);
    }
}

/// Once for each system, within which `set` and `cancel` note their own changes.
void TimerIndex::catch_up(const Read<ScriptTimer>& timers) {
    const std::uint64_t now = timers.world().change_cursor();
    if (now == cursor_) {
        return;
    }
    timers.changed_since(std::exchange(cursor_, now), [&](orr_run rows) {
        for (auto known = by_row_.lower_bound(rows.first);
             known != by_row_.end() && known->first - rows.first < rows.count;) {
            if (const std::uint32_t row = (known++)->first; timers.at(row) == nullptr) {
                note(row, nullptr);
            }
        }
        timers.each([this](std::uint32_t row, const ScriptTimer& timer) { note(row, &timer); },
                    rows);
    });
}

void TimerIndex::note(std::uint32_t row, const ScriptTimer* timer) {
    const auto known = by_row_.find(row);
    const Entry entry = timer != nullptr ? Entry{timer->entity, timer->name.blob, row} : Entry{};
    if (known != by_row_.end()) {
        if (timer != nullptr && known->second == entry) {
            return;
        }
        entries_.erase(known->second);
        by_row_.erase(known);
    }
    if (timer != nullptr) {
        entries_.insert(entry);
        by_row_.emplace(row, entry);
    }
}

void fire_timers(const Services& services, const Tick& tick) {
    std::vector<std::uint32_t> finished;
    std::vector<std::uint32_t> repeated;
    services.timers.each([&](std::uint32_t row, const ScriptTimer& timer) {
        if (!services.world.alive(timer.entity)) {
            finished.push_back(row);
        } else if (timer.due <= tick.number) {
            services.signals.emit({timer.name, timer.entity, timer.entity, timer.data});
            (timer.period != 0 ? repeated : finished).push_back(row);
        }
    });
    for (const std::uint32_t row : repeated) {
        ScriptTimer& timer = *services.timers.edit_at(row);
        timer.due = tick.number + timer.period;
    }
    for (const std::uint32_t row : finished) {
        services.timers.erase(row);
    }
}

} // namespace orrery::script
