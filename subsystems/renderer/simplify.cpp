#include "simplify.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <meshoptimizer.h>

#include <algorithm>
#include <span>

namespace orrery::renderer {
namespace {

/// Below this, one more draw call costs more than the triangles that it saves.
constexpr std::uint32_t fewest_indices = 3 * 128;

/// The simplifier sees only the shape, so to it a flat sheet needs two triangles, whatever its
/// colours, joints and morphs. Counting a share of the mean edge as error keeps those too.
constexpr float edge_share = 1.0F / 20;

constexpr std::size_t stride = 3 * sizeof(float);

float mean_edge(const float* positions, std::span<const std::uint32_t> indices) {
    const auto corner = [&](std::size_t i) {
        return glm::make_vec3(positions + std::size_t{3} * indices[i]);
    };
    double sum = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        sum += glm::distance(corner(i), corner(i % 3 == 2 ? i - 2 : i + 1));
    }
    return static_cast<float>(sum / static_cast<double>(indices.size()));
}

} // namespace

Levels full_detail(const orr_primitive& primitive) {
    return {{primitive.indices, primitive.indices + primitive.index_count},
            {{0, primitive.index_count, 0}}};
}

Levels simplify(const orr_primitive& primitive) {
    Levels result = full_detail(primitive);
    if (primitive.topology != ORR_TOPOLOGY_TRIANGLES || primitive.index_count < fewest_indices) {
        return result;
    }

    const float size = meshopt_simplifyScale(primitive.positions, primitive.vertex_count, stride);
    float strayed = 0;
    for (Level last = result.levels.back(); last.count >= fewest_indices;) {
        std::vector<std::uint32_t> fewer(last.count);
        float error = 0;
        fewer.resize(meshopt_simplify(fewer.data(), &result.indices[last.first], last.count,
                                      primitive.positions, primitive.vertex_count, stride,
                                      std::size_t{last.count} / 6 * 3, 0.1F,
                                      meshopt_SimplifyLockBorder, &error));
        if (fewer.empty() || fewer.size() > std::size_t{last.count} * 4 / 5) {
            break;
        }

        strayed += error * size;
        last = {
            last.first + last.count, static_cast<std::uint32_t>(fewer.size()),
            std::max({last.error, strayed, mean_edge(primitive.positions, fewer) * edge_share})};
        result.levels.push_back(last);
        result.indices.insert(result.indices.end(), fewer.begin(), fewer.end());
    }
    return result;
}

} // namespace orrery::renderer
