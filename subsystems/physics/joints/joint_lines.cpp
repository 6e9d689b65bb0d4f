#include "joint_lines.hpp"

#include "frames.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

constexpr Color anchor_color{1, 1, 1};
constexpr Color axis_color{0.1F, 0.95F, 0.95F};
constexpr Color limit_color{1, 0.95F, 0.1F};

constexpr float anchor_size = 0.04F;
constexpr float radius = 0.25F;
constexpr int arc_segments = 24;

/// Draws in a joint's frame on one of its ends.
class Pen {
public:
    Pen(const JointFrame& frame, const Object& end, std::vector<Line>& lines)
        : origin_(anchor_of(frame, end)), rotation_(end.rotation * frame.rotation), lines_(&lines) {
        if (end.is_dynamic()) {
            lines.push_back({end.centre(), origin_, anchor_color});
        }
        mark({}, anchor_color);
    }

    [[nodiscard]] DVec3 origin() const { return origin_; }
    [[nodiscard]] Vec3 local(DVec3 point) const {
        return inverse(rotation_) * narrow(point - origin_);
    }

    void line(Vec3 from, Vec3 to, Color color) const {
        lines_->push_back(
            {origin_ + widen(rotation_ * from), origin_ + widen(rotation_ * to), color});
    }

    void mark(Vec3 point, Color color) const {
        for (const Vec3 axis : {right, up, forward}) {
            line(point - axis * anchor_size, point + axis * anchor_size, color);
        }
    }

    /// The path of `point` as it turns around X, with a spoke at each end and `spokes` - 1 between.
    void fan(Vec3 point, float from, float to, int spokes) const {
        Vec3 last;
        for (int i = 0; i <= arc_segments; ++i) {
            const float angle = from + (to - from) * static_cast<float>(i) / arc_segments;
            const Vec3 next = Quat::around(right, angle) * point;
            if (i > 0) {
                line(last, next, limit_color);
            }
            if (i % (arc_segments / spokes) == 0) {
                line({}, next, limit_color);
            }
            last = next;
        }
    }

private:
    DVec3 origin_;
    Quat rotation_;
    std::vector<Line>* lines_;
};

void draw_turning(const Joint& joint, const Pen& body, const Pen& base) {
    const auto [lower, upper, swing] = joint.limits;
    body.line({}, right * radius, axis_color);
    if (lower > -no_limit || upper < no_limit) {
        const float from = lower > -no_limit ? lower : upper - pi;
        base.fan(up * radius, from, std::min(upper, from + 2 * pi), 1);
        body.line({}, up * radius, axis_color);
    }
    if (joint.kind == JointKind::ball && swing < pi) {
        base.fan(Vec3{cos(swing), sin(swing), 0} * radius, 0, 2 * pi, 4);
    }
}

void draw_travel(const JointLimits& limits, Vec3 direction, const Pen& base) {
    for (const float limit : {limits.lower, limits.upper}) {
        if (std::abs(limit) < no_limit) {
            base.line({}, direction * limit, limit_color);
            base.mark(direction * limit, limit_color);
        }
    }
}

void draw_joint(const Joint& joint, const Pen& body, const Pen& base) {
    const Vec3 gap = base.local(body.origin());
    if (joint.kind == JointKind::ball || joint.kind == JointKind::hinge) {
        draw_turning(joint, body, base);
    } else if (joint.kind == JointKind::slider) {
        draw_travel(joint.limits, right, base);
        body.line(right * -radius, right * radius, axis_color);
    } else if (joint.kind == JointKind::distance) {
        draw_travel(joint.limits, normalize(gap), base);
    }
    base.line({}, gap, axis_color);
}

} // namespace

void draw_joints(const Tables& tables, const Objects& objects, std::vector<Line>& lines) {
    tables.joint_records.each([&](std::uint32_t /*slot*/, JointRecord record) {
        const Joint* joint = tables.joints.find(record.entity);
        const std::optional ends = ends_of(record, objects);
        if (joint == nullptr || !ends) {
            return;
        }
        if (!record.captured) {
            capture(record, *joint, *ends);
        }
        const Pen body(record.on_body, *ends->body, lines);
        const Pen base(record.on_base, *ends->base, lines);
        draw_joint(*joint, body, base);
    });
}

} // namespace orrery::physics
