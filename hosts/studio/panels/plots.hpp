#pragma once

#include "plot_chart.hpp"

#include "timeline/sampling.hpp"

#include <memory>
#include <string>
#include <vector>

namespace orrery::studio {

class Workbench;

/// Values over the whole of history. Past ticks are made again for them, a few in each frame.
class Plots {
public:
    explicit Plots(Workbench& bench) : bench_(&bench) {}

    /// Throws unless the path leads to a number, a truth value or a vector.
    void add(const std::string& path);

    /// Fills the current window.
    void draw();

    /// It replays only if the plots were drawn since the last call.
    void update();

private:
    struct Plot {
        std::string path;
        Sampler<Parts> sampler;
        bool is_whole = false;
        std::string failure; ///< Why no more can be found, until history changes.
    };

    static Plot plot_of(const std::string& path);
    void follow_engine();
    void advance(Plot& plot, History& history);

    /// Returns false if it is to be removed.
    bool draw(const Plot& plot, const History& history, float height);

    Workbench* bench_;
    std::vector<Plot> plots_;
    bool were_drawn_ = false;
    std::uint64_t generation_ = 0;
    std::uint64_t restarts_ = 0;
    std::uint64_t revision_ = 0;

    /// A session tells this of its ticks for as long as the token lives.
    std::shared_ptr<bool> token_;
};

} // namespace orrery::studio
