#include "card_pass.hpp"

#include "overlays.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::renderer {
namespace {

/// How often the cards' boxes may cover the picture.
constexpr std::size_t most_layers = 2048;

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

/// About the share of the picture that the box around a quad covers. Nothing if the quad lies
/// wholly beyond one side of the picture, or is not finite.
std::optional<float> cover_of(const Quad& quad, const glm::mat4& to_clip) {
    const glm::vec4 middle = to_clip * glm::vec4(quad.corner + (quad.across + quad.down) / 2.0F, 1);
    const glm::vec4 reach = (glm::abs(to_clip * glm::vec4(quad.across, 0)) +
                             glm::abs(to_clip * glm::vec4(quad.down, 0))) /
                            2.0F;
    const float edge = middle.w + reach.w;
    const bool shows = std::abs(middle.x) - reach.x <= edge && std::abs(middle.y) - reach.y <= edge;
    const auto share = [&](float half) { return half < middle.w ? half / middle.w : 1; };
    return shows ? std::optional(share(reach.x) * share(reach.y)) : std::nullopt;
}

} // namespace

CardPass::CardPass(const Gl& gl, Host host)
    : gl_(&gl), layer_limit_(host, most_layers, "full layers of sprites and particles") {}

std::span<const CardPass::Rank> CardPass::ranks_to_draw() {
    double layers = 0;
    for (std::size_t first = ranks_.size(); first > 0; --first) {
        layers += std::get<4>(ranks_[first - 1]);
        if (!layer_limit_.allows(static_cast<std::size_t>(layers))) {
            return std::span(ranks_).subspan(first);
        }
    }
    return ranks_;
}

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
        if (const auto cover = cover_of(quad_of(card, eye, view_axes), frame.projection.to_clip)) {
            ranks_.emplace_back(card.order, nearness, card.cell.image, number, *cover);
        }
    }
    std::ranges::sort(ranks_);

    QuadBatch& batch = batch_ ? *batch_ : batch_.emplace(*gl_, true);
    for (const Rank& rank : ranks_to_draw()) {
        batch.add(quad_of(cards[std::get<3>(rank)], eye, view_axes));
    }
    batch.draw(frame, framebuffer, frame.projection.to_clip);
}

} // namespace orrery::renderer
