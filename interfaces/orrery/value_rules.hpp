// What a field may be set to. Scenes, edits and scripts all go by these rules.
#pragma once

#include <orrery/abi/schema.h>
#include <orrery/math.hpp>

#include <cmath>
#include <optional>
#include <string_view>

namespace orrery {

/// A number "must be at most 5".
struct Bound {
    std::string_view relation;
    double limit;
};

/// None if the number is in the field's range. The float that is nearest to a bound counts as that
/// bound, so that what was read from a field can be written back.
inline std::optional<Bound> broken_bound(const orr_field& field, double number) {
    const auto rounds = [&](double limit) {
        return field.type == ORR_TYPE_F32 && number == static_cast<float>(limit);
    };
    if ((field.range & ORR_RANGE_ABOVE_MIN) != 0 && number <= field.min) {
        return Bound{"above", field.min};
    }
    if ((field.range & ORR_RANGE_MIN) != 0 && number < field.min && !rounds(field.min)) {
        return Bound{"at least", field.min};
    }
    if ((field.range & ORR_RANGE_MAX) != 0 && number > field.max && !rounds(field.max)) {
        return Bound{"at most", field.max};
    }
    return std::nullopt;
}

/// None if it has no length. One of length one keeps its bits, so that it too can be written back.
inline std::optional<Quat> as_rotation(Quat q) {
    const float square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (square < 1e-12F || !std::isfinite(square)) {
        return std::nullopt;
    }
    return std::abs(square - 1) < 1e-6F ? q : normalize(q);
}

/// Beside a quaternion field of the first name, a rotation may be given under the second.
inline constexpr std::string_view rotation_field = "rotation";
inline constexpr std::string_view degrees_field = "euler_degrees";

/// Turns around Z, then X, then Y: roll, pitch and yaw.
inline Quat from_degrees(DVec3 degrees) {
    const auto around = [](Vec3 axis, double angle) {
        const double half = angle * (ORR_PI / 360);
        const Vec3 part = axis * static_cast<float>(sin(half));
        return Quat{part.x, part.y, part.z, static_cast<float>(cos(half))};
    };
    return around(up, degrees.y) * around(right, degrees.x) * around({0, 0, 1}, degrees.z);
}

inline constexpr std::string_view entity_name_rule =
    "a name is not empty, has no \"/\", and does not look like an id such as 12v3";

inline bool is_entity_name(std::string_view name) {
    constexpr std::string_view digits = "0123456789";
    const std::size_t mark = name.find_first_not_of(digits);
    const bool is_like_id = mark != 0 && mark < name.size() - 1 && name[mark] == 'v' &&
                            name.find_first_not_of(digits, mark + 1) == std::string_view::npos;
    return !name.empty() && name.find('/') == std::string_view::npos && !is_like_id;
}

} // namespace orrery
