// Moves, turns and stretches entities in the world, and gives their own transforms in numbers that
// a person would write.
#pragma once

#include <orrery/components.hpp>

namespace orrery::studio {

/// In the world's frame. It does one of its three things.
struct Adjustment {
    DVec3 pivot;
    DVec3 shift;
    Quat turn;
    double factor = 1;
    DVec3 direction; ///< Along which `factor` stretches. Zero is every way.

    friend bool operator==(const Adjustment&, const Adjustment&) = default;
};

/// The entity's new transform under `parent`, which is that one's in the world. What the adjustment
/// does not touch keeps its bits.
Transform adjusted(const Transform& own, const Transform& parent, const Adjustment& adjustment);

/// The `euler_degrees` of a scene, to a thousandth.
DVec3 degrees_of(Quat rotation);

/// The nearest multiple of `step`. For a step such as 0.1, it is the number that its digits spell.
double rounded(double value, double step);

double power_of_ten_below(double value);

} // namespace orrery::studio
