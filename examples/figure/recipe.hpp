#pragma once

#include <orrery/model.hpp>
#include <orrery/resources.hpp>

namespace figure {

/// "recipe:figure?seed=N": a skinned robot, 1.75 m tall. The seed picks one of six colours.
const orr_model* make_figure(const orrery::Load& load);

} // namespace figure
