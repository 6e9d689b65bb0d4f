#include "sweeps.hpp"

#include "shapes/casts.hpp"
#include "world/motion.hpp"

namespace orrery::physics {
namespace {

// As parts of a collider's core. The ball that is swept is small enough not to meet what the body
// rests or slides on. If it starts inside something, the smaller one is tried.
constexpr float swept_size = 0.5F;
constexpr float smallest_swept_size = 0.05F;

/// A body that ends within this part of its core from where it was expected is safe.
constexpr float safe_deviation = 0.25F;

/// The earliest stop so far. Of two at one time, the lower slot's holds.
struct Stop {
    float fraction = 1;
    std::uint32_t slot = 0;
    Vec3 carried; ///< How far what it met moves in the whole tick.
};

bool is_let_through(const Object& other, const Object& collider, const ContactGraph& graph) {
    bool disabled = false;
    graph.each_link(collider.entity.slot, [&](const ContactGraph::Link& link) {
        disabled = disabled || (link.other == other.entity.slot && graph.record(link.row).disabled);
    });
    return disabled;
}

/// The part of `path` after which a ball at the collider's core meets `other`.
float fraction_until(const Object& other, const Object& collider, Vec3 core, Vec3 path) {
    const float distance = length(path);
    const Vec3 start = narrow(collider.position - other.position) + core;
    for (const float size : {swept_size, smallest_swept_size}) {
        const Geometry ball{Shape::sphere, all_parts(collider.core.radius * size)};
        const std::optional hit = cast_shape({other.geometry, other.rotation}, {ball, {}}, start,
                                             path / distance, distance);
        if (!hit || hit->distance > 0) {
            return hit ? hit->distance / distance : 1;
        }
    }
    return 1;
}

void sweep_collider(const Object& collider, const Object& body, Vec3 shift, Quat turn,
                    const Surroundings& around, Stop& stop) {
    const Vec3 core = collider.rotation * collider.core.centre;
    const Vec3 lever = collider.arm + core;
    const Vec3 path = shift + (turn * lever - lever);
    const Bounds reached =
        place(sweep(inflate({core, core}, collider.core.radius), path), collider.position);

    const auto passes = [&](const Bounds& bounds) { return overlap(bounds, reached); };
    const auto try_other = [&](const Object& other) {
        const bool counts = body.settings.bullet || (!other.is_dynamic() && other.wave != 1);
        if (!counts || !other.is_solid() || !may_meet(collider, other) ||
            around.joints.excuses(collider, other)) {
            return;
        }
        const Vec3 carried = storable(around.states[other.index].shift.vector);
        if (length(path - carried) == 0) {
            return;
        }
        const float fraction = fraction_until(other, collider, core, path - carried);
        const bool earlier = fraction < stop.fraction ||
                             (fraction == stop.fraction && other.entity.slot < stop.slot);
        if (earlier && !is_let_through(other, collider, around.graph)) {
            stop = {fraction, other.entity.slot, carried};
        }
    };
    if (body.settings.bullet) {
        around.broadphase.each(passes, try_other);
    } else {
        around.broadphase.each_resting(passes, try_other);
    }
}

} // namespace

Vec3 sweep_body(const Object& body, Vec3 shift, Quat end_rotation, const Surroundings& around) {
    const Vec3 deviation = shift - body.velocity.linear * around.step.dt;
    const float safe = body.thinness * safe_deviation;
    const bool slow = dot(shift, shift) < 4 * safe * safe;
    if (!body.settings.bullet && (slow || dot(deviation, deviation) < safe * safe)) {
        return shift;
    }

    Stop stop;
    const Quat turn = end_rotation * inverse(body.rotation);
    each_member(body, [&](const Object& collider) {
        if (collider.is_solid()) {
            sweep_collider(collider, body, shift, turn, around, stop);
        }
    });
    if (stop.fraction == 1) {
        return shift;
    }
    return (stop.carried + (shift - stop.carried) * stop.fraction) * free_axes(body.settings.plane);
}

} // namespace orrery::physics
