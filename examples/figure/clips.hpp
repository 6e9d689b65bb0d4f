#pragma once

#include <orrery/abi/model.h>
#include <orrery/resources.hpp>

#include <vector>

namespace figure {

/// Idle, Walk, Run, Wave, Nod and Stroll. Their keys live as long as the resource.
std::vector<orr_model_clip> make_clips(const orrery::Load& load);

} // namespace figure
