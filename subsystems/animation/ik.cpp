#include "ik.hpp"

#include <algorithm>

namespace orrery::animation {
namespace {

using orrery::dot;

/// The sine below which two directions are too near one line to span a plane.
constexpr double in_line = 1e-4;

Quat around(DVec3 axis, double radians) {
    return Quat::around(narrow(axis), static_cast<float>(radians));
}

/// The direction of `v` at right angles to the unit `axis`, or nothing if it lies along it.
std::optional<DVec3> across(DVec3 v, DVec3 axis) {
    const DVec3 part = normalize(v) - axis * dot(normalize(v), axis);
    return length(part) > in_line ? std::optional(normalize(part)) : std::nullopt;
}

/// A direction at right angles to `axis` that turns with the joint, so that it holds still.
DVec3 any_across(DVec3 axis, MatrixView joint) {
    const Quat turn = rotation_of(joint);
    const DVec3 z = turn * DVec3{0, 0, 1};
    return across(std::abs(dot(z, axis)) < 0.9 ? z : turn * DVec3{1, 0, 0}, axis).value_or(z);
}

struct Arc {
    DVec3 axis;
    double radians = 0;
};

/// The shortest turn between two unit vectors.
Arc arc_between(DVec3 from, DVec3 to, MatrixView joint) {
    const DVec3 normal = cross(from, to);
    const double sine = length(normal);
    return {sine > 1e-9 ? normal / sine : any_across(from, joint), atan2(sine, dot(from, to))};
}

/// The angles by which two bones lean from the line between their far ends, towards their bend.
struct Leans {
    double upper = 0;
    double lower = 0;
};

Leans leans_for(double upper, double lower, double distance) {
    const double span = std::clamp(distance, std::abs(upper - lower), upper + lower);
    const double along = span > 0 ? (span + (upper * upper - lower * lower) / span) / 2 : 0;
    const double aside = std::sqrt(std::max(upper * upper - along * along, 0.0));
    return {atan2(aside, along), atan2(-aside, span - along)};
}

/// Turns the line of the limb onto `aim`, and then its bend towards the pole.
Quat aim_limb(DVec3 line, DVec3 bend, DVec3 aim, const LimbTarget& limb, MatrixView top) {
    const Arc arc = arc_between(line, aim, top);
    const Quat swing = around(arc.axis, arc.radians);
    const std::optional<DVec3> pole = across(widen(limb.pole), aim);
    if (!pole) {
        return swing;
    }
    const DVec3 swung = swing * bend;
    const double twist = atan2(dot(cross(swung, *pole), aim), dot(swung, *pole));
    return around(aim, twist * limb.weight) * swing;
}

} // namespace

bool ends_a_limb(const Rig& rig, std::uint32_t joint) {
    const orr_node* nodes = rig.model().nodes;
    return joint != ORR_MODEL_NONE && nodes[joint].parent != ORR_MODEL_NONE &&
           nodes[nodes[joint].parent].parent != ORR_MODEL_NONE;
}

void reach(const Rig& rig, std::uint32_t joint, const LimbTarget& limb, DVec3 goal,
           Matrix* to_model) {
    const std::uint32_t middle = rig.model().nodes[joint].parent;
    const std::uint32_t top = rig.model().nodes[middle].parent;
    const DVec3 start = widen(origin_of(to_model[top]));
    const DVec3 upper = widen(origin_of(to_model[middle])) - start;
    const DVec3 whole = widen(origin_of(to_model[joint])) - start;
    const DVec3 lower = whole - upper;
    const DVec3 wanted = whole + (goal - start - whole) * double{limb.weight};
    if (length(upper) == 0 || length(lower) == 0) {
        return;
    }

    const DVec3 line = normalize(length(whole) > 0 ? whole : upper);
    const DVec3 aim = length(wanted) > 0 ? normalize(wanted) : line;
    const DVec3 bend = across(upper, line).value_or(any_across(line, to_model[top]));
    const DVec3 hinge = cross(line, bend);
    const Leans was{atan2(dot(upper, bend), dot(upper, line)),
                    atan2(dot(lower, bend), dot(lower, line))};
    const Leans needed = leans_for(length(upper), length(lower), length(wanted));

    const double lift = needed.upper - was.upper;
    const Quat at_middle = around(hinge, needed.lower - was.lower - lift);
    const Quat at_top = aim_limb(line, bend, aim, limb, to_model[top]) * around(hinge, lift);
    rig.move_subtree(to_model, middle, at_middle);
    rig.move_subtree(to_model, top, at_top);
    if (limb.keep_rotation) {
        rig.move_subtree(to_model, joint, inverse(at_top * at_middle));
    }
}

void look(const Rig& rig, std::uint32_t joint, const LookTarget& target, DVec3 goal,
          Matrix* to_model) {
    const Quat from_rest =
        rotation_of(to_model[joint]) * inverse(rotation_of(rig.model().nodes[joint].to_model));
    const DVec3 facing = from_rest * widen(target.facing);
    const DVec3 wanted = goal - widen(origin_of(to_model[joint]));
    if (length(facing) > 0 && length(wanted) > 0) {
        const Arc arc = arc_between(normalize(facing), normalize(wanted), to_model[joint]);
        const double radians = std::min(arc.radians, double{target.limit}) * target.weight;
        rig.move_subtree(to_model, joint, around(arc.axis, radians));
    }
}

} // namespace orrery::animation
