// Reads other ticks of a run than the present one, and leaves the world as it was.
#pragma once

#include "history.hpp"

#include "engine/engine.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>

namespace orrery {

/// Runs `look`, which may restore keyframes and replay, then puts the present back, even after a
/// throw. Presentation hears of none of it, so nothing sounds and nothing that is drawn jumps.
/// As in a seek, an entity that is absent from a tick visited loses its local components.
void look_away(Engine& engine, const std::function<void()>& look);

/// Shows `visit` each tick from the newest keyframe at or before `tick` up to that tick, as it was
/// before any edit at it. Throws unless `tick` is among the faithful ticks of history.
void replay_span(Engine& engine, History& history, std::uint64_t tick,
                 const std::function<void(const Engine&)>& visit);

/// The multiples of `interval` from `first` to `last`.
struct TickRange {
    std::uint64_t first = 0;
    std::uint64_t last = UINT64_MAX;
    std::uint64_t interval = 1;

    [[nodiscard]] bool contains(std::uint64_t tick) const {
        return tick >= first && tick <= last && tick % interval == 0;
    }
};

/// What a function of the engine gives over a range of ticks, found a little at a time. It holds
/// nothing of the engine's, and may outlive it. Another engine needs another sampler.
template <class Sample> class Sampler {
public:
    using Read = std::function<Sample(const Engine&)>;

    explicit Sampler(Read read, TickRange range = {}) : read_(std::move(read)), range_(range) {}

    /// Keeps the samples that are in both ranges, so a range may follow the present cheaply.
    void set_range(TickRange range) {
        range_ = range;
        std::erase_if(samples_, [&](const auto& sample) { return !range.contains(sample.first); });
    }

    /// Samples a tick that has just been made, as from `Session::on_tick`, which spares a replay.
    void note(const Engine& engine, const History& history) {
        forget_if_rewritten(history);
        take(engine);
    }

    /// Replays the newest span between keyframes that lacks a sample. Returns true once none is
    /// lacking among the ticks that history holds since the last reload. Throws if the engine
    /// cannot seek now.
    bool advance(Engine& engine, History& history) {
        forget_if_rewritten(history);
        if (const std::optional<std::uint64_t> tick = newest_missing(history)) {
            replay_span(engine, history, *tick, [this](const Engine& then) { take(then); });
        }
        return !newest_missing(history);
    }

    /// By tick.
    [[nodiscard]] const std::map<std::uint64_t, Sample>& samples() const { return samples_; }

private:
    void take(const Engine& engine) {
        if (range_.contains(engine.tick()) && !samples_.contains(engine.tick())) {
            samples_.emplace(engine.tick(), read_(engine));
        }
    }

    void forget_if_rewritten(const History& history) {
        if (std::exchange(revision_, history.revision()) != history.revision()) {
            samples_.clear();
        }
    }

    [[nodiscard]] std::optional<std::uint64_t> newest_missing(const History& history) const {
        const std::uint64_t first = std::max(range_.first, history.first_faithful_tick());
        const std::uint64_t last = std::min(range_.last, history.last_tick());
        for (std::uint64_t count = last / range_.interval + 1; count > 0; --count) {
            const std::uint64_t tick = (count - 1) * range_.interval;
            if (tick < first) {
                break;
            }
            if (!samples_.contains(tick)) {
                return tick;
            }
        }
        return std::nullopt;
    }

    Read read_;
    TickRange range_;
    std::map<std::uint64_t, Sample> samples_;
    std::uint64_t revision_ = 0;
};

} // namespace orrery
