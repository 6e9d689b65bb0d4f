#pragma once

#include "arrival.hpp"
#include "limits.hpp"

#include <set>

namespace orrery::streaming {

/// Has one resource of each chunk that the observers are heading for loaded in the background. It
/// changes no result, only how long a tick or a frame waits.
template <class Layout> class Prefetcher {
public:
    void run(const Tables& tables, const Resources& resources, ResourceName pattern) {
        if (!pattern) {
            return;
        }
        const Grid grid = tables.grid();
        const std::vector<Square> loaded = tables.loaded();
        std::set<Square> ahead;
        const auto ask_for = [&](Square square) {
            if (!std::ranges::binary_search(loaded, square) && ahead.insert(square).second &&
                !asked_.contains(square)) {
                resources.prefetch<Layout>(name_for(tables, pattern, square));
            }
        };

        // The nearest come first, and a leap in speed asks for no more than a few rows of chunks.
        constexpr int most_steps = 4;
        for (const Viewpoint& view : tables.observers.all()) {
            check_observer(tables, view);
            const DVec3 way = widen(view.velocity * Vec3{1, 0, 1}) * view.observer.look_ahead;
            for (int step = 0; step < most_steps && step * grid.size < length(way); ++step) {
                const double distance = std::min((step + 1) * grid.size, length(way));
                grid.each_near(view.position + normalize(way) * distance, view.observer.reach,
                               ask_for);
            }
        }
        asked_ = std::move(ahead);
    }

    void forget() { asked_.clear(); }

private:
    std::set<Square> asked_;
};

} // namespace orrery::streaming
