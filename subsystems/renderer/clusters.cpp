#include "clusters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace orrery::renderer {
namespace {

constexpr int slice_count = 16;
constexpr std::uint32_t most_tiles_a_side = 64;
constexpr std::uint32_t smallest_tile = 8;

/// The tiles of one slice that one lamp reaches, both corners included.
struct Patch {
    std::int32_t lamp;
    int slice;
    glm::ivec2 low;
    glm::ivec2 high;
};

/// Slices are of equal depth in an orthographic view, and of equal ratio in perspective.
class Slicer {
public:
    Slicer(std::span<const Reach> reaches, const View& view) : linear_(view.orthographic()) {
        float nearest = std::numeric_limits<float>::max();
        float farthest = 0;
        for (const Reach& reach : reaches) {
            nearest = std::min(nearest, -reach.centre.z - reach.radius);
            farthest = std::max(farthest, -reach.centre.z + reach.radius);
        }
        nearest = std::max(nearest, view.near_distance);
        const float span = std::max(measure(std::max(farthest, nearest)) - measure(nearest), 1e-3F);
        terms_ = glm::vec2(1, -measure(nearest)) * (slice_count / span);
    }

    [[nodiscard]] glm::vec2 terms() const { return terms_; }

    [[nodiscard]] int slice_at(float distance) const {
        // Absurd distances can make it a NaN.
        const float slice = measure(distance) * terms_.x + terms_.y;
        return slice > 0 ? static_cast<int>(std::min(slice, slice_count - 1.0F)) : 0;
    }

    [[nodiscard]] float start_of(int slice) const {
        const float measured = (static_cast<float>(slice) - terms_.y) / terms_.x;
        return linear_ ? measured : std::exp2(measured);
    }

private:
    [[nodiscard]] float measure(float distance) const {
        return linear_ ? distance : std::log2(distance);
    }

    bool linear_;
    glm::vec2 terms_{};
};

/// Bounds each slice of the ball with a box, and finds the tiles that show the box.
void add_patches(std::vector<Patch>& patches, std::int32_t lamp, const Reach& reach,
                 const Slicer& slicer, const Clusters& clusters, const Frame& frame) {
    const glm::vec2 tiles =
        glm::vec2(frame.target.size.width, frame.target.size.height) * clusters.tiles_per_pixel;
    const glm::vec2 last = glm::vec2(clusters.counts) - 1.0F;
    const float ahead = -reach.centre.z;
    const float nearest = std::max(ahead - reach.radius, frame.view.near_distance);
    const float farthest = std::max(ahead + reach.radius, nearest);

    for (int slice = slicer.slice_at(nearest); slice <= slicer.slice_at(farthest); ++slice) {
        const float start = std::clamp(slicer.start_of(slice), nearest, farthest);
        const float end = std::clamp(slicer.start_of(slice + 1), start, farthest);
        const float gap = std::clamp(ahead, start, end) - ahead;
        const float radius = std::sqrt(std::max(reach.radius * reach.radius - gap * gap, 0.0F));

        const glm::vec2 left = glm::vec2(reach.centre) - radius;
        const glm::vec2 right = glm::vec2(reach.centre) + radius;
        const glm::vec2 front = frame.lens.half_view_at(start);
        const glm::vec2 back = frame.lens.half_view_at(end);
        const glm::vec2 low = (glm::min(left / front, left / back) * 0.5F + 0.5F) * tiles;
        const glm::vec2 high = (glm::max(right / front, right / back) * 0.5F + 0.5F) * tiles;
        if (low.x < tiles.x && low.y < tiles.y && high.x >= 0 && high.y >= 0) {
            patches.push_back(
                {lamp, slice, glm::clamp(low, {0, 0}, last), glm::clamp(high, {0, 0}, last)});
        }
    }
}

std::size_t area_of(std::span<const Patch> patches) {
    std::size_t clusters = 0;
    for (const Patch& patch : patches) {
        const glm::ivec2 size = patch.high - patch.low + 1;
        clusters += static_cast<std::size_t>(size.x) * size.y;
    }
    return clusters;
}

template <class Visit>
void each_cluster(const Patch& patch, glm::ivec3 counts, const Visit& visit) {
    for (int y = patch.low.y; y <= patch.high.y; ++y) {
        for (int x = patch.low.x; x <= patch.high.x; ++x) {
            visit(x + counts.x * (y + counts.y * patch.slice));
        }
    }
}

} // namespace

bool is_in_view(const Reach& reach, const Frame& frame) {
    const float ahead = -reach.centre.z;
    const glm::vec2 outside = (glm::abs(glm::vec2(reach.centre)) - frame.lens.half_view_at(ahead)) /
                              glm::sqrt(1.0F + frame.lens.slopes * frame.lens.slopes);
    return outside.x < reach.radius && outside.y < reach.radius &&
           ahead + reach.radius > frame.view.near_distance &&
           ahead - reach.radius < frame.view.far_distance;
}

std::size_t fill_clusters(Clusters& clusters, std::span<const Reach> reaches,
                          std::int32_t first_number, const Frame& frame) {
    const auto [width, height] = frame.target.size;
    const std::uint32_t tile = std::max(std::max(width, height) / most_tiles_a_side, smallest_tile);
    const Slicer slicer(reaches, frame.view);
    clusters.counts = {(width + tile - 1) / tile, (height + tile - 1) / tile, slice_count};
    clusters.slice_terms = slicer.terms();
    clusters.tiles_per_pixel = 1 / static_cast<float>(tile);

    const int count = clusters.counts.x * clusters.counts.y * slice_count;
    std::vector<Patch> patches;
    std::size_t needed = 0;
    for (const Reach& reach : reaches) {
        const std::size_t before = patches.size();
        add_patches(patches, first_number++, reach, slicer, clusters, frame);
        needed += area_of(std::span(patches).subspan(before));
        if (needed > Clusters::most_mean_lamps * count) {
            patches.resize(before);
        }
    }

    // A counting sort: each cluster first learns where its list ends, and fills it backwards.
    std::vector<std::int32_t>& lists = clusters.lists;
    const int heads = count + 1;
    lists.assign(heads, 0);
    lists.front() = heads;
    for (const Patch& patch : patches) {
        each_cluster(patch, clusters.counts, [&](int cluster) { ++lists[cluster]; });
    }
    std::partial_sum(lists.begin(), lists.end(), lists.begin());
    lists.resize(lists.back());
    for (const Patch& patch : patches) {
        each_cluster(patch, clusters.counts,
                     [&](int cluster) { lists[--lists[cluster]] = patch.lamp; });
    }
    return (needed + count - 1) / count;
}

} // namespace orrery::renderer
