// Long lists, lost models and extreme numbers in animation.
#include "../animation/puppet.hpp"
#include "extremes.hpp"

namespace orrery::test {
namespace {

const std::string held_sword = R"(
[[entity]]
name = "sword"
parent = "puppet"
attachment.joint = "Hand"
)";

TEST(AnimationLimits, ExtremeNumbersLeaveTheWorldFinite) {
    Puppet puppet(R"(
transform = {}
animator.clip = "Move"
animation_parameters = [{ name = "pace", value = 0.5 }]
animation_blends = [{ name = "Move", parameter = "pace", points = [{ clip = "Slide" }, { clip = "Arc", at = 1 }] }]
animation_layers = [{ clip = "Swing", additive = true }]
clip_markers = [{ clip = "Slide", name = "step" }]
root_motion = { joint = "Root", turn = true }
limb_ik = [{ joint = "Hand", position = [0.5, 2, 0.3], pole = [0, -1, 0] }]
look_ik = [{ joint = "Head", position = [1, 2, 3] }]
)" + held_sword);

    EXPECT_GT(
        step_at_extremes(puppet.engine, {"puppet/transform", "puppet/animator", "puppet/playback",
                                         "puppet/animation_parameters", "puppet/animation_blends",
                                         "puppet/animation_layers", "puppet/clip_markers",
                                         "puppet/limb_ik", "puppet/look_ik", "sword/attachment"}),
        100);
}

TEST(AnimationLimits, RootMotionAtAHugeScaleIsTheFastestThatAFloatHolds) {
    Puppet puppet("transform.scale = [3e38, 1, 1]\nanimator = { clip = 'Slide', speed = 2 "
                  "}\nroot_motion.joint = 'Root'");
    puppet.step();
    EXPECT_EQ(puppet.number("root_motion.velocity.x"), std::numeric_limits<float>::max());
    EXPECT_NEAR(puppet.number("transform.position.x"), 6e36, 1e31);
}

TEST(AnimationLimits, AnAttachmentWaitsWhileItsParentHasNoFile) {
    Puppet puppet("animator.clip = 'Slide'" + held_sword);
    const auto sword_x = [&] { return number_at(puppet.engine, "sword/transform.position.x"); };
    puppet.step(10);

    puppet.set("model.file=''");
    puppet.step(10);
    EXPECT_NEAR(sword_x(), 1.0, 1e-5);

    puppet.set("model.file='recipe:puppet'");
    puppet.step(10);
    EXPECT_NEAR(sword_x(), 1.1, 1e-5);
}

TEST(AnimationLimits, AListHasAtMost1024Entries) {
    const auto play_layers = [](int count) {
        std::string text = "animator = {}\n";
        for (int i = 0; i < count; ++i) {
            text += "[[entity.animation_layers]]\nclip = 'Swing'\n";
        }
        return error_of([&] { Puppet(text).step(); });
    };
    EXPECT_EQ(play_layers(1024), "");
    EXPECT_THAT(play_layers(1025),
                testing::ContainsRegex("\"puppet\".* 1025 entries.* at most 1024"));
}

TEST(AnimationLimits, FadesThatNeverEndKeepAtMost1024Tracks) {
    Puppet puppet("animator = { clip = 'Slide', fade = 20 }");
    for (int tick = 0; tick < 1100; ++tick) {
        puppet.set("animator.restart=true");
        puppet.step();
    }
    EXPECT_EQ(Read<Playback>(puppet.engine.world()).find(puppet.entity)->tracks.count, 1024);
}

TEST(AnimationLimits, PosesHaveABudget) {
    const Puppet puppet("animator = {}");
    const std::vector<Entity> crowd(1'700'000, puppet.entity);
    std::vector<ModelPose> poses(crowd.size());
    EXPECT_THAT(error_of([&] { puppet.animation().pose(crowd, poses, 0); }),
                testing::HasSubstr("more than 512 MiB"));
}

} // namespace
} // namespace orrery::test
