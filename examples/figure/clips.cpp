// Each clip is a function from a phase to a stance, which is sampled into keys.
#include "clips.hpp"

#include "skeleton.hpp"

#include <algorithm>
#include <cmath>

namespace figure {
namespace {

using namespace orrery;

struct Stance {
    /// Radians around X, Y and Z. Around X, a bone that hangs down swings backwards.
    std::array<Vec3, joint_count> turns{};
    std::array<Vec3, joint_count> shifts{};
    float blink = 0;
};

float wave(float cycles) {
    return orrery::sin(2 * pi * cycles);
}

float ease(float t) {
    t = std::clamp(t, 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

/// Bends a leg so that its foot is `ahead` of the hips and `lift` over the ground.
void plant(Stance& stance, Side side, float ahead, float lift, float toe_down) {
    const float drop = 2 * leg_bone + stance.shifts[hips].y - lift;
    const float span = std::min(std::sqrt(ahead * ahead + drop * drop) / (2 * leg_bone), 1.0F);
    const float knee = orrery::acos(span);
    const float thigh = -orrery::atan2(ahead, drop) - knee;
    stance.turns[side(left_thigh)].x = thigh;
    stance.turns[side(left_shin)].x = 2 * knee;
    stance.turns[side(left_foot)].x = toe_down - thigh - 2 * knee;
}

Stance idle(float phase) {
    Stance stance;
    stance.shifts[hips].y = -0.016F + 0.008F * wave(2 * phase);
    stance.turns[chest] = {0.02F * wave(2 * phase - 0.1F), 0.05F * wave(phase), 0};
    stance.turns[head] = {0, 0.16F * wave(phase + 0.1F), 0.04F * wave(phase)};
    stance.turns[antenna].z = 0.12F * wave(2 * phase - 0.2F);
    stance.blink = std::max(0.0F, 1 - std::abs(phase - 0.7F) / 0.025F);
    for (const Side side : {left_side, right_side}) {
        plant(stance, side, 0, 0, 0);
        stance.turns[side(left_arm)] = {0.08F, 0, side.sign * (0.14F + 0.02F * wave(2 * phase))};
        stance.turns[side(left_forearm)].x = -0.3F;
    }
    return stance;
}

struct Gait {
    float seconds;
    float reach;    ///< How far ahead of the hips a foot lands.
    float grounded; ///< The share of the cycle for which a foot is down.
    float lift;
    float crouch;
    float bob; ///< How much higher the hips are as they pass over a foot.
    float lean;
    float arm_swing;
    float elbow;
};
constexpr Gait walking{1, 0.2F, 0.5F, 0.08F, 0.032F, 0.016F, 0.05F, 0.5F, 0.45F};
constexpr Gait running{0.6F, 0.24F, 0.32F, 0.22F, 0.05F, -0.025F, 0.24F, 0.85F, 1.45F};

/// A foot that is down moves back at one speed. It is under the hips at the phase 0.
void step(Stance& stance, Side side, const Gait& gait, float phase) {
    phase += gait.grounded / 2;
    phase -= std::floor(phase);
    if (phase < gait.grounded) {
        plant(stance, side, gait.reach * (1 - 2 * phase / gait.grounded), 0, 0);
        return;
    }
    const float swing = (phase - gait.grounded) / (1 - gait.grounded);
    const float height = wave(swing / 2);
    plant(stance, side, gait.reach * (2 * ease(swing) - 1 - 0.3F * wave(swing)), gait.lift * height,
          5 * gait.lift * height * (0.8F - swing));
}

Stance stride(const Gait& gait, float phase) {
    Stance stance;
    stance.shifts[hips].y = gait.bob * wave(2 * phase + 0.25F) - gait.crouch;
    stance.turns[spine].x = gait.lean;
    stance.turns[chest].y = -0.25F * gait.arm_swing * wave(phase);
    stance.turns[head] = {-0.6F * gait.lean, 0.2F * gait.arm_swing * wave(phase), 0};
    stance.turns[antenna].x = 0.2F * wave(2 * phase) - 2 * gait.lean;
    for (const Side side : {left_side, right_side}) {
        const float own = side.sign > 0 ? phase : phase + 0.5F;
        step(stance, side, gait, own);
        stance.turns[side(left_arm)] = {0.1F - gait.arm_swing * wave(own), 0, 0.14F * side.sign};
        stance.turns[side(left_forearm)].x = -gait.elbow - 0.2F * wave(own - 0.1F);
    }
    return stance;
}

Stance walk(float phase) {
    return stride(walking, phase);
}

Stance run(float phase) {
    return stride(running, phase);
}

Stance greet(float phase) {
    const float raised = ease(phase / 0.18F) * ease((1 - phase) / 0.18F);
    Stance stance = idle(0);
    stance.turns[right_arm] += Vec3{-0.3F, 0, -1.5F} * raised;
    stance.turns[right_forearm] += Vec3{0.3F, 0, -0.85F + 0.4F * wave(4 * phase)} * raised;
    stance.turns[right_hand] += Vec3{0, -1.2F, 0.3F * wave(4 * phase - 0.15F)} * raised;
    stance.turns[chest].z -= 0.06F * raised;
    stance.turns[head].z -= 0.14F * raised;
    stance.turns[antenna].z += 0.2F * wave(4 * phase) * raised;
    return stance;
}

Stance nod(float phase) {
    Stance stance;
    stance.turns[head].x = 0.15F * (1 - wave(phase + 0.25F));
    stance.turns[antenna].x = -0.35F * wave(phase);
    return stance;
}

/// The walk, with the root going round a circle to the left as fast as the feet push it.
Stance stroll(float phase) {
    constexpr float radius = 1.2F;
    const float angle = phase * 2 * walking.reach / walking.grounded / radius;
    Stance stance = walk(phase);
    stance.turns[root].y = angle;
    stance.shifts[root] = Vec3{1 - orrery::cos(angle), 0, orrery::sin(angle)} * radius;
    return stance;
}

void add_numbers(const Stance& stance, Joint joint, std::uint8_t path, std::vector<float>& values) {
    if (path == ORR_PATH_TRANSLATION) {
        const Vec3 place = offset_of(joint) + stance.shifts[joint];
        values.insert(values.end(), {place.x, place.y, place.z});
    } else if (path == ORR_PATH_ROTATION) {
        const Vec3 turn = stance.turns[joint];
        const Quat q = Quat::around(right, turn.x) * Quat::around({0, 0, 1}, turn.z) *
                       Quat::around(up, turn.y);
        values.insert(values.end(), {q.x, q.y, q.z, q.w});
    } else {
        values.push_back(stance.blink);
    }
}

/// Only what leaves its rest gets a channel.
orr_model_clip make_clip(const Load& load, std::string_view name, float seconds,
                         Stance (*stance_at)(float)) {
    const auto intervals = static_cast<std::uint32_t>(seconds * 40);
    std::vector<float> times;
    std::vector<Stance> stances;
    for (std::uint32_t key = 0; key <= intervals; ++key) {
        const float phase = static_cast<float>(key) / static_cast<float>(intervals);
        times.push_back(phase * seconds);
        stances.push_back(stance_at(phase));
    }

    const float* kept_times = load.keep(times);
    std::vector<orr_channel> channels;
    const auto add_channel = [&](Joint joint, std::uint8_t path) {
        std::vector<float> values;
        std::vector<float> at_rest;
        for (const Stance& stance : stances) {
            add_numbers(stance, joint, path, values);
            add_numbers({}, joint, path, at_rest);
        }
        if (values != at_rest) {
            const auto width = static_cast<std::uint32_t>(values.size() / times.size());
            channels.push_back({kept_times, load.keep(values), intervals + 1, width, joint, path,
                                ORR_KEYS_LINEAR});
        }
    };
    for (std::uint32_t joint = 0; joint < joint_count; ++joint) {
        add_channel(static_cast<Joint>(joint), ORR_PATH_TRANSLATION);
        add_channel(static_cast<Joint>(joint), ORR_PATH_ROTATION);
    }
    add_channel(root, ORR_PATH_WEIGHTS);
    return {{load.keep(name), name.size()},
            load.keep(channels),
            static_cast<std::uint32_t>(channels.size()),
            seconds};
}

} // namespace

std::vector<orr_model_clip> make_clips(const Load& load) {
    return {make_clip(load, "Idle", 4, idle),
            make_clip(load, "Walk", walking.seconds, walk),
            make_clip(load, "Run", running.seconds, run),
            make_clip(load, "Wave", 2.2F, greet),
            make_clip(load, "Nod", 0.5F, nod),
            make_clip(load, "Stroll", walking.seconds, stroll)};
}

} // namespace figure
