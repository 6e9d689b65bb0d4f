#include "rotation_degrees.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::studio {
namespace {

bool is_same(Quat a, Quat b) {
    const float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
    return std::max({std::abs(a.x - sign * b.x), std::abs(a.y - sign * b.y),
                     std::abs(a.z - sign * b.z), std::abs(a.w - sign * b.w)}) < 2e-6F;
}

double rounded_degrees(double radians) {
    return std::round(radians * (180'000 / ORR_PI)) / 1000 + 0.0;
}

} // namespace

Quat rotation_of(const Degrees& degrees) {
    const auto around = [](Vec3 axis, double angle) {
        const double half = angle * (ORR_PI / 360);
        const Vec3 part = axis * static_cast<float>(orrery::sin(half));
        return Quat{part.x, part.y, part.z, static_cast<float>(orrery::cos(half))};
    };
    return around(up, degrees[1]) * around(right, degrees[0]) * around({0, 0, 1}, degrees[2]);
}

Degrees degrees_of(Quat rotation, const Degrees& last) {
    if (is_same(rotation, rotation_of(last))) {
        return last;
    }
    const DVec3 x_axis = rotation * DVec3{1, 0, 0};
    const DVec3 y_axis = rotation * DVec3{0, 1, 0};
    const DVec3 z_axis = rotation * DVec3{0, 0, 1};
    const double level = std::hypot(z_axis.x, z_axis.z);
    const double pitch = rounded_degrees(std::atan2(-z_axis.y, level));
    if (level < 1e-5) {
        // Looking straight up or down, a roll is a turn.
        return {pitch, rounded_degrees(std::atan2(-x_axis.z, x_axis.x)), 0};
    }
    return {pitch, rounded_degrees(std::atan2(z_axis.x, z_axis.z)),
            rounded_degrees(std::atan2(x_axis.y, y_axis.y))};
}

} // namespace orrery::studio
