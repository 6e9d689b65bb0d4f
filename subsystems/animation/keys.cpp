#include "keys.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace orrery::animation {
namespace {

void store(Quat q, float* values) {
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, values);
}

/// A Hermite spline, whose keys are an in-tangent, a value and an out-tangent.
void sample_cubic(const orr_channel& channel, KeyCursor at, float* values) {
    const std::size_t width = channel.width;
    const float* from = channel.values + (3 * std::size_t{at.key} + 1) * width;
    const float* to = channel.values + 3 * std::size_t{at.next} * width;
    const float seconds = channel.times[at.next] - channel.times[at.key];
    const float t = at.fraction;
    const float rise = t * t * (3 - 2 * t);
    const float leaving = seconds * t * (1 - t) * (1 - t);
    const float arriving = seconds * t * t * (t - 1);
    for (std::size_t i = 0; i < width; ++i) {
        values[i] =
            mix(from[i], to[width + i], rise) + from[width + i] * leaving + to[i] * arriving;
    }
    if (channel.path == ORR_PATH_ROTATION) {
        store(normalize(rotation_at(values)), values);
    }
}

} // namespace

KeyCursor find_keys(std::span<const float> times, float seconds) {
    const auto last = static_cast<std::uint32_t>(times.size() - 1);
    if (seconds >= times[last]) {
        return {last, last, 0};
    }
    const bool begun = seconds > times[0];
    if (!begun) {
        return {};
    }

    // Keys are most often evenly spaced, so the first guess is nearly always right.
    const float share = (seconds - times[0]) / (times[last] - times[0]);
    auto key = std::min(static_cast<std::uint32_t>(share * static_cast<float>(last)), last - 1);
    if (seconds < times[key] || seconds >= times[key + 1]) {
        key = static_cast<std::uint32_t>(std::ranges::upper_bound(times, seconds) - times.begin());
        --key;
    }
    return {key, key + 1, (seconds - times[key]) / (times[key + 1] - times[key])};
}

void sample(const orr_channel& channel, float seconds, float* values) {
    const KeyCursor at = find_keys({channel.times, channel.key_count}, seconds);
    if (channel.interpolation == ORR_KEYS_CUBIC) {
        sample_cubic(channel, at, values);
        return;
    }

    const float* from = channel.values + std::size_t{at.key} * channel.width;
    const float* to = channel.values + std::size_t{at.next} * channel.width;
    if (channel.interpolation == ORR_KEYS_STEP || at.fraction == 0) {
        std::copy_n(from, channel.width, values);
    } else if (channel.path == ORR_PATH_ROTATION) {
        store(slerp(rotation_at(from), rotation_at(to), at.fraction), values);
    } else {
        for (std::uint32_t i = 0; i < channel.width; ++i) {
            values[i] = mix(from[i], to[i], at.fraction);
        }
    }
}

Vec3 sample_vector(const orr_channel& channel, float seconds) {
    std::array<float, 4> values{};
    sample(channel, seconds, values.data());
    return vector_at(values.data());
}

Quat sample_rotation(const orr_channel& channel, float seconds) {
    std::array<float, 4> values{};
    sample(channel, seconds, values.data());
    return rotation_at(values.data());
}

Quat slerp(Quat from, Quat to, float fraction) {
    const float cosine = dot(from, to);
    float keep = 1 - fraction;
    float take = fraction;
    if (std::abs(cosine) < 0.9999F) {
        const float angle = acos(std::abs(cosine));
        keep = sin(keep * angle);
        take = sin(take * angle);
    }
    take = cosine < 0 ? -take : take;
    return normalize(Quat{from.x * keep + to.x * take, from.y * keep + to.y * take,
                          from.z * keep + to.z * take, from.w * keep + to.w * take});
}

} // namespace orrery::animation
