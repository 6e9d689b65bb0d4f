#pragma once

#include "frame.hpp"

namespace orrery::renderer {

/// Paints the sky wherever the frame's target shows no surface.
class SkyPass {
public:
    explicit SkyPass(const Gl& gl);

    void run(Frame& frame) const;

private:
    const Gl* gl_;
    ScreenProgram program_;
};

} // namespace orrery::renderer
