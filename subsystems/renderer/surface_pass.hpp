#pragma once

#include "buffer_texture.hpp"
#include "frame.hpp"
#include "mesh_programs.hpp"

namespace orrery::renderer {

/// Draws the scene's lit surfaces into the frame's target.
class SurfacePass {
public:
    explicit SurfacePass(const Gl& gl);

    /// Clears the target first. Returns the batches that are left to blend, farthest first.
    std::span<const Batch> draw_opaque(Frame& frame);

    /// Over all that is opaque. Nothing may use the frame's batcher between the two.
    void draw_blended(Frame& frame, std::span<const Batch> batches);

private:
    void prepare(const Frame& frame, const Batch& batch);

    const Gl* gl_;
    MeshPrograms programs_;
    BufferTexture finishes_;
};

} // namespace orrery::renderer
