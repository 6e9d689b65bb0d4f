#pragma once

#include "ruler.hpp"

#include "engine/journal.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace orrery::studio {

class Workbench;

/// What came from outside during a run, and where it stopped at a breakpoint.
class Marks {
public:
    explicit Marks(Workbench& bench) : bench_(&bench) {}

    /// Call it on every frame. It reads only what is new in the journal.
    void refresh();

    [[nodiscard]] const MarkedTicks& ticks() const { return ticks_; }

    /// A few lines on what is marked from tick `first` to tick `last`.
    [[nodiscard]] std::string explain(std::uint64_t first, std::uint64_t last) const;

private:
    void start_again();
    void note_hits_and_reloads(std::uint64_t last_tick);

    /// From that number on. An open recording has those too that the run has not come to.
    [[nodiscard]] std::span<const Journal::Entry> entries(std::size_t first = 0) const;

    Workbench* bench_;
    MarkedTicks ticks_;
    std::optional<Script> recorded_;
    std::map<std::uint64_t, std::string> hits_;
    std::size_t entries_read_ = 0;
    std::optional<std::uint64_t> generation_;
    std::uint64_t revision_ = 0;
};

} // namespace orrery::studio
