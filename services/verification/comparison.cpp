#include "comparison.hpp"

#include "replay_check.hpp"

#include "engine/command_log.hpp"
#include "timeline/world_load.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

using Moment = SteppedRun::Moment;

void name_system(Blame& blame, const std::string& full_name) {
    const std::size_t dot = full_name.find('.');
    if (dot != std::string::npos) {
        blame.module = full_name.substr(0, dot);
        blame.system = full_name.substr(dot + 1);
    }
}

std::optional<Divergence> compare_keyframes(const Recording& a, const Recording& b,
                                            std::uint64_t tick, const Filter& filter) {
    if (a.keyframe_at(tick) == nullptr || b.keyframe_at(tick) == nullptr) {
        return std::nullopt;
    }
    return narrow_down(probe_of(*open_as_data(*a.keyframe_at(tick))),
                       probe_of(*open_as_data(*b.keyframe_at(tick))), tick, filter);
}

/// All that the files themselves say of a tick at which they differ.
Divergence without_replaying(const Recording& a, const Recording& b, std::uint64_t tick,
                             const Filter& filter, const std::string& why) {
    const std::vector<std::string> tables =
        differing_tables(a.table_hashes_at(tick), b.table_hashes_at(tick), filter);
    Divergence divergence =
        compare_keyframes(a, b, tick, filter)
            .value_or(Divergence{.blame = {.tick = tick, .table = tables.front()},
                                 .others = {tables.begin() + 1, tables.end()}});
    divergence.note =
        "this is as deep as the recordings go, because they cannot both be replayed: " + why;
    if (divergence.blame.field.empty() && !filter.is_exact()) {
        divergence.note += "; the filters could only be applied to whole tables";
    }
    return divergence;
}

} // namespace

RecordedRun::RecordedRun(const Recording& recording, const EngineOptions& options)
    : recording_(&recording), engine_(options) {}

Moment RecordedRun::finish_tick(std::uint64_t tick) {
    while (engine_.mid_tick() || engine_.tick() < tick) {
        engine_.step();
        (void)moment(nullptr);
    }
    return moment(nullptr);
}

Moment RecordedRun::step_system() {
    CommandLog commands;
    const Listening listening(engine_, commands);
    Moment reached = moment(engine_.step_system());
    reached.commands = commands.summary();
    return reached;
}

Moment RecordedRun::moment(const System* system) const {
    if (!engine_.mid_tick() && engine_.hash() != recording_->hash_at(engine_.tick())) {
        throw Error(fmt::format("today's code strays from {} at tick {}", engine_.scene().name,
                                engine_.tick()));
    }
    return {engine_.tick(),
            hash_text(engine_.hash()),
            engine_.mid_tick(),
            system != nullptr ? system->full_name : "",
            "",
            system != nullptr ? system->source : ""};
}

std::optional<Divergence> compare_in_lockstep(SteppedRun& a, SteppedRun& b, std::uint64_t first,
                                              std::uint64_t last, const Filter& filter) {
    Moment ours = a.finish_tick(first);
    Moment theirs = b.finish_tick(first);
    while (true) {
        if (ours.system != theirs.system || ours.mid_tick != theirs.mid_tick) {
            ours = a.finish_tick(ours.tick);
            theirs = b.finish_tick(theirs.tick);
            ours.system = theirs.system = "";
        }
        if (std::optional<Divergence> found =
                ours.hash != theirs.hash ? narrow_down(a.probe(), b.probe(), ours.tick, filter)
                                         : std::nullopt) {
            const std::string& command = ours.commands.empty() ? theirs.commands : ours.commands;
            name_system(found->blame, ours.commands == theirs.commands
                                          ? ours.system
                                          : fmt::format("{}.{}", journal_module,
                                                        command.substr(0, command.find(' '))));
            for (SteppedRun* run : {&a, &b}) {
                name_source(found->blame, ours.commands == theirs.commands ? ours.source : "",
                            run->probe());
                run->finish_tick(ours.tick);
            }
            return found;
        }
        if (!ours.mid_tick && ours.tick >= last) {
            return std::nullopt;
        }
        ours = a.step_system();
        theirs = b.step_system();
    }
}

std::optional<Divergence> compare_recordings(const Replayable& a, const Replayable& b,
                                             const Filter& filter) {
    const Recording& ours = *a.recording;
    const Recording& theirs = *b.recording;
    const std::uint64_t first = std::max(ours.first_tick(), theirs.first_tick());
    const std::uint64_t last = std::min(ours.last_tick(), theirs.last_tick());
    if (first > last) {
        throw Error("the recordings have no tick in common");
    }

    std::uint64_t tick = first;
    while (ours.hash_at(tick) == theirs.hash_at(tick) ||
           differing_tables(ours.table_hashes_at(tick), theirs.table_hashes_at(tick), filter)
               .empty()) {
        if (++tick > last) {
            return std::nullopt;
        }
    }
    if (std::optional<Divergence> found =
            tick == first ? compare_keyframes(ours, theirs, tick, filter) : std::nullopt) {
        return found;
    }

    try {
        RecordedRun our_run(ours, a.options());
        RecordedRun their_run(theirs, b.options());
        return compare_in_lockstep(our_run, their_run, std::max(tick, first + 1) - 1, last, filter);
    } catch (const Error& error) {
        return without_replaying(ours, theirs, tick, filter, error.what());
    }
}

} // namespace orrery
