#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace orrery::studio {

/// Each ascends.
struct MarkedTicks {
    std::vector<std::uint64_t> inputs;
    std::vector<std::uint64_t> edits;
    std::vector<std::uint64_t> reloads;
    std::vector<std::uint64_t> hits;
};

/// The ticks of a run on a scale, which can be dragged along and zoomed. It knows no engine.
class Ruler {
public:
    struct Run {
        std::uint64_t first;
        std::uint64_t now;
        std::uint64_t last;
        std::uint32_t tick_rate;
        const MarkedTicks* marks;

        /// What is marked from one tick to another.
        std::function<std::string(std::uint64_t, std::uint64_t)> explain;

        /// Why it cannot be dragged; empty if it can.
        std::string obstacle;
    };

    /// Fills the rest of the window. Returns a tick once, when a drag comes to it.
    std::optional<std::uint64_t> draw(const Run& run);

private:
    struct Scale;

    void fit(const Run& run);
    void zoom_and_pan(const Scale& scale);

    /// The ticks in view.
    double start_ = 0;
    double span_ = 0;
    bool is_zoomed_ = false;
    std::uint64_t followed_ = 0;
    std::optional<std::uint64_t> dragged_to_;
};

} // namespace orrery::studio
