#include "rollback.hpp"

#include <algorithm>

namespace orrery::netplay {
namespace {

constexpr std::size_t most_notes = 2048;
constexpr std::size_t most_misses_a_note = 16;
constexpr std::size_t most_notes_told = 64;

} // namespace

Rollback::Rollback(Engine& engine, const InputLog& log)
    : engine_(&engine), log_(&log), first_(engine.tick()),
      seen_(log.players(), {first_, std::vector<float>(log.actions().size())}) {
    keep_moment();
}

void Rollback::keep_moment() {
    // The hash comes first, so that the snapshot shares the blocks' hashes too.
    const std::uint64_t hash = engine_->hash();
    moments_.push_back({engine_->snapshot(), hash});
}

void Rollback::go_back_to(std::uint64_t tick) {
    engine_->roll_back(moment(tick).snapshot);
    moments_.resize(tick - first_ + 1);
    faults_on_a_guess_ = false;
}

void Rollback::find_misses(std::uint32_t player, std::vector<Miss>& misses) {
    const Seen& seen = seen_[player];
    const std::map<std::uint64_t, Frame>& frames = log_->frames(player);
    for (auto frame = frames.upper_bound(seen.tick);
         frame != frames.end() && frame->first <= engine_->tick(); ++frame) {
        for (const Change change : frame->second) {
            misses.push_back({frame->first, player, change, seen.values[change.action]});
        }
    }
    note_known(player);
}

void Rollback::note_known(std::uint32_t player) {
    Seen& seen = seen_[player];
    const std::map<std::uint64_t, Frame>& frames = log_->frames(player);
    for (auto frame = frames.upper_bound(std::exchange(seen.tick, log_->known(player)));
         frame != frames.end(); ++frame) {
        for (const Change change : frame->second) {
            if (change.action == Change::seat) {
                std::ranges::fill(seen.values, 0.0F);
            }
            seen.values[change.action] = change.value;
        }
    }
}

void Rollback::correct() {
    std::vector<Miss> misses;
    for (std::uint32_t player = 0; player < log_->players(); ++player) {
        find_misses(player, misses);
    }
    if (misses.empty()) {
        return;
    }
    std::ranges::stable_sort(misses, {}, &Miss::tick);
    misses.resize(std::min(misses.size(), most_misses_a_note));
    const std::uint64_t present = engine_->tick();
    const std::uint64_t last_right = misses.front().tick - 1;
    ++rollbacks_;
    notes_.push_back({present, last_right, std::move(misses)});
    if (notes_.size() > most_notes) {
        notes_.pop_front();
    }

    go_back_to(last_right);
    while (engine_->tick() < present && step()) {
        ++resimulated_ticks_;
    }
}

bool Rollback::step() {
    const std::uint64_t next = engine_->tick() + 1;
    // What the log has now is no guess, whenever it came.
    for (std::uint32_t player = 0; player < log_->players(); ++player) {
        note_known(player);
    }
    try {
        engine_->step_with(log_->commands(next), next <= farthest_);
    } catch (const Error& error) {
        if (log_->complete() >= next) {
            fault_ = error.what();
            engine_->peek(moments_.back().snapshot);
        } else {
            go_back_to(next - 1);
            faults_on_a_guess_ = true;
        }
        return false;
    }
    faults_on_a_guess_ = false;
    farthest_ = std::max(farthest_, next);
    keep_moment();
    return true;
}

bool Rollback::is_stuck() const {
    return fault_ || (faults_on_a_guess_ && log_->complete() <= engine_->tick());
}

bool Rollback::confirm(const std::function<bool()>& look, std::uint64_t limit) {
    const std::uint64_t present = engine_->tick();
    const std::uint64_t last = std::max(confirmed_, std::min({present, log_->complete(), limit}));
    if (!look) {
        confirmed_ = last;
        return true;
    }
    const auto go_to = [this](std::uint64_t tick) {
        if (tick != engine_->tick()) {
            engine_->peek(moment(tick).snapshot);
        }
    };
    bool goes_on = true;
    try {
        while (goes_on && confirmed_ < last) {
            go_to(++confirmed_);
            goes_on = look();
        }
    } catch (...) {
        go_to(present);
        throw;
    }
    go_to(present);
    return goes_on;
}

void Rollback::drop_predictions() {
    if (engine_->tick() != confirmed_) {
        go_back_to(confirmed_);
    }
}

bool Rollback::has_world(std::uint64_t tick) const {
    return tick >= first_world_ && tick - first_ < moments_.size();
}

void Rollback::visit(std::uint64_t tick, const std::function<void()>& look) {
    engine_->peek(moment(tick).snapshot);
    try {
        look();
    } catch (...) {
        engine_->peek(moments_.back().snapshot);
        throw;
    }
    engine_->peek(moments_.back().snapshot);
}

void Rollback::forget_before(std::uint64_t first_world, std::uint64_t first_hash) {
    for (; first_world_ < std::min(first_world, confirmed_); ++first_world_) {
        moments_[first_world_ - first_].snapshot = {};
    }
    for (; first_ < std::min(first_hash, first_world_); ++first_) {
        moments_.pop_front();
    }
}

void Rollback::tell_of(std::uint64_t tick, stored::Mismatch::Peer& peer) const {
    std::deque<const Note*> told;
    for (auto note = notes_.rbegin(); note != notes_.rend() && told.size() < most_notes_told;
         ++note) {
        if (note->to < tick) {
            told.push_front(&*note);
        }
    }
    peer.set_rollback_count(rollbacks_);
    for (const Note* note : told) {
        stored::Mismatch::Rollback& rollback = *peer.add_rollbacks();
        rollback.set_from_tick(note->from);
        rollback.set_to_tick(note->to);
        for (const Miss& miss : note->misses) {
            stored::Mismatch::Misprediction& cause = *rollback.add_causes();
            cause.set_tick(miss.tick);
            cause.set_player(miss.player);
            cause.set_action(log_->actions()[miss.change.action]);
            cause.set_predicted(miss.predicted);
            cause.set_actual(miss.change.value);
        }
    }
}

} // namespace orrery::netplay
