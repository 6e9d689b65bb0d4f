#pragma once

#include "frame.hpp"
#include "image_cache.hpp"

#include <vector>

namespace orrery::renderer {

/// A parallelogram, in the coordinates that `QuadBatch::draw` maps to the picture.
struct Quad {
    glm::vec3 corner; ///< Where the cell's top left corner goes.
    glm::vec3 across;
    glm::vec3 down;
    Cell cell;
    Color color;
    glm::vec2 tiles{1};
    float softness = 0;
    float corner_radius = 0; ///< Of a box, in the units of the cell's size.
    bool additive = false;
    bool snapped = false;
};

/// Blends quads over the finished picture, in the order in which they were added. Neighbours that
/// need no different textures take one draw call.
class QuadBatch {
public:
    /// With `in_world`, the frame's surfaces hide what lies behind them.
    QuadBatch(const Gl& gl, bool in_world);

    void add(const Quad& quad);

    /// Also empties the batch.
    void draw(Frame& frame, GLuint framebuffer, const glm::mat4& to_clip);

private:
    /// The inputs of shaders/quad.vert.
    struct Instance {
        glm::vec4 corner_and_fill;
        glm::vec4 across_and_softness;
        glm::vec4 down_and_radius;
        glm::vec4 cell;
        glm::vec4 color;
        glm::vec4 tiles_and_flags;
    };

    struct Run {
        GLuint texture;
        GLuint first;
        GLsizei count;
    };

    void bind(const glm::mat4& to_clip) const;

    const Gl* gl_;
    Program program_;
    Buffer buffer_;
    VertexArray vertices_;
    std::vector<Instance> instances_;
    std::vector<Run> runs_;
};

} // namespace orrery::renderer
