// Layers, root motion, inverse kinematics and attachments.
#include "puppet.hpp"

#include <orrery/abi/components/animation.h>

#include <fmt/core.h>

#include <cmath>

namespace orrery::test {
namespace {

TEST(Layers, ReplaceOnlyWhatIsUnderTheirMaskAndHasKeys) {
    Puppet puppet("animator = { clip = 'Slide' }\n"
                  "animation_layers = [{ clip = 'Swing', mask = 'Shoulder', weight = 0.25 }]");
    puppet.step(80);
    EXPECT_THAT(puppet.at(hand), is_at(0.8 + 0.9 * std::cos(0.6), 2 + 0.9 * std::sin(0.6), 0));
    EXPECT_THAT(puppet.at(head), is_at(0.8, 3, 0));

    puppet.set("animation_layers.list[0].mask=''");
    EXPECT_THAT(puppet.at(head), is_at(0.8, 3, 0.25 * 1.8));
}

TEST(Layers, AddHowTheyDifferFromTheirFirstKeys) {
    Puppet puppet(
        "animator = { clip = 'Swing' }\n"
        "animation_layers = [{ clip = 'Swing', additive = true, weight = 0.5, speed = 2 },"
        "                    { clip = 'Curves', additive = true, mask = 'Head' }]");
    puppet.step(20);
    EXPECT_THAT(puppet.at(hand), is_at(0.9 * std::cos(1.2), 2 + 0.9 * std::sin(1.2), 0));
    EXPECT_THAT(puppet.at(head), is_at(0, 3, 1.4));
    EXPECT_NEAR(puppet.pose().morph_weights(head)[0], 0.25 + 0.1, 1e-6);
}

TEST(RootMotion, CarriesTheEntityAcrossLoopsAndLeavesThePoseInPlace) {
    Puppet puppet("transform = { euler_degrees = [0, 90, 0], scale = [2, 2, 2] }\n"
                  "animator = { clip = 'Slide' }\nroot_motion = { joint = 'Root' }");
    puppet.step(550);
    EXPECT_THAT(puppet.engine.world().world_transform(puppet.entity).position, is_at(0, 0, -11));
    EXPECT_THAT(puppet.at(head), is_at(0, 3, 0));
    EXPECT_NEAR(puppet.number("root_motion.velocity.z"), -2, 1e-4);

    puppet.set("animator.speed=-250");
    puppet.step(2);
    EXPECT_THAT(puppet.in_world("Root"), is_at(0, 0, -1));

    puppet.set("root_motion.move=false");
    puppet.step();
    EXPECT_THAT(puppet.in_world("Root"), is_at(0, 0, -1));
    EXPECT_NEAR(puppet.number("root_motion.velocity.z"), 500, 1e-2);
}

TEST(RootMotion, LeavesHeightInThePoseAndFadesWithItsClip) {
    Puppet puppet("animator = { clip = 'Slide', fade = 0.5 }\nroot_motion = { joint = 'Root' }");
    puppet.set("animator.clip=Rise");
    puppet.step(60);

    // Slide's weight is 49/50, 48/50 and so on.
    EXPECT_THAT(puppet.engine.world().world_transform(puppet.entity).position, is_at(0.245, 0, 0));
    EXPECT_THAT(puppet.at(root), is_at(0, 0.6, 0));
}

TEST(RootMotion, ThatTurnsGoesRoundACircle) {
    Puppet puppet("animator = { clip = 'Arc' }\nroot_motion = { joint = 'Root', turn = true }");
    puppet.step(250);
    const double angle = 2.5 * pi / 2;
    EXPECT_THAT(puppet.in_world("Hand"),
                is_at(1 - 0.1 * std::cos(angle), 2, 0.1 * std::sin(angle), 1e-4));
    EXPECT_THAT(puppet.at(hand), is_at(0.9, 2, 0));
    EXPECT_NEAR(puppet.number("root_motion.turn_speed"), pi / 2, 1e-4);
}

std::string toml_of(DVec3 v) {
    return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
}

TEST(LimbIk, PutsAHandWithinAMillimetreOfAnyTargetInReach) {
    Puppet puppet(R"(animator = { clip = 'Swing' }
        transform = { position = [1e5, 2, 3], euler_degrees = [20, 50, 70], scale = [2, 2, 2] }
        limb_ik = [{ joint = 'Hand', target = 'ball' }]
        [[entity]]
        name = 'ball'
        transform = {})");
    Random random(3, "targets", 0, 0);
    const DVec3 start = puppet.in_world("Shoulder");
    for (int i = 0; i < 200; ++i) {
        const Vec3 way{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
        const DVec3 goal = start + widen(normalize(way) * random.between(0.2F, 1.8F));
        set(puppet.engine, "ball/transform.position=" + toml_of(goal));
        puppet.set(i % 2 == 0 ? "limb_ik.list[0].pole=[0, 0, 0]"
                              : "limb_ik.list[0].pole=[0, 1, 0]");
        puppet.step();

        ASSERT_THAT(puppet.in_world("Hand"), is_at(goal.x, goal.y, goal.z, 1e-3));
        ASSERT_NEAR(length(puppet.in_world("Elbow") - start), 1, 1e-5);
        ASSERT_NEAR(length(puppet.in_world("Elbow") - goal), 0.8, 1e-5);
    }
}

TEST(LimbIk, PointsCalmlyAtATargetOutOfReach) {
    Puppet puppet("animator = { clip = 'Swing' }\nlimb_ik = [{ joint = 'Hand' }]");
    for (const double distance : {0.9, 0.9001, 1.0, 50.0, 1e30}) {
        puppet.set("limb_ik.list[0].position=" + toml_of({0, 2 + 0.6 * distance, 0.8 * distance}));
        for (int tick = 0; tick < 20; ++tick) {
            puppet.step();
            ASSERT_THAT(puppet.at(hand), is_at(0, 2.54, 0.72)) << distance;
            ASSERT_THAT(puppet.at(elbow), is_at(0, 2.3, 0.4, 1e-3)) << distance;
        }
    }
}

TEST(LimbIk, FoldsForATargetTooNearAndTurnsForOneStraightBehind) {
    Puppet puppet("animator = {}\nlimb_ik = [{ joint = 'Hand', position = [0, 2, 0] }]");
    EXPECT_THAT(puppet.at(hand), is_at(0.1, 2, 0));
    puppet.set("limb_ik.list[0].position=[-0.6, 2, 0]");
    EXPECT_THAT(puppet.at(hand), is_at(-0.6, 2, 0));
}

TEST(LimbIk, FollowsItsPoleItsWeightAndKeepsTheRotationWhenAsked) {
    // The bones and the line to the target make a triangle of 5, 4 and 3.
    Puppet puppet("animator = {}\nlimb_ik = [{ joint = 'Hand', position = [0.3, 2, 0], "
                  "pole = [5, -1, 0], keep_rotation = true }]");
    EXPECT_THAT(puppet.at(elbow), is_at(0.3, 1.6, 0));
    EXPECT_THAT(puppet.animation().node_transform(puppet.entity, "Hand").rotation * Vec3(1, 2, 3),
                is_at(1, 2, 3));

    puppet.set("limb_ik.list[0].weight=0.5");
    EXPECT_THAT(puppet.at(hand), is_at(0.6, 2, 0));
    puppet.set("limb_ik.list[0].weight=0");
    EXPECT_THAT(puppet.at(elbow), is_at(0.5, 2, 0));
}

TEST(LookIk, FacesItsTargetWithinItsLimit) {
    Puppet puppet("animator = { clip = 'Arc', start = 0.5, speed = 0 }\n"
                  "look_ik = [{ joint = 'Head', limit = 3 }]");
    const DVec3 eye = puppet.in_world("Head");
    const auto facing = [&] {
        return puppet.animation().node_transform(puppet.entity, "Head").rotation * Vec3{0, 0, 1};
    };
    puppet.set("look_ik.list[0].position=" + toml_of(eye + DVec3{-2, 1, 2}));
    EXPECT_THAT(facing(), is_at(-2.0 / 3, 1.0 / 3, 2.0 / 3));

    puppet.set("look_ik.list[0].position=" + toml_of(eye + DVec3{-1, 0, 0}));
    puppet.set("look_ik.list[0].limit=1");
    puppet.set("look_ik.list[0].weight=0.5");
    EXPECT_THAT(facing(), is_at(std::sin(pi / 4 - 0.5), 0, std::cos(pi / 4 - 0.5)));
}

TEST(Attachments, RideOnTheirJointFromTheFirstTickOn) {
    Puppet puppet(R"(animator = { clip = 'Swing' }
        transform = { scale = [2, 2, 2] }
        velocity = { linear = [0, 0, 1] }
        [[entity]]
        name = 'sword'
        parent = 'puppet'
        attachment = { joint = 'Hand', position = [0.1, 0, 0], euler_degrees = [0, 90, 0] })");
    const World world = puppet.engine.world();
    EXPECT_THAT(world.world_transform(world.find("sword")).position, is_at(2, 4, 0));

    puppet.step(90);
    const Transform sword = world.world_transform(world.find("sword"));
    EXPECT_THAT(sword.position, is_at(2 * std::cos(2.7), 4 + 2 * std::sin(2.7), 0.9));
    EXPECT_THAT(sword.rotation * Vec3(0, 0, 1), is_at(std::cos(2.7), std::sin(2.7), 0));
    EXPECT_THAT(sword.scale, is_at(2, 2, 2));
}

#define OFFSET(Struct, field) , offsetof(Struct, field)
#define LAYOUT(Struct, ...)                                                                        \
    (std::vector<std::size_t>{sizeof(Struct) ORRERY_EACH(OFFSET, Struct, __VA_ARGS__)})
#define EXPECT_TWINS(Cpp, C, ...) EXPECT_EQ(LAYOUT(Cpp, __VA_ARGS__), LAYOUT(C, __VA_ARGS__))

TEST(AnimationTables, HaveOneLayoutInBothLanguages) {
    EXPECT_TWINS(Animator, orr_animator, clip, speed, fade, start, loop, restart);
    EXPECT_TWINS(PlaybackTrack, orr_playback_track, motion, clip, other_clip, phase, step, weight,
                 weight_before, share, share_before, speed, loop);
    EXPECT_TWINS(Playback, orr_playback, tracks, ended);
    EXPECT_TWINS(AnimationLayers, orr_animation_list, list);
    EXPECT_TWINS(AnimationParameter, orr_animation_parameter, name, value);
    EXPECT_TWINS(BlendPoint, orr_blend_point, clip, at);
    EXPECT_TWINS(AnimationBlend, orr_animation_blend, name, parameter, points);
    EXPECT_TWINS(AnimationLayer, orr_animation_layer, clip, mask, weight, speed, loop, additive,
                 playing, phase, step);
    EXPECT_TWINS(AnimationState, orr_animation_state, name, clip, speed, loop);
    EXPECT_TWINS(AnimationTransition, orr_animation_transition, from, to, parameter, trigger, above,
                 below, fade, at_end);
    EXPECT_TWINS(AnimationMachine, orr_animation_machine, state, entered, states, transitions);
    EXPECT_TWINS(ClipMarker, orr_clip_marker, clip, name, time);
    EXPECT_TWINS(ClipEvent, orr_clip_event, entity, clip, name);
    EXPECT_TWINS(RootMotion, orr_root_motion, joint, turn, move, velocity, turn_speed);
    EXPECT_TWINS(LimbTarget, orr_limb_target, joint, target, position, pole, weight, keep_rotation);
    EXPECT_TWINS(LookTarget, orr_look_target, joint, target, position, facing, weight, limit);
    EXPECT_TWINS(Attachment, orr_attachment, joint, position, rotation, scale);
}

} // namespace
} // namespace orrery::test
