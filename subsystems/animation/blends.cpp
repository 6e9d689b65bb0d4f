#include "blends.hpp"

#include <algorithm>

namespace orrery::animation {
namespace {

std::vector<BlendPoint> points_of(const Tables& tables, const AnimationBlend& blend) {
    std::vector<BlendPoint> points = rows_of(tables.blend_points, blend.points);
    const auto out_of_order = [](const BlendPoint& a, const BlendPoint& b) { return a.at >= b.at; };
    if (points.empty() || std::ranges::adjacent_find(points, out_of_order) != points.end()) {
        throw Error("its blend \"" + std::string(tables.world.text(blend.name)) +
                    "\" needs points, each with a higher \"at\" than the one before");
    }
    return points;
}

float parameter_of(const Tables& tables, std::uint32_t slot, const AnimationBlend& blend) {
    const std::vector parameters = tables.parameters.read(slot);
    return parameters[index_of(parameters, blend.parameter, "parameter", tables.world)].value;
}

/// Beyond the first and the last point, that one's clip plays alone.
void place_between(std::span<const BlendPoint> points, double value, PlaybackTrack& track) {
    std::size_t low = 0;
    while (low + 2 < points.size() && value >= points[low + 1].at) {
        ++low;
    }
    const BlendPoint& from = points[low];
    const BlendPoint& to = points[std::min(low + 1, points.size() - 1)];
    const double share = &from != &to ? (value - from.at) / (double{to.at} - from.at) : 0;

    const bool same_clips = track.clip == from.clip && track.other_clip == to.clip;
    const float before = track.share;
    track.clip = from.clip;
    track.other_clip = to.clip;
    track.share = share > 0 ? static_cast<float>(std::min(share, 1.0)) : 0;
    track.share_before = same_clips ? before : track.share;
}

} // namespace

void choose_clips(const Tables& tables, std::uint32_t slot, PlaybackTrack& track) {
    const std::vector blends = tables.blends.read(slot);
    const auto blend = std::ranges::find(blends, track.motion, &AnimationBlend::name);
    if (blend != blends.end()) {
        const float value = parameter_of(tables, slot, *blend);
        place_between(points_of(tables, *blend), value, track);
    } else {
        track.clip = track.motion;
        track.other_clip = {};
        track.share = track.share_before = 0;
    }
}

void check_blends(const Tables& tables, std::uint32_t slot, Rig& rig) {
    for (const AnimationBlend& blend : tables.blends.read(slot)) {
        parameter_of(tables, slot, blend);
        for (const BlendPoint& point : points_of(tables, blend)) {
            rig.clip(point.clip);
        }
    }
}

} // namespace orrery::animation
