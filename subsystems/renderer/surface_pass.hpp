#pragma once

#include "frame.hpp"

namespace orrery::renderer {

/// Clears the frame's target, and draws the scene's lit surfaces into it.
class SurfacePass {
public:
    explicit SurfacePass(const Gl& gl);

    void run(Frame& frame) const;

private:
    const Gl* gl_;
    MeshPrograms programs_;
};

} // namespace orrery::renderer
