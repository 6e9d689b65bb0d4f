#include "rig.hpp"

#include <gmock/gmock.h>

#include <string>

namespace orrery::physics {
namespace {

using testing::HasSubstr;

/// Two beads that hang asleep, one below the other, from a static hook.
class Hanging : public testing::Test {
protected:
    void SetUp() override {
        rig_.run(90);
        ASSERT_TRUE(rig_.asleep(upper_) && rig_.asleep(lower_));
    }

    [[nodiscard]] bool both_awake() const { return !rig_.asleep(upper_) && !rig_.asleep(lower_); }

    Rig rig_;
    Entity hook_ = rig_.add(slab({}, {0.1F, 0.1F, 0.1F}));
    Entity upper_ = rig_.add(bead({0, -1, 0}, 1));
    Entity lower_ = rig_.add(bead({0, -2, 0}, 1));
    Entity top_ = rig_.join({.kind = JointKind::distance, .body = upper_, .base = hook_});
    Entity middle_ = rig_.join({.kind = JointKind::distance, .body = lower_, .base = upper_});
};

TEST_F(Hanging, OpensNoPageWhileAsleep) {
    const std::uint64_t cursor = rig_.world().change_cursor();
    rig_.run(10);
    int runs = 0;
    const auto count = [&](orr_run) { ++runs; };
    rig_.table<JointRecord>().changed_since(cursor, count);
    rig_.table<JointState>().changed_since(cursor, count);
    rig_.table<Transform>().changed_since(cursor, count);
    EXPECT_EQ(runs, 0);

    rig_.set(lower_, Velocity{right});
    rig_.step();
    rig_.table<JointRecord>().changed_since(cursor, count);
    EXPECT_GT(runs, 0);
    EXPECT_TRUE(both_awake());
}

TEST_F(Hanging, FollowsAnEditedLimit) {
    rig_.change(top_, [](Joint& joint) { joint.limits.upper = 1.5F; });
    rig_.run(120);
    EXPECT_NEAR(rig_.position(lower_).y, -2.5, 1e-3);
}

TEST_F(Hanging, WakesForANewJoint) {
    rig_.join({.body = lower_});
    rig_.step();
    EXPECT_TRUE(both_awake());
}

TEST_F(Hanging, FallsWhenTheJointIsRemoved) {
    rig_.detach<Joint>(top_);
    rig_.run(120);
    EXPECT_NEAR(rig_.velocity(lower_).y, -g, 0.01);
    EXPECT_EQ(rig_.table<JointState>().find(top_), nullptr);
    EXPECT_EQ(rig_.table<JointRecord>().size(), 1U);
}

TEST_F(Hanging, FollowsAStaticEndThatIsMoved) {
    rig_.set(hook_, Transform{{0, -0.5, 0}});
    rig_.run(120);
    EXPECT_NEAR(rig_.position(lower_).y, -2.5, 1e-3);
}

TEST_F(Hanging, FollowsAKinematicEndHoweverSlow) {
    rig_.set(hook_, Body{.kind = BodyKind::kinematic});
    rig_.set(hook_, Velocity{{0, 0.01F, 0}});
    rig_.run(600);
    EXPECT_NEAR(rig_.position(lower_).y, -1.95, 1e-3);
}

TEST_F(Hanging, GoesSlackWhenABodyIsDespawned) {
    rig_.despawn(upper_);
    rig_.run(60);
    rig_.add(bead({5, 0, 0}, 1));
    rig_.change(middle_, [](Joint& joint) { joint.anchor.x = 1; });
    rig_.run(60);
    EXPECT_NEAR(rig_.velocity(lower_).y, -g, 0.01);
    EXPECT_TRUE(rig_.state(top_).slack && rig_.state(middle_).slack);
    EXPECT_EQ(rig_.state(top_).force, Vec3{});
}

TEST_F(Hanging, IsSlackWhileAnEndIsOutsideTheBounds) {
    rig_.set(hook_, Transform{{2e6, 0, 0}});
    rig_.run(12);
    EXPECT_NEAR(rig_.velocity(lower_).y, -g / 10, 0.01);
    EXPECT_TRUE(rig_.state(top_).slack);

    rig_.set(hook_, Transform{});
    rig_.run(120);
    EXPECT_NEAR(rig_.position(lower_).y, -2, 1e-3);
    EXPECT_FALSE(rig_.state(top_).slack);
}

TEST(Lines, MarkTheAnchorAndTheLimitsOfASlider) {
    Rig rig(weightless());
    rig.join({.kind = JointKind::slider,
              .body = rig.add(cube({5, 0, 0})),
              .anchor = {0, 0, 1},
              .limits = {-1, 2}});
    rig.step();
    const std::vector lines = rig.physics().lines(ORR_LINES_JOINTS);
    for (const DVec3 point : {DVec3{5, 0, 1}, DVec3{5, -1, 1}, DVec3{5, 2, 1}}) {
        EXPECT_TRUE(std::ranges::any_of(
            lines, [&](const Line& line) { return length(line.to - point) < 1e-5; }));
    }
}

TEST(Frames, AreTakenAgainForANewAnchorButNotForANewMotor) {
    Rig rig(weightless());
    const Entity hinge =
        rig.join({.kind = JointKind::hinge, .body = rig.add(cube({})), .motor = {1, 1e6F}});
    rig.run(120);
    rig.change(hinge, [](Joint& joint) { joint.motor.speed = 0; });
    rig.run(120);
    EXPECT_NEAR(rig.state(hinge).position, 1, 0.01);
    rig.change(hinge, [](Joint& joint) { joint.anchor.x = 1; });
    rig.step();
    EXPECT_NEAR(rig.state(hinge).position, 0, 1e-4);
}

TEST(Collisions, BetweenJoinedBodiesAndTheirPartsHappenOnlyOnRequest) {
    Rig rig;
    const Entity floor = rig.add(ground());
    const Entity crate = rig.add(cube({0, 0.5, 0}));
    const Entity part = rig.add(part_of(crate, ball({0, 1, 0})));
    const Entity slider = rig.join({.kind = JointKind::slider,
                                    .collide = true,
                                    .body = part,
                                    .base = floor,
                                    .limits = {.lower = -1.5F}});
    rig.run(120);
    EXPECT_NEAR(rig.position(crate).y, 0.5, 0.01);
    rig.change(slider, [](Joint& joint) { joint.collide = false; });
    rig.run(120);
    EXPECT_NEAR(rig.position(crate).y, -1, 0.01);
}

std::string load_error(const std::string& fields) {
    const std::string scene = R"(entity = [
        { name = "wall", collider = {} },
        { name = "ghost" },
        { name = "door", body = {}, collider = {} },
        { name = "knob", parent = "door", collider = {} },
        { name = "pin", joint = { )" +
                              fields + " } }]";
    return test::error_of([&] { const Engine engine(test::options_for(scene)); });
}

TEST(BadJoint, IsRefusedByNameAsTheSceneLoads) {
    EXPECT_EQ(load_error(R"(body = "knob", base = "wall", limits = { lower = 1 })"), "");
    for (const auto& [fields, cause] : std::vector<std::pair<std::string, std::string>>{
             {R"(body = "nobody")", "nobody"},
             {R"(body = "door", base = "ghost")", R"("ghost", which has no body and no collider)"},
             {R"(body = "door", base = "knob")", R"(both on the body "door")"},
             {R"(body = "wall")", "neither"},
             {R"(kind = "fixed")", "neither"},
             {R"(body = "door", axis = [0, 0, 0])", "axis is zero"},
             {R"(body = "door", anchor = [1e200, 0, 0])", "anchor"},
             {R"(body = "door", kind = "distance", limits.upper = -1)", "negative"},
             {R"(body = "door", limits = { lower = 1, upper = 0 })", "lower is above"}}) {
        EXPECT_THAT(load_error(fields), AllOf(HasSubstr("\"pin\""), HasSubstr(cause)));
    }
}

TEST(BadJoint, ToADeadEntityFailsTheTick) {
    Rig rig;
    const Entity gone = rig.add(ball({}));
    const Entity joint = rig.join({.body = gone});
    rig.despawn(gone);
    EXPECT_THAT(test::error_of([&] { rig.step(); }),
                AllOf(HasSubstr(to_string(joint)), HasSubstr("does not exist")));
}

} // namespace
} // namespace orrery::physics
