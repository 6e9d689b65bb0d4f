// Which joints move each vertex of a primitive, and how much.
#pragma once

#include "import.hpp"

namespace orrery::gltf {

struct Influences {
    std::span<const std::uint16_t> joints;
    std::span<const float> weights;
    std::uint32_t joints_needed = 0; ///< One more than the highest joint.
};

/// The accessors of JOINTS_n and WEIGHTS_n, for each n.
using InfluenceSets = std::vector<std::pair<int, int>>;

InfluenceSets influence_sets(const tinygltf::Primitive& primitive, const std::string& owner);

/// Keeps the four strongest of each vertex, with weights that sum to one. `sets` is not empty.
Influences import_influences(Import& import, const InfluenceSets& sets, const std::string& owner);

} // namespace orrery::gltf
