// The tight box around a model as it is drawn. It visits every vertex: it is for loaders and tools.
#pragma once

#include <orrery/abi/animation.h>
#include <orrery/model.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace orrery {
namespace detail {

class DrawnBounds {
public:
    DrawnBounds(const orr_model& model, const orr_pose& pose) : model_(&model), pose_(pose) {}

    void add(const orr_placement& placement) {
        const orr_skin* skin = skin_of(*model_, placement);
        const std::span<const float> weights = weights_of(placement.node);
        const float* matrix = matrix_of(placement.node);
        for (const orr_primitive& primitive : primitives(*model_, placement.mesh)) {
            if (skin == nullptr && weights.empty() && holds(matrix, primitive.bounds)) {
                continue;
            }
            for (std::size_t vertex = 0; vertex < primitive.vertex_count; ++vertex) {
                const Point point = morphed(primitive, vertex, weights);
                add(skin != nullptr ? skinned(primitive, vertex, *skin, point)
                                    : moved(matrix, point));
            }
        }
    }

    [[nodiscard]] orr_bounds result() const {
        orr_bounds bounds{};
        for (std::size_t axis = 0; axis < 3 && low_[0] <= high_[0]; ++axis) {
            bounds.min[axis] = static_cast<float>(low_[axis]);
            bounds.max[axis] = static_cast<float>(high_[axis]);
        }
        return bounds;
    }

private:
    using Point = std::array<double, 3>;
    static constexpr double far = std::numeric_limits<double>::infinity();

    static Point moved(const float* matrix, const Point& point) {
        Point result{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            result[axis] = matrix[axis] * point[0] + matrix[4 + axis] * point[1] +
                           matrix[8 + axis] * point[2] + matrix[12 + axis];
        }
        return result;
    }

    static Point morphed(const orr_primitive& primitive, std::size_t vertex,
                         std::span<const float> weights) {
        const float* position = primitive.positions + 3 * vertex;
        Point point{position[0], position[1], position[2]};
        for (std::size_t target = 0; target < weights.size(); ++target) {
            const double weight = weights[target];
            const float* deltas = primitive.targets[target].positions;
            for (std::size_t axis = 0; axis < 3 && weight != 0 && deltas != nullptr; ++axis) {
                point[axis] += weight * deltas[3 * vertex + axis];
            }
        }
        return point;
    }

    [[nodiscard]] Point skinned(const orr_primitive& primitive, std::size_t vertex,
                                const orr_skin& skin, const Point& point) const {
        Point sum{};
        for (std::size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
            const std::size_t joint = primitive.joints[i];
            const Point part =
                moved(matrix_of(skin.joints[joint]), moved(skin.inverse_binds + 16 * joint, point));
            for (std::size_t axis = 0; axis < 3; ++axis) {
                sum[axis] += primitive.weights[i] * part[axis];
            }
        }
        return sum;
    }

    [[nodiscard]] const float* matrix_of(std::size_t node) const {
        return pose_.to_model != nullptr ? pose_.to_model + 16 * node
                                         : model_->nodes[node].to_model;
    }

    [[nodiscard]] std::span<const float> weights_of(std::size_t node) const {
        const orr_node& rest = model_->nodes[node];
        return {pose_.to_model != nullptr ? pose_.weights + pose_.weight_starts[node]
                                          : model_->morph_weights + rest.first_weight,
                rest.weight_count};
    }

    /// Whether the bounds so far hold the moved box, whose vertices then need no visit.
    [[nodiscard]] bool holds(const float* matrix, const orr_bounds& box) const {
        for (unsigned corner = 0; corner < 8; ++corner) {
            const Point point = moved(matrix, {((corner & 1U) != 0 ? box.max : box.min)[0],
                                               ((corner & 2U) != 0 ? box.max : box.min)[1],
                                               ((corner & 4U) != 0 ? box.max : box.min)[2]});
            for (std::size_t axis = 0; axis < 3; ++axis) {
                if (point[axis] < low_[axis] || point[axis] > high_[axis]) {
                    return false;
                }
            }
        }
        return true;
    }

    void add(const Point& point) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low_[axis] = std::min(low_[axis], point[axis]);
            high_[axis] = std::max(high_[axis], point[axis]);
        }
    }

    const orr_model* model_;
    orr_pose pose_;
    Point low_{far, far, far};
    Point high_{-far, -far, -far};
};

} // namespace detail

/// Morphed and skinned, in `pose` or else at rest. Zero if the model shows nothing.
inline orr_bounds drawn_bounds(const orr_model& model, const orr_pose& pose = {}) {
    detail::DrawnBounds bounds(model, pose);
    for (const orr_placement& placement : placements(model)) {
        bounds.add(placement);
    }
    return bounds.result();
}

} // namespace orrery
