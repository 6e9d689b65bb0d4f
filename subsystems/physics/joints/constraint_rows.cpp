// The rows of each kind of joint.
#include "constraint.hpp"

#include "world/motion.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::physics {
namespace {

constexpr double whole_turn = 2 * ORR_PI;

/// Twist has no meaning once a ball has swung right over, so its row stops growing before then.
constexpr double least_alignment = 0.05;

/// Anchors this close have no direction between them.
constexpr double least_length = 1e-9;

std::array<DVec3, 3> axes(Quat rotation) {
    const Mat3 matrix = axes_of(rotation);
    return {widen(matrix.x), widen(matrix.y), widen(matrix.z)};
}

Row turn_around(DVec3 axis) {
    return {{}, axis, axis};
}

/// A rotation, as a twist around X and then a swing of X.
struct SwingTwist {
    double twist = 0;
    double half_cosine = 1; ///< Of the swing.
    double y = 0;           ///< With `z`, the swing's axis times the sine of half its angle.
    double z = 0;
};

SwingTwist split(Quat rotation) {
    const double x = rotation.x;
    const double w = rotation.w;
    const double size = std::sqrt(x * x + w * w);
    if (size == 0) {
        return {0, 0, rotation.y, rotation.z};
    }
    return {2 * atan2(x, w), size, (rotation.y * w - rotation.z * x) / size,
            (rotation.z * w + rotation.y * x) / size};
}

} // namespace

struct Constraint::Pose {
    Arm body;
    Arm base;
    DVec3 gap; ///< From the base's anchor to the body's.
    std::array<DVec3, 3> base_axes;
    Quat relative; ///< The body's frame in the base's, the short way round.

    [[nodiscard]] Row shift_along(DVec3 direction) const {
        return {direction, cross(body.lever, direction), cross(base.lever, direction)};
    }

    /// For a direction that turns with the base, which is then pushed where the body's anchor is.
    [[nodiscard]] Row slide_along(DVec3 direction) const {
        return {direction, cross(body.lever, direction), cross(base.lever + gap, direction)};
    }
};

void Constraint::measure(const BodyPair& pair) {
    const auto moved = [](const Arm& first, const BodyState& state) {
        const Quat turn = turned(Quat{}, limit_speed({{}, storable(state.turn.vector)}).angular);
        return Arm{turn * first.lever, turn * first.rotation};
    };
    Pose pose{moved(first_body_, pair.body()), moved(first_base_, pair.base())};
    const DVec3 shift =
        widen(storable(pair.body().shift.vector)) - widen(storable(pair.base().shift.vector));
    pose.gap = first_offset_ + (pose.body.lever - pose.base.lever) + shift;
    pose.base_axes = axes(pose.base.rotation);
    const Quat q = inverse(pose.base.rotation) * pose.body.rotation;
    pose.relative = q.w < 0 ? Quat{-q.x, -q.y, -q.z, -q.w} : q;

    body_lever_ = pose.body.lever;
    locks_.clear();
    switch (joint_.kind) {
    case JointKind::ball:
        measure_ball(pose, pair);
        break;
    case JointKind::hinge:
        measure_hinge(pose, pair);
        break;
    case JointKind::slider:
        measure_slider(pose, pair);
        break;
    case JointKind::distance:
        measure_distance(pose, pair);
        break;
    case JointKind::fixed:
        lock_rotation(pose, pair);
        lock_point(pose, pair);
        break;
    }
}

void Constraint::lock_point(const Pose& pose, const BodyPair& pair) {
    locks_.add(pose.shift_along({1, 0, 0}), pose.gap.x, pair);
    locks_.add(pose.shift_along({0, 1, 0}), pose.gap.y, pair);
    locks_.add(pose.shift_along({0, 0, 1}), pose.gap.z, pair);
}

void Constraint::lock_rotation(const Pose& pose, const BodyPair& pair) {
    const Quat& q = pose.relative;
    const DVec3 error = pose.base.rotation * widen({q.x, q.y, q.z}) * 2;
    locks_.add(turn_around({1, 0, 0}), error.x, pair);
    locks_.add(turn_around({0, 1, 0}), error.y, pair);
    locks_.add(turn_around({0, 0, 1}), error.z, pair);
}

void Constraint::set_axis(const Row& row, double position, const BodyPair& pair) {
    position_ = position;
    axis_ = guides_axis() ? locks_.freedom(row, pair) : Freedom{row};
}

void Constraint::measure_ball(const Pose& pose, const BodyPair& pair) {
    lock_point(pose, pair);

    const SwingTwist parts = split(pose.relative);
    const std::array body_axes = axes(pose.body.rotation);
    const double alignment = std::max(2 * parts.half_cosine * parts.half_cosine, least_alignment);
    set_axis(turn_around((pose.base_axes[0] + body_axes[0]) / alignment), parts.twist, pair);

    const DVec3 lean = pose.base_axes[1] * parts.y + pose.base_axes[2] * parts.z;
    swing_ = 2 * atan2(length(lean), parts.half_cosine);
    if (has_cone()) {
        cone_ = locks_.freedom(turn_around(normalize(lean)), pair);
    }
    for (std::size_t i = 0; has_friction() && i < friction_.size(); ++i) {
        friction_[i] = locks_.freedom(turn_around(body_axes[i]), pair);
    }
}

void Constraint::measure_hinge(const Pose& pose, const BodyPair& pair) {
    const SwingTwist parts = split(pose.relative);
    locks_.add(turn_around(pose.base_axes[1]), 2 * parts.y, pair);
    locks_.add(turn_around(pose.base_axes[2]), 2 * parts.z, pair);
    lock_point(pose, pair);

    const double turns = std::floor((position_ - parts.twist) / whole_turn + 0.5);
    set_axis(turn_around(pose.base_axes[0]), parts.twist + turns * whole_turn, pair);
}

void Constraint::measure_slider(const Pose& pose, const BodyPair& pair) {
    const auto& [along, across, over] = pose.base_axes;
    lock_rotation(pose, pair);
    locks_.add(pose.slide_along(across), dot(pose.gap, across), pair);
    locks_.add(pose.slide_along(over), dot(pose.gap, over), pair);
    set_axis(pose.slide_along(along), dot(pose.gap, along), pair);
}

void Constraint::measure_distance(const Pose& pose, const BodyPair& pair) {
    const double distance = length(pose.gap);
    const Row row = pose.shift_along(distance > least_length ? pose.gap / distance : widen(right));
    if (!guides_axis()) {
        locks_.add(row, distance - record_.first_length, pair);
    }
    set_axis(row, distance, pair);
}

} // namespace orrery::physics
