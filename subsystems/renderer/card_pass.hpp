#pragma once

#include "quad_batch.hpp"

#include <optional>
#include <tuple>
#include <vector>

namespace orrery::renderer {

/// Draws sprites and particles over the finished picture, so that light and tone mapping leave
/// their colours alone. Surfaces hide them. It makes no OpenGL object until there is one to draw.
class CardPass {
public:
    explicit CardPass(const Gl& gl) : gl_(&gl) {}

    void run(Frame& frame, GLuint framebuffer);

private:
    /// The card's order, its nearness, its image and its number.
    using Rank = std::tuple<std::int32_t, float, orr_blob, std::uint32_t>;

    const Gl* gl_;
    std::optional<QuadBatch> batch_;
    std::vector<Rank> ranks_;
};

} // namespace orrery::renderer
