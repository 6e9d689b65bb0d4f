#pragma once

#include "frame.hpp"

namespace orrery::renderer {

/// Turns the frame's samples of linear light into sRGB pixels, with the sky for those that are
/// empty.
class ToneMapPass {
public:
    explicit ToneMapPass(const Gl& gl);

    void run(Frame& frame, GLuint framebuffer);

private:
    const Gl* gl_;
    ScreenPrograms programs_;
};

} // namespace orrery::renderer
