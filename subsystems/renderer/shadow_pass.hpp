#pragma once

#include "shadow_maps.hpp"

namespace orrery::renderer {

/// Draws the sun's shadow maps, and leaves them bound for shaders/shadows.glsl. The view is cut by
/// distance into as few cascades as its depth needs.
class ShadowPass {
public:
    explicit ShadowPass(const Gl& gl);

    void run(Frame& frame);

private:
    const Gl* gl_;
    ShadowMaps maps_;
    Buffer block_;
};

} // namespace orrery::renderer
