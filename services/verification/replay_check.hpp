#pragma once

#include "checks.hpp"
#include "divergence.hpp"

#include "engine/engine.hpp"
#include "timeline/recording.hpp"

#include <optional>

namespace orrery {

/// The tables that have different hashes, in the order for blame.
std::vector<std::string> differing_tables(const TableHashes& a, const TableHashes& b,
                                          const Filter& filter = {});

/// The end of the recording of a run that was held to these checks. It names one that was broken.
stored::End ending_of(const Checks& checks);

/// Adds that check, so that a replay fails as its run did.
void add_broken_check(const stored::End& end, Conditions& conditions);

/// Holds an engine that replays a recording to the recorded hashes. Side a is the recording.
class ReplayCheck {
public:
    /// The engine is at the recording's first tick.
    ReplayCheck(const Recording& recording, Engine& engine);

    /// At the first tick and after each one. A divergence goes as deep as the recording allows: to
    /// the field at a keyframe, and else to the table; and to the system if only one changed that
    /// table.
    std::optional<Divergence> check();

private:
    /// Makes the tick again to see which systems change which of the tables.
    void find_writer(Divergence& divergence, const std::vector<std::string>& tables);

    const Recording* recording_;
    Engine* engine_;
    Engine::Snapshot recent_;
};

} // namespace orrery
