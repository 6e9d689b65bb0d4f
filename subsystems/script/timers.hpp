// The timers that scripts set with `after` and `every`.
#pragma once

#include "services.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>

namespace orrery::script {

/// Finds a timer by its entity and name. It is derived data.
class TimerIndex {
public:
    static constexpr std::uint32_t most_timers = 1'000'000;

    /// The timer's row.
    std::optional<std::uint32_t> find(const Read<ScriptTimer>& timers, Entity entity, Text name);

    /// The new timer takes the place of one of its entity and name.
    void set(const Write<ScriptTimer>& timers, const ScriptTimer& timer);

    void cancel(const Write<ScriptTimer>& timers, Entity entity, Text name);

private:
    using Entry = std::tuple<Entity, orr_blob, std::uint32_t>;

    void catch_up(const Read<ScriptTimer>& timers);

    /// `timer` is null if the row is absent.
    void note(std::uint32_t row, const ScriptTimer* timer);

    std::set<Entry> entries_;
    std::map<std::uint32_t, Entry> by_row_;
    std::uint64_t cursor_ = 0;
};

/// Signals the timers that are due, and removes those of the dead.
void fire_timers(const Services& services, const Tick& tick);

} // namespace orrery::script
