#include "influences.hpp"

#include "accessors.hpp"

#include <algorithm>
#include <limits>

namespace orrery::gltf {
namespace {

constexpr std::size_t per_vertex = 4;
constexpr std::size_t most_sets = 64;

/// Puts one influence among a vertex's, which stay sorted. Of two equals, the earlier stays ahead.
void insert(std::uint16_t joint, float weight, std::span<std::uint16_t> joints,
            std::span<float> weights) {
    bool placed = false;
    for (std::size_t slot = 0; slot < per_vertex; ++slot) {
        placed = placed || weight > weights[slot];
        if (placed) {
            std::swap(weight, weights[slot]);
            std::swap(joint, joints[slot]);
        }
    }
}

/// A vertex with no weight at all follows the skin's first joint.
void normalise(std::span<float> weights) {
    double sum = 0;
    for (const float weight : weights) {
        sum += weight;
    }
    if (sum == 0) {
        weights.front() = 1;
        return;
    }
    for (float& weight : weights) {
        weight = static_cast<float>(weight / sum);
    }
}

} // namespace

InfluenceSets influence_sets(const tinygltf::Primitive& primitive, const std::string& owner) {
    InfluenceSets sets;
    for (;;) {
        const std::string number = std::to_string(sets.size());
        const auto joints = primitive.attributes.find("JOINTS_" + number);
        const auto weights = primitive.attributes.find("WEIGHTS_" + number);
        const auto none = primitive.attributes.end();
        if ((joints == none) != (weights == none)) {
            throw Error(owner + " has only one of JOINTS_" + number + " and WEIGHTS_" += number);
        }
        if (joints == none) {
            return sets;
        }
        if (sets.size() == most_sets) {
            throw Error(owner + " has more than " + std::to_string(most_sets) + " sets of joints");
        }
        sets.emplace_back(joints->second, weights->second);
    }
}

Influences import_influences(Import& import, const InfluenceSets& sets, const std::string& owner) {
    std::span<std::uint16_t> joints;
    std::span<float> weights;
    for (const auto& [joint_accessor, weight_accessor] : sets) {
        const auto more_joints = read_integers(import.document(), joint_accessor, per_vertex);
        const auto more_weights = read_floats(import.document(), weight_accessor, per_vertex);
        if (joints.empty()) {
            joints = import.allocate<std::uint16_t>(more_joints.size());
            weights = import.allocate<float>(more_joints.size());
        } else {
            import.spend(more_joints.size(), sizeof(std::uint16_t) + sizeof(float));
        }
        if (more_joints.size() != joints.size() || more_weights.size() != joints.size()) {
            throw Error(owner + " has not as many of WEIGHTS as of JOINTS");
        }
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (more_weights[i] > 0 && more_joints[i] > std::numeric_limits<std::uint16_t>::max()) {
                throw Error(owner + " uses " + label("joint", more_joints[i]));
            }
            const std::size_t first = i - i % per_vertex;
            insert(static_cast<std::uint16_t>(more_joints[i]), more_weights[i],
                   joints.subspan(first, per_vertex), weights.subspan(first, per_vertex));
        }
    }

    for (std::size_t first = 0; first < weights.size(); first += per_vertex) {
        normalise(weights.subspan(first, per_vertex));
    }
    return {joints, weights, std::ranges::max(joints) + 1U};
}

} // namespace orrery::gltf
