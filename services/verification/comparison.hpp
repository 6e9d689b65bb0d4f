// Compares two runs: in lockstep, or from what their recordings hold.
#pragma once

#include "divergence.hpp"

#include "engine/engine.hpp"
#include "timeline/recording.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace orrery {

/// A run that can be stepped one system at a time, in this process or on another machine.
class SteppedRun {
public:
    struct Moment {
        std::uint64_t tick = 0;
        std::string hash;
        bool mid_tick = false;
        std::string system;   ///< "MODULE.SYSTEM", if it was reached by running one.
        std::string commands; ///< The `CommandLog` summary of that step.
        std::string source;   ///< The script that the system runs, if that is known.
    };

    SteppedRun() = default;
    SteppedRun(const SteppedRun&) = delete;
    SteppedRun& operator=(const SteppedRun&) = delete;
    virtual ~SteppedRun() = default;

    /// Goes on to the end of a tick that is not in the past.
    virtual Moment finish_tick(std::uint64_t tick) = 0;
    virtual Moment step_system() = 0;
    virtual WorldProbe probe() = 0;
};

/// A replay that throws as soon as today's code strays from its recording.
class RecordedRun final : public SteppedRun {
public:
    RecordedRun(const Recording& recording, const EngineOptions& options);

    Moment finish_tick(std::uint64_t tick) override;
    Moment step_system() override;
    WorldProbe probe() override { return probe_of(engine_); }

private:
    [[nodiscard]] Moment moment(const System* system) const;

    const Recording* recording_;
    Engine engine_;
};

/// Compares the runs at tick `first`, then after every system up to tick `last`. Where their
/// systems are not the same, it compares at the ends of ticks. Both are left at the end of a tick.
std::optional<Divergence> compare_in_lockstep(SteppedRun& a, SteppedRun& b, std::uint64_t first,
                                              std::uint64_t last, const Filter& filter);

/// A recording, and what would start an engine to replay it.
struct Replayable {
    const Recording* recording;
    std::function<EngineOptions()> options;
};

/// Over the ticks that both hold. It finds the first that differs from their hashes, and replays
/// both to find the system and the field. If today's code cannot, the result says so.
std::optional<Divergence> compare_recordings(const Replayable& a, const Replayable& b,
                                             const Filter& filter);

} // namespace orrery
