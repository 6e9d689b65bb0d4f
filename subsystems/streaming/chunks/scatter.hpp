// Where a chunk's props stand. That depends on the seed, the square, its ground and the rules, and
// on nothing else.
#pragma once

#include "grid.hpp"

#include <orrery/components.hpp>
#include <orrery/components/streaming.hpp>
#include <orrery/heightfield.hpp>
#include <orrery/random.hpp>

#include <map>
#include <vector>

namespace orrery::streaming {

struct Prop {
    Transform placement;
    std::uint32_t number; ///< Of the try that gave it, which other rules do not change.
};

class Scatterer {
public:
    Scatterer(Grid grid, Square square, const orr_heightfield& ground)
        : grid_(grid), square_(square), ground_(&ground) {}

    /// `seed` is the rule's own. Its props keep clear of those of the earlier calls.
    std::vector<Prop> scatter(const Scatter& rule, std::uint64_t seed);

private:
    struct Spot {
        DVec3 position;
        double slope; ///< Rise over run.
    };
    struct Taken {
        DVec3 position;
        double room;
    };

    /// `across` and `down` are in cells.
    [[nodiscard]] Spot spot_at(double across, double down) const;
    [[nodiscard]] Spot random_spot(Random& random) const;
    [[nodiscard]] Spot extreme_spot(ScatterSite site) const;
    [[nodiscard]] bool has_room(DVec3 position, double room) const;

    Grid grid_;
    Square square_;
    const orr_heightfield* ground_;
    std::multimap<double, Taken> taken_; ///< By x.
    double widest_room_ = 0;
};

} // namespace orrery::streaming
