#include "adjustment.hpp"

#include "sight.hpp"

#include <algorithm>

namespace orrery::studio {
namespace {

constexpr double finest_step = 1e-6;

/// A rotation in floats is good for about six digits of the length that it turns.
double step_after_turning(double lever) {
    return std::max(finest_step, power_of_ten_below(std::max(lever, finest_step)) * 1e-5);
}

DVec3 divided(DVec3 v, Vec3 scale) {
    const auto part = [](double a, double b) { return b != 0 ? a / b : 0; };
    return {part(v.x, scale.x), part(v.y, scale.y), part(v.z, scale.z)};
}

DVec3 moved(DVec3 position, DVec3 shift, double step) {
    const auto part = [step](double value, double more) {
        return std::abs(more) < step / 2 ? value : rounded(value + more, step);
    };
    return {part(position.x, shift.x), part(position.y, shift.y), part(position.z, shift.z)};
}

DVec3 stretch_of(DVec3 arm, const Adjustment& adjustment) {
    const DVec3 along = adjustment.direction;
    return (along == DVec3{} ? arm : along * dot(arm, along)) * (adjustment.factor - 1);
}

/// A transform has no shear, so a stretch goes to the axis that lies nearest to it.
Vec3 stretched(Vec3 scale, Quat rotation, const Adjustment& adjustment) {
    const DVec3 along = inverse(rotation) * adjustment.direction;
    const double most = std::max({std::abs(along.x), std::abs(along.y), std::abs(along.z)});
    const auto part = [&](float size, double share) {
        if (size == 0 || std::abs(share) != most) {
            return size;
        }
        const double wanted = size * adjustment.factor;
        return static_cast<float>(rounded(wanted, power_of_ten_below(std::abs(wanted)) * 1e-3));
    };
    return {part(scale.x, along.x), part(scale.y, along.y), part(scale.z, along.z)};
}

} // namespace

double power_of_ten_below(double value) {
    return std::pow(10.0, std::floor(std::log10(value)));
}

double rounded(double value, double step) {
    const double count = std::round(value / step);
    const double steps_in_one = std::round(1 / step);
    const bool divides_one = std::abs(steps_in_one * step - 1) < 1e-6;
    // Adding zero turns -0 into 0.
    return std::abs(count) > 0x1p52 ? value
                                    : (divides_one ? count / steps_in_one : count * step) + 0.0;
}

Transform adjusted(const Transform& own, const Transform& parent, const Adjustment& adjustment) {
    const Transform place = compose(parent, own);
    const DVec3 arm = place.position - adjustment.pivot;
    const DVec3 swing = adjustment.turn * arm - arm + stretch_of(arm, adjustment);
    const DVec3 shift =
        divided(inverse(parent.rotation) * (adjustment.shift + swing), parent.scale);
    const bool is_exact = parent.rotation == Quat{} && adjustment.turn == Quat{};
    const double lever =
        length(shift) + (swing == DVec3{} ? 0 : length(divided(arm, parent.scale)));

    Transform result = own;
    result.position =
        moved(own.position, shift, is_exact ? finest_step : step_after_turning(lever));
    if (adjustment.turn != Quat{}) {
        result.rotation = normalize(inverse(parent.rotation) * adjustment.turn * place.rotation);
    }
    if (adjustment.factor != 1) {
        result.scale = stretched(own.scale, place.rotation, adjustment);
    }
    return result;
}

DVec3 degrees_of(Quat rotation) {
    const DVec3 across = rotation * unit_axis(0);
    const DVec3 upward = rotation * unit_axis(1);
    const DVec3 back = rotation * unit_axis(2);
    const double level = std::hypot(back.x, back.z);
    const auto degrees = [](double sine, double cosine) {
        const double angle = rounded(std::atan2(sine, cosine) * 180 / ORR_PI, 0.001);
        return angle == -180 ? 180 : angle;
    };
    // Looking straight up or down, the turns around Y and Z are one.
    if (level < 1e-4) {
        return {degrees(-back.y, 0), degrees(-across.z, across.x), 0};
    }
    return {degrees(-back.y, level), degrees(back.x, back.z), degrees(across.y, upward.y)};
}

} // namespace orrery::studio
