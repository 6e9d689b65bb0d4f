#include "card_pass.hpp"

#include "overlays.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::renderer {
namespace {

/// From the eye, along the world's axes.
Quad quad_of(const Card& card, glm::dvec3 eye, const glm::mat3& view_axes) {
    const glm::vec3 across = card.billboard ? view_axes * card.right : card.right;
    const glm::vec3 upward = card.billboard ? view_axes * card.up : card.up;
    return {.corner = glm::vec3(card.position - eye) - across * card.pivot.x +
                      upward * (1 - card.pivot.y),
            .across = across,
            .down = -upward,
            .cell = card.cell,
            .color = card.color,
            .tiles = card.tiles,
            .softness = card.softness,
            .additive = card.additive,
            .snapped = card.snapped};
}

/// False if the quad lies wholly beyond one side of the picture, or is not finite.
bool may_show(const Quad& quad, const glm::mat4& to_clip) {
    const glm::vec4 middle = to_clip * glm::vec4(quad.corner + (quad.across + quad.down) / 2.0F, 1);
    const glm::vec4 reach = (glm::abs(to_clip * glm::vec4(quad.across, 0)) +
                             glm::abs(to_clip * glm::vec4(quad.down, 0))) /
                            2.0F;
    const float edge = middle.w + reach.w;
    return std::abs(middle.x) - reach.x <= edge && std::abs(middle.y) - reach.y <= edge;
}

} // namespace

void CardPass::run(Frame& frame, GLuint framebuffer) {
    const std::vector<Card>& cards = frame.scene.overlays->cards;
    if (cards.empty()) {
        return;
    }
    const glm::dvec3 eye = frame.view.eye;
    const glm::mat3 view_axes = glm::mat3_cast(frame.view.rotation);

    ranks_.clear();
    for (std::uint32_t number = 0; number < cards.size(); ++number) {
        const Card& card = cards[number];
        const float nearness = glm::dot(glm::vec3(card.position - eye), view_axes[2]);
        if (may_show(quad_of(card, eye, view_axes), frame.projection.to_clip)) {
            ranks_.emplace_back(card.order, nearness, card.cell.image, number);
        }
    }
    std::ranges::sort(ranks_);

    QuadBatch& batch = batch_ ? *batch_ : batch_.emplace(*gl_, true);
    for (const Rank& rank : ranks_) {
        batch.add(quad_of(cards[std::get<3>(rank)], eye, view_axes));
    }
    batch.draw(frame, framebuffer, frame.projection.to_clip);
}

} // namespace orrery::renderer
