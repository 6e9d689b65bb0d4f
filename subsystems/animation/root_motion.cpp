#include "root_motion.hpp"

#include <cstdlib>

namespace orrery::animation {
namespace {

constexpr Vec3 level{1, 0, 1};

Transform local_transform(const Rig& rig, std::uint32_t clip, float seconds, std::uint32_t node) {
    const orr_node& rest = rig.model().nodes[node];
    Transform local{widen(vector_at(rest.translation)), rotation_at(rest.rotation),
                    vector_at(rest.scale)};
    for (const orr_channel& channel : rig.channels(clip)) {
        if (channel.node == node && channel.path == ORR_PATH_TRANSLATION) {
            local.position = widen(sample_vector(channel, seconds));
        } else if (channel.node == node && channel.path == ORR_PATH_ROTATION) {
            local.rotation = sample_rotation(channel, seconds);
        } else if (channel.node == node && channel.path == ORR_PATH_SCALE) {
            local.scale = sample_vector(channel, seconds);
        }
    }
    return local;
}

/// The part around Y of the turn from a joint's rotation at rest to `rotation`.
Quat heading_of(Quat rotation, const orr_node& rest) {
    const Quat turn = rotation * inverse(rotation_of(rest.to_model));
    return normalize(Quat{0, turn.y, 0, turn.w});
}

/// Where the model's frame would have to be for the joint to stay over its place at rest.
Transform ground_frame(const Rig& rig, std::uint32_t clip, double phase, std::uint32_t joint,
                       bool turns) {
    const orr_node* nodes = rig.model().nodes;
    Transform placed;
    for (std::uint32_t node = joint; node != ORR_MODEL_NONE; node = nodes[node].parent) {
        placed = compose(local_transform(rig, clip, rig.seconds_at(clip, phase), node), placed);
    }
    const Quat heading = turns ? heading_of(placed.rotation, nodes[joint]) : Quat{};
    const DVec3 at_rest = widen(origin_of(nodes[joint].to_model));
    return {(placed.position - heading * at_rest) * widen(level), heading};
}

Transform between(const Transform& from, const Transform& to) {
    const Quat back = inverse(from.rotation);
    return {back * (to.position - from.position), back * to.rotation};
}

} // namespace

Travel travel_of(const Rig& rig, std::uint32_t clip, const Passage& passage, std::uint32_t joint,
                 bool turns) {
    const auto frame = [&](double phase) { return ground_frame(rig, clip, phase, joint, turns); };
    const double end = passage.wraps > 0 ? 1 : 0;

    Transform moved;
    double from = passage.from;
    for (std::int32_t lap = 0; lap < std::abs(passage.wraps); ++lap) {
        moved = compose(moved, between(frame(from), frame(end)));
        from = 1 - end;
    }
    moved = compose(moved, between(frame(from), frame(passage.to)));

    const double side = moved.rotation.w < 0 ? -1 : 1;
    return {moved.position, 2 * atan2(side * moved.rotation.y, side * moved.rotation.w)};
}

void remove_travel(const Rig& rig, std::uint32_t joint, bool turns, Matrix* to_model) {
    const orr_node& rest = rig.model().nodes[joint];
    const Quat heading = turns ? heading_of(rotation_of(to_model[joint]), rest) : Quat{};
    const Vec3 back = (origin_of(rest.to_model) - origin_of(to_model[joint])) * level;
    rig.move_subtree(to_model, joint, inverse(heading), back);
}

} // namespace orrery::animation
