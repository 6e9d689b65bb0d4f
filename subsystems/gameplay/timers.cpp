#include "signals.hpp"
#include "systems.hpp"

#include <algorithm>

namespace orrery::gameplay {
namespace {

void wind_up(Timer& timer, const WorldClock& clock) {
    const double ticks = timer.seconds * clock.tick_rate + 0.5;
    timer.ticks_left = ticks >= 1 ? static_cast<std::uint64_t>(std::min(ticks, 1e18)) : 1;
    timer.state = TimerState::running;
}

/// Returns whether its time is up.
bool count_down(Timer& timer, const WorldClock& clock) {
    if (timer.state != TimerState::running) {
        return false;
    }
    if (timer.ticks_left > 1) {
        --timer.ticks_left;
        return false;
    }
    timer.ticks_left = 0;
    timer.state = TimerState::done;
    if (timer.repeat) {
        wind_up(timer, clock);
    }
    return true;
}

void prepare(Timer& timer, const WorldClock& clock) {
    wind_up(timer, clock);
    timer.state = timer.start == Text{} ? TimerState::running : TimerState::waiting;
}

/// A fresh timer is prepared after the count, so that the tick in which it appears is its tick
/// zero.
void run_timers(Entities world, const WorldClock& clock, Write<Timer> timers, Signals signals) {
    timers.each([&](std::uint32_t slot, Timer timer) {
        const Entity entity = world.entity_at(slot);
        if (count_down(timer, clock)) {
            signals.send({timer.signal, entity, timer.target, timer.data});
            if (timer.despawn) {
                world.despawn(entity);
            }
        }
        if (timer.state == TimerState::fresh) {
            prepare(timer, clock);
        }
        if (timer.state == TimerState::running && signals.heard(timer.stop, entity) != 0) {
            timer.state = TimerState::waiting;
        }
        if (signals.heard(timer.start, entity) != 0) {
            wind_up(timer, clock);
        }
        update(timers, slot, timer);
    });
}

} // namespace

void add_timers(Setup& setup) {
    setup.system("timers", Phase::react,
                 [](Entities world, const WorldClock& clock, Write<Timer> timers,
                    Write<Signal> signals) { run_timers(world, clock, timers, Signals(signals)); },
                 {.after = "triggers"});

    // Those of the scene, and of a level that has just been made.
    const auto prepare_fresh = [](const WorldClock& clock, Write<Timer> timers) {
        timers.each([&](std::uint32_t slot, const Timer& timer) {
            if (timer.state == TimerState::fresh) {
                prepare(*timers.edit_at(slot), clock);
            }
        });
    };
    setup.system("new_timers", Phase::react, prepare_fresh, {.after = "level"});
    setup.system("first_timers", Phase::startup, prepare_fresh, {.after = "first_level"});
}

} // namespace orrery::gameplay
