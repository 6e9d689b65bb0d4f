#pragma once

#include "engine/engine.hpp"

#include <cstddef>
#include <cstdint>
#include <map>

namespace orrery {

/// Keyframes of a run, in memory, from which any of its ticks can be made again.
///
/// They lie `near_interval` ticks apart for the last minute and `far_interval` before that. Past
/// their share of the budget they thin further, the oldest most, and past the journal's share the
/// oldest ticks are forgotten.
///
/// Those from before a reload were made by other code. Going back to one keeps the journal, and
/// forgets the keyframes after it, so the same input then runs through today's code.
class History final : public EngineListener {
public:
    static constexpr std::uint64_t near_interval = 50;
    static constexpr std::uint64_t far_interval = 500;
    static constexpr std::size_t default_budget = std::size_t{512} << 20U;

    /// History starts at the engine's present moment.
    explicit History(Engine& engine, std::size_t budget_bytes = default_budget);

    [[nodiscard]] std::uint64_t first_tick() const { return keyframes_.begin()->first; }
    [[nodiscard]] std::uint64_t last_tick() const { return last_tick_; }

    /// The first keyframe from which today's code makes the ticks that the run had; past
    /// the last tick if the budget has left none.
    [[nodiscard]] std::uint64_t first_faithful_tick() const;

    /// Goes to the world just after that tick was made, before any edit at it. Throws, with nothing
    /// changed, if it is not between the first and the last.
    void seek(std::uint64_t tick);

    /// Goes to the newest keyframe at or before `tick`, and returns its tick.
    std::uint64_t restore_keyframe(std::uint64_t tick);

    /// Goes up whenever ticks that were made are forgotten or undone.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Keeps the journal of so many of the last ticks whatever the budget, for a match to go back
    /// over.
    void set_least_reach(std::uint64_t ticks) { least_reach_ = ticks; }

    [[nodiscard]] std::size_t keyframe_count() const { return keyframes_.size(); }

    /// What the keyframes and the journal add to the world's own memory.
    [[nodiscard]] std::size_t bytes() const;

    void after_tick(Engine& engine) override;
    void future_dropped(Engine& engine) override;
    void future_voided(Engine& engine) override;
    void reloaded(Engine& engine, const Journal::Reloaded& mark) override;
    void world_replaced(Engine& engine) override;

private:
    void thin_by_age();
    void thin_to_budget();
    void trim_journal();
    void drop_cheapest_keyframe(std::size_t kept);
    [[nodiscard]] std::size_t keyframe_bytes() const;
    [[nodiscard]] std::uint64_t near_start() const;

    Engine* engine_;
    std::size_t most_keyframe_bytes_;
    std::size_t most_journal_bytes_;
    std::map<std::uint64_t, Engine::Snapshot> keyframes_;
    std::uint64_t last_tick_ = 0;
    std::uint64_t reload_tick_ = 0; ///< Today's code made the ticks after it.
    std::uint64_t revision_ = 0;
    std::uint64_t least_reach_ = 0;
    Listening listening_{*engine_, *this};
};

} // namespace orrery
