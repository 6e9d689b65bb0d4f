#include "manifold_numbers.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace orrery::physics {
namespace {

/// A normal that has turned by more than about 25 degrees is another manifold's.
constexpr float least_agreement = 0.9F;

constexpr std::uint8_t unnumbered = UINT8_MAX;

/// The old numbers and as many new ones fit below this.
constexpr std::uint32_t number_count = 2 * max_manifolds;

} // namespace

Heading heading_of(Vec3 normal) {
    const auto part = [](float value) {
        return static_cast<std::int8_t>(
            std::abs(value) <= 1.001F ? value * 127 + (value < 0 ? -0.5F : 0.5F) : 0);
    };
    return {part(normal.x), part(normal.y), part(normal.z)};
}

float agreement(Heading heading, Vec3 normal) {
    return dot(normalize(narrow({1.0 * heading[0], 1.0 * heading[1], 1.0 * heading[2]})), normal);
}

std::array<std::uint8_t, max_manifolds> number_manifolds(std::span<const Manifold> manifolds,
                                                         const ContactGraph& graph, std::uint32_t a,
                                                         std::uint32_t b) {
    // The least comes first: minus the agreement, the manifold, and the row's number.
    using Match = std::tuple<float, std::uint8_t, std::uint8_t>;
    std::array<Match, std::size_t{max_manifolds} * number_count> matches;
    std::size_t count = 0;
    std::uint32_t old_numbers = 0;
    for (const ContactGraph::Link& link : graph.as_b(b)) {
        if (link.other != a || link.manifold >= number_count ||
            (old_numbers >> link.manifold & 1U) != 0) {
            continue;
        }
        old_numbers |= 1U << link.manifold;
        for (std::size_t i = 0; i < manifolds.size(); ++i) {
            const float cosine = agreement(graph.record(link.row).heading, manifolds[i].normal);
            if (cosine > least_agreement) {
                matches[count++] = {-cosine, i, link.manifold};
            }
        }
    }
    std::ranges::sort(std::span(matches).first(count));

    std::array<std::uint8_t, max_manifolds> numbers{};
    numbers.fill(unnumbered);
    std::uint32_t taken = 0;
    for (const auto& [cosine, manifold, number] : std::span(matches).first(count)) {
        if (numbers[manifold] == unnumbered && (taken >> number & 1U) == 0) {
            numbers[manifold] = number;
            taken |= 1U << number;
        }
    }

    taken |= old_numbers;
    for (std::uint8_t& number : std::span(numbers).first(manifolds.size())) {
        if (number == unnumbered) {
            number = static_cast<std::uint8_t>(std::countr_one(taken));
            taken |= 1U << number;
        }
    }
    return numbers;
}

} // namespace orrery::physics
