// The standard table of animation. <orrery/abi/components/animation.h> has it for C.
#pragma once

#include <orrery/reflect.hpp>

namespace orrery {

/// Plays a clip of the entity's model. Changing `clip` fades to the new one.
struct Animator {
    Text clip;       ///< A clip's name or number, or a blend's name. Empty: the model's first clip.
    float speed = 1; ///< Below zero, the clip runs backwards from its end.
    float fade = 0.2F;    ///< The seconds that a cross-fade takes.
    float start = 0;      ///< The share of a clip that is skipped when it begins.
    bool loop = true;     ///< Otherwise the last pose holds.
    bool restart = false; ///< The next tick clears it, and begins the clip again.
    Padding<2> padding;
};
ORRERY_REFLECT(Animator, "animator", ORR_TABLE_COMPONENT, 0, clip, speed, (fade, .min = 0),
               (start, .min = 0, .max = 1), loop, restart, padding);

} // namespace orrery
