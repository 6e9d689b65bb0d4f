#pragma once

#include "frame.hpp"

#include <vector>

namespace orrery::renderer {

/// Draws the scene's debug lines over the finished picture, so that light and tone mapping leave
/// their colours alone. What lies behind a surface is faint.
class LinePass {
public:
    explicit LinePass(const Gl& gl);

    void run(Frame& frame, GLuint framebuffer);

private:
    /// The inputs of shaders/line.vert. The ends are along the view's axes, from the eye.
    struct Stroke {
        glm::vec4 from;
        glm::vec4 to;
        glm::vec4 color;
    };

    void gather(const Frame& frame);

    const Gl* gl_;
    Program program_;
    Buffer buffer_;
    VertexArray vertices_;
    std::vector<Stroke> strokes_;
};

} // namespace orrery::renderer
