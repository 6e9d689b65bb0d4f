#pragma once

#include "frame.hpp"

namespace orrery::renderer {

/// Estimates from the frame's depth how much of the sky each pixel can see, at half the size, and
/// leaves the result bound. It is what makes a thing in the shade look as if it touched the ground.
class OcclusionPass {
public:
    explicit OcclusionPass(const Gl& gl);

    void run(Frame& frame);

private:
    const Gl* gl_;
    ScreenProgram estimate_;
    ScreenProgram blur_;
    Canvas noisy_;
    Canvas smooth_;
};

} // namespace orrery::renderer
