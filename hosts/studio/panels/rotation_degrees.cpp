#include "rotation_degrees.hpp"

#include "viewport/adjustment.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::studio {
namespace {

bool is_same(Quat a, Quat b) {
    const float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
    return std::max({std::abs(a.x - sign * b.x), std::abs(a.y - sign * b.y),
                     std::abs(a.z - sign * b.z), std::abs(a.w - sign * b.w)}) < 2e-6F;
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
    const DVec3 angles = degrees_of(rotation);
    return {angles.x, angles.y, angles.z};
}

} // namespace orrery::studio
