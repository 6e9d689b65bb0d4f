// The peer of the render benchmark: the least that OpenGL needs to draw the same cubes.
#pragma once

#include "graphics/offscreen_context.hpp"

#include <orrery/renderer.hpp>

#include <glad/gl.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::bench {

/// A context that notes which program last drew instances, so that the peer can use the renderer's
/// very shader. Only one may live at a time.
class WatchedContext {
public:
    WatchedContext();

    [[nodiscard]] const orr_gl& abi() const { return table_; }
    [[nodiscard]] static const GladGLContext& gl();
    [[nodiscard]] static GLuint last_mesh_program();
    void make_current() { context_.make_current(); }

private:
    [[nodiscard]] orr_gl_function find_function(std::string_view name);

    OffscreenContext context_;
    orr_gl table_ = table_for<orr_gl>(*this);
};

/// The inputs of the renderer's mesh.vert for one cube, relative to the eye.
struct BareInstance {
    std::array<float, 12> rows;
    std::array<float, 4> color;
};

/// Draws in the watched context, from instances that are uploaded once. It needs the uniforms and
/// blocks that the renderer's last picture left behind, and its OpenGL names go with the context.
class BareLoop {
public:
    BareLoop(orr_size size, std::span<const BareInstance> instances);

    /// Clears, makes one instanced draw at four samples a pixel, resolves, and reads the pixels.
    const Picture& draw();

private:
    GLsizei count_;
    GLuint vertices_ = 0;
    GLuint samples_ = 0;
    GLuint resolved_ = 0;
    Picture picture_;
};

} // namespace orrery::bench
