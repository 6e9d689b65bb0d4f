// Samples one channel exactly as glTF defines it.
#pragma once

#include <orrery/abi/model.h>
#include <orrery/math.hpp>

#include <cstdint>
#include <span>

namespace orrery::animation {

/// A time, as a place between two keys. Before the first and from the last on, both are that key.
struct KeyCursor {
    std::uint32_t key = 0;
    std::uint32_t next = 0;
    float fraction = 0;
};

KeyCursor find_keys(std::span<const float> times, float seconds);

/// Writes the channel's `width` numbers.
void sample(const orr_channel& channel, float seconds, float* values);

Vec3 sample_vector(const orr_channel& channel, float seconds);
Quat sample_rotation(const orr_channel& channel, float seconds);

/// Turns at an even rate, the shorter way round.
Quat slerp(Quat from, Quat to, float fraction);

constexpr float dot(Quat a, Quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

constexpr Vec3 vector_at(const float* values) {
    return {values[0], values[1], values[2]};
}

constexpr Quat rotation_at(const float* values) {
    return {values[0], values[1], values[2], values[3]};
}

template <class T> constexpr T mix(T from, T to, float fraction) {
    return from * (1 - fraction) + to * fraction;
}

} // namespace orrery::animation
