// Cuts the view into tiles of the picture and slices of distance, and lists the lamps that may
// reach each such cluster, after Olsson, Billeter and Assarsson, "Clustered Deferred and Forward
// Shading". A pixel then pays only for the lamps around it.
#pragma once

#include "frame.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::renderer {

/// All that a lamp lights lies in this ball, along the view's axes.
struct Reach {
    glm::vec3 centre;
    float radius;
};

/// Whether the view may show any of it.
bool is_in_view(const Reach& reach, const Frame& frame);

struct Clusters {
    /// In the lists, for each cluster.
    static constexpr std::size_t most_mean_lamps = 256;

    glm::ivec3 counts{1};
    glm::vec2 slice_terms{0}; ///< As in shaders/lamps.glsl.
    float tiles_per_pixel = 0;

    /// Where in this array each cluster's list starts, where the last ends, and then the lists.
    std::vector<std::int32_t> lists;
};

/// Every reach must be in view. They are listed by number, counting from `first_number`,
/// as far as the lists have room. Returns the mean number in a cluster that all of them would need.
std::size_t fill_clusters(Clusters& clusters, std::span<const Reach> reaches,
                          std::int32_t first_number, const Frame& frame);

} // namespace orrery::renderer
