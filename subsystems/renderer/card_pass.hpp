#pragma once

#include "omission.hpp"
#include "quad_batch.hpp"

#include <optional>
#include <span>
#include <tuple>
#include <vector>

namespace orrery::renderer {

/// Draws sprites and particles over the finished picture, so that light and tone mapping leave
/// their colours alone. Surfaces hide them. It makes no OpenGL object until there is one to draw.
class CardPass {
public:
    CardPass(const Gl& gl, Host host);

    void run(Frame& frame, GLuint framebuffer);

private:
    /// The card's order, its nearness, its image, its number, and the share of the picture that it
    /// may cover.
    using Rank = std::tuple<std::int32_t, float, orr_blob, std::uint32_t, float>;

    /// The foremost ranks that together stay within the limit.
    std::span<const Rank> ranks_to_draw();

    const Gl* gl_;
    Omission layer_limit_;
    std::optional<QuadBatch> batch_;
    std::vector<Rank> ranks_;
};

} // namespace orrery::renderer
