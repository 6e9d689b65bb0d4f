// Draws where the selected entities were over the last seconds.
#pragma once

#include "view_frame.hpp"

#include <chrono>
#include <memory>
#include <vector>

namespace orrery::studio {

class Trails {
public:
    /// While `may_replay` and paused, it finds the ticks that it lacks, a slice in each frame.
    void draw(const ViewFrame& frame, bool may_replay);

    /// Stops following ticks.
    void clear() { track_.reset(); }

private:
    struct Track;

    void follow(const ViewFrame& frame, std::vector<Entity> entities);
    void replay_a_slice(const ViewFrame& frame);

    std::shared_ptr<Track> track_;

    /// The session cannot forget an observer, so it has one, which finds the track through this.
    std::shared_ptr<std::weak_ptr<Track>> current_;
    std::uint64_t restarts_ = 0;

    std::chrono::steady_clock::time_point next_replay_;
};

} // namespace orrery::studio
