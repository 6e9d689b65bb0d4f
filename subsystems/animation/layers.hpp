#pragma once

#include "rig.hpp"

#include <orrery/components/animation_controls.hpp>

namespace orrery::animation {

/// Lays the layer over a pose, as it was `lag` ticks ago. One that names what the model lacks does
/// nothing.
void apply_layer(Rig& rig, const AnimationLayer& layer, float lag, LocalPose& pose);

} // namespace orrery::animation
