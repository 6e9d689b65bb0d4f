// Chooses the view: a camera entity's, one that frames the scene, or the orbit that a host steers.
#pragma once

#include "scene.hpp"

#include <orrery/abi/renderer.h>
#include <orrery/reflect.hpp>

namespace orrery::renderer {

/// The window's orbit camera.
struct Orbit {
    DVec3 target;
    float yaw = 0.6F;    ///< Zero looks along -Z.
    float pitch = 0.55F; ///< Positive looks down.
    float distance = 0;  ///< Zero until the scene has been framed.
    float field_of_view = 0.6F;
    bool steered = false;      ///< Whether it takes the place of the scene's camera.
    bool orthographic = false; ///< It then shows what its field of view spans at the target.
    Padding<6> padding;
};
ORRERY_LOCAL_SINGLETON(Orbit, "orbit", target, yaw, pitch, (distance, .min = 0),
                       (field_of_view, .above = 0, .max = 3), steered, orthographic, padding);

/// Frames the scene if the orbit is needed and has not done so yet. `aspect` is width over height.
View choose_view(Orbit& orbit, const Scene& scene, float aspect);

/// Throws if the host's numbers make no view.
Orbit orbit_from(const orr_orbit& given);

/// For the host. `orbit` is the one that `choose_view` was given.
orr_viewpoint describe(const View& view, const Orbit& orbit, const Scene& scene);

/// Moves the orbit, which first takes over the view that `choose_view` gives.
void steer(Orbit& orbit, const orr_steering& steering, const Scene& scene, float aspect);

} // namespace orrery::renderer
