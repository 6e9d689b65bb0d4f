#pragma once

#include "mesh_programs.hpp"

#include <optional>

namespace orrery::renderer {

/// Finds what a pixel shows, by drawing only the few pixels around it. It shares the vertex shader
/// and the materials' holes with the other passes, so it cannot disagree with the picture.
class PickPass {
public:
    explicit PickPass(const Gl& gl);

    /// `pixel` counts from the top left corner of a picture of `size`.
    std::optional<orr_pick_hit> run(const Scene& scene, Projection projection, orr_size size,
                                    glm::uvec2 pixel, Batcher& batcher);

private:
    void draw(std::span<const Batch> batches, const Batcher& batcher, const Projection& projection);

    const Gl* gl_;
    MeshPrograms programs_;
    Texture found_;
    Texture depth_;
    Framebuffer framebuffer_;
};

} // namespace orrery::renderer
