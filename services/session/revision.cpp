#include "revision.hpp"

#include "timeline/history.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

void revise_past(Session& session, std::size_t first, const Script& entries) {
    Engine& engine = session.engine();
    History& history = session.history();
    engine.check_unreserved("change the past");
    engine.check_between_ticks("change the past");
    engine.check_exact("change the past");

    const std::span<const Journal::Entry> kept = engine.journal().entries(first);
    const Script old(kept.begin(), kept.end());
    const std::uint64_t now = engine.tick();
    const std::uint64_t last = history.last_tick();
    const std::uint64_t start = std::min(old.empty() ? last + 1 : old.front().tick,
                                         entries.empty() ? last + 1 : entries.front().tick) -
                                1;

    // The keyframe of a reload holds the edits of its tick, which today's code may not take.
    const std::size_t applied = engine.journal().applied();
    history.seek(start);
    if (engine.journal().applied() > first) {
        history.seek(now);
        engine.replay_commands(applied);
        throw Error("that edit was made just before a reload, and cannot be taken back");
    }

    const auto step_to = [&](std::uint64_t tick) {
        while (engine.tick() < tick) {
            engine.step_with({}, true);
        }
    };
    const auto play = [&](const Script& script) {
        engine.replay_commands(first);
        engine.drop_future();
        for (const auto& [tick, command] : script) {
            step_to(tick - 1);
            engine.submit(command);
        }
        step_to(last);
        if (now < engine.tick()) {
            history.seek(now);
        }
        session.breakpoints().world_jumped(engine);
    };
    try {
        play(entries);
    } catch (const Error& error) {
        history.restore_keyframe(start);
        history.seek(start);
        play(old);
        throw Error(fmt::format("what came later does not allow that: {}", error.what()));
    }
}

} // namespace orrery
