#include "history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace orrery {

// The budget is for the process's real memory. Neither share can borrow from the other, as the
// pages of a dropped keyframe serve only as pages again. The journal takes twice its size while it
// grows, and the last fifth is for what allocators round up.
History::History(Engine& engine, std::size_t budget_bytes)
    : engine_(&engine), most_keyframe_bytes_(budget_bytes / 5 * 2),
      most_journal_bytes_(budget_bytes / 5) {
    History::world_replaced(engine);
}

void History::seek(std::uint64_t tick) {
    engine_->check_exact("seek");
    if (tick < first_tick() || tick > last_tick_) {
        throw Error(fmt::format("cannot seek to tick {}: history holds ticks {} to {}", tick,
                                first_tick(), last_tick_));
    }
    const std::uint64_t keyframe = std::prev(keyframes_.upper_bound(tick))->first;
    const bool on_the_way =
        !engine_->mid_tick() && engine_->tick() >= keyframe && engine_->tick() < tick;
    if (!on_the_way) {
        restore_keyframe(tick);
    }
    while (engine_->tick() < tick) {
        engine_->resimulate();
    }
}

std::uint64_t History::restore_keyframe(std::uint64_t tick) {
    const auto keyframe = std::prev(keyframes_.upper_bound(std::max(tick, first_tick())));
    engine_->restore(keyframe->second);
    if (keyframe->first < reload_tick_) {
        reload_tick_ = keyframe->first;
        engine_->void_future();
    }
    return keyframe->first;
}

std::uint64_t History::first_faithful_tick() const {
    const auto keyframe = keyframes_.lower_bound(reload_tick_);
    return keyframe != keyframes_.end() ? keyframe->first : UINT64_MAX;
}

std::size_t History::bytes() const {
    return keyframe_bytes() + engine_->journal().bytes();
}

std::size_t History::keyframe_bytes() const {
    const orr_state& state = engine_->world().abi();
    std::size_t own = 0;
    for (orr_table id = 1; id <= state.table_count(&state); ++id) {
        own += std::size_t{state.row_count(&state, id)} * state.schema(&state, id)->layout->size;
    }
    return engine_->control().statistics().bytes - own;
}

void History::after_tick(Engine& engine) {
    const std::uint64_t tick = engine.tick();
    last_tick_ = std::max(last_tick_, tick);
    const std::uint64_t interval = tick >= near_start() ? near_interval : far_interval;
    if (tick % interval == 0 && !keyframes_.contains(tick)) {
        keyframes_.emplace(tick, engine.snapshot());
        thin_by_age();
        trim_journal();
        thin_to_budget();
    }
}

void History::future_dropped(Engine& engine) {
    future_voided(engine);
    last_tick_ = engine.tick();
}

void History::future_voided(Engine& engine) {
    keyframes_.erase(keyframes_.upper_bound(engine.tick()), keyframes_.end());
    ++revision_;
}

void History::reloaded(Engine& engine, const Journal::Reloaded& mark) {
    if (mark.changes_results) {
        reload_tick_ = engine.tick();
        // It has the edits made at this tick too, as they were for the old code to apply.
        keyframes_.insert_or_assign(reload_tick_, engine.snapshot());
    }
}

void History::world_replaced(Engine& engine) {
    keyframes_ = {{engine.tick(), engine.snapshot()}};
    reload_tick_ = 0;
    last_tick_ = engine.tick();
    ++revision_;
}

/// One keyframe before the last minute, so that its first ticks are near one too.
std::uint64_t History::near_start() const {
    const std::uint64_t reach = std::uint64_t{60} * engine_->clock().tick_rate + near_interval;
    return last_tick_ - std::min(last_tick_, reach);
}

void History::thin_by_age() {
    const std::uint64_t near = near_start();
    auto keyframe =
        keyframes_.upper_bound(std::max(first_tick(), near - std::min(near, far_interval)));
    while (keyframe != keyframes_.end() && keyframe->first < near) {
        keyframe = keyframe->first % far_interval != 0 && keyframe->first != reload_tick_
                       ? keyframes_.erase(keyframe)
                       : std::next(keyframe);
    }
}

/// Only forgetting the past makes the journal shorter, and the present must stay within history.
void History::trim_journal() {
    while (engine_->journal().bytes() > most_journal_bytes_ && keyframes_.size() > 1) {
        const auto second = std::next(keyframes_.begin());
        if (second->first + least_reach_ > engine_->tick()) {
            return;
        }
        engine_->forget_before(second->second);
        keyframes_.erase(keyframes_.begin());
        ++revision_;
    }
}

void History::thin_to_budget() {
    // A journal that is too long waits for the second keyframe to become the first.
    const std::size_t kept = engine_->journal().bytes() > most_journal_bytes_ ? 2 : 1;

    // A keyframe's blobs are freed only later, so each counts as freeing the average at least.
    std::size_t held = keyframe_bytes();
    const std::size_t average = held / keyframes_.size();
    while (held > most_keyframe_bytes_ && keyframes_.size() > kept) {
        drop_cheapest_keyframe(kept);
        held = std::min(keyframe_bytes(), held - std::min(held, average));
    }
}

/// The one to go leaves the smallest gap for its age, so gaps grow in proportion to age.
void History::drop_cheapest_keyframe(std::size_t kept) {
    auto cheapest = std::next(keyframes_.begin(), static_cast<std::ptrdiff_t>(kept));
    double least = INFINITY;
    for (auto keyframe = cheapest; keyframe != keyframes_.end(); ++keyframe) {
        const std::uint64_t after =
            std::next(keyframe) != keyframes_.end() ? std::next(keyframe)->first : last_tick_;
        const double cost = static_cast<double>(after - std::prev(keyframe)->first) /
                            static_cast<double>(last_tick_ - keyframe->first + 1);
        if (cost < least) {
            least = cost;
            cheapest = keyframe;
        }
    }
    keyframes_.erase(cheapest);
}

} // namespace orrery
