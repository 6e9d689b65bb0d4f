#include "lab.hpp"
#include "tables.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace orrery::physics {
namespace {

/// A stack of three cubes and a lone one, all asleep.
class Sleep : public testing::Test {
public:
    void SetUp() override {
        lab.run(120);
        ASSERT_EQ(awake_count(), 0);
    }

    [[nodiscard]] bool asleep(Entity body) const {
        return lab.table<ObjectRecord>().at(body.slot)->asleep;
    }

    [[nodiscard]] std::ptrdiff_t awake_count() const {
        return std::ranges::count_if(std::vector{bottom, middle, top, lone},
                                     [this](Entity body) { return !asleep(body); });
    }

    Lab lab;
    Entity floor = lab.add(ground());
    Entity bottom = lab.add(cube({0, 0.5, 0}));
    Entity middle = lab.add(cube({0, 1.5, 0}));
    Entity top = lab.add(cube({0, 2.5, 0}));
    Entity lone = lab.add(cube({10, 0.5, 0}));
};

TEST_F(Sleep, SleepingBodiesDirtyNoPage) {
    const auto pages_copied_by_a_step = [&] {
        const Engine::Snapshot sharer = lab.snapshot();
        const std::uint64_t before = lab.control().statistics().pages_copied;
        lab.step();
        return lab.control().statistics().pages_copied - before;
    };
    EXPECT_EQ(pages_copied_by_a_step(), 1U) << "only the clock's page may change";

    lab.set(lone, Velocity{{1, 0, 0}});
    EXPECT_GT(pages_copied_by_a_step(), 1U);
}

TEST_F(Sleep, ContactsKeepTheForcesThatCarryTheWeight) {
    std::vector<float> tonnes;
    lab.table<ContactRecord>().each([&](std::uint32_t, const ContactRecord& contact) {
        const auto& [a, b, c, d] = contact.forces;
        tonnes.push_back((a + b + c + d) / (1000 * g));
    });
    std::ranges::sort(tonnes);
    ASSERT_EQ(tonnes.size(), 4U);
    EXPECT_NEAR(tonnes[0], 1, 0.01);
    EXPECT_NEAR(tonnes[1], 1, 0.01);
    EXPECT_NEAR(tonnes[2], 2, 0.01);
    EXPECT_NEAR(tonnes[3], 3, 0.01);
}

TEST_F(Sleep, AHitWakesTheWholeIslandInOneTickAndNoOther) {
    lab.add(ball({-2, 2.5, 0}, {10, 0, 0}));
    for (int tick = 0; tick < 60 && asleep(top); ++tick) {
        lab.step();
    }
    EXPECT_EQ(awake_count(), 3);
    EXPECT_TRUE(asleep(lone));
    lab.run(5);
    EXPECT_GT(lab.velocity(top).x, 1);
}

TEST_F(Sleep, BoxesFallWhenTheirSupportIsDespawned) {
    lab.despawn(bottom);
    lab.run(240);
    EXPECT_NEAR(lab.position(top).y, 1.5, 0.005);
    EXPECT_EQ(lab.table<ObjectRecord>().at(bottom.slot), nullptr);
}

TEST_F(Sleep, BoxesFallWhenTheSlotOfTheirSupportIsReusedAtOnce) {
    lab.despawn(bottom);
    ASSERT_EQ(lab.add(cube({-10, 0.5, 0})).slot, bottom.slot);
    lab.run(240);
    EXPECT_NEAR(lab.position(top).y, 1.5, 0.005);
}

TEST_F(Sleep, BoxesFallWhenTheFloorLosesItsCollider) {
    lab.detach<Collider>(floor);
    lab.run(120);
    EXPECT_NEAR(lab.velocity(top).y, -g, 0.01);
    EXPECT_NEAR(lab.velocity(lone).y, -g, 0.01);
}

TEST_F(Sleep, MovingTheFloorWakesWhatLayOnIt) {
    lab.set(floor, Transform{{0, -1.25, 0}});
    lab.run(120);
    EXPECT_NEAR(lab.position(lone).y, 0.25, 0.001);
}

TEST_F(Sleep, AnEditedTransformWakesTheBodyAndThoseItLeft) {
    lab.set(middle, Transform{{-10, 2, 0}});
    lab.run(240);
    EXPECT_NEAR(lab.position(middle).y, 0.5, 0.005);
    EXPECT_NEAR(lab.position(top).y, 1.5, 0.005);
}

TEST_F(Sleep, AnEditedVelocityWakesTheBody) {
    lab.set(lone, Velocity{{0, 5, 0}});
    lab.run(30);
    EXPECT_NEAR(lab.position(lone).y, 0.5 + 5 / 4.0 - g / 32, 0.01);
}

TEST_F(Sleep, AnEditedColliderWakesTheBody) {
    lab.set(lone, Collider{.radius = 0.25F});
    lab.run(120);
    EXPECT_NEAR(lab.position(lone).y, 0.25, 0.001);
}

TEST_F(Sleep, EditedGravityWakesEveryBody) {
    lab.configure({.gravity = {0, g, 0}});
    lab.run(120);
    EXPECT_NEAR(lab.velocity(top).y, g, 0.2);
    EXPECT_NEAR(lab.velocity(lone).y, g, 0.2);
}

TEST_F(Sleep, WritingTheSameValuesWakesNothing) {
    lab.set(top, lab.read<Transform>(top));
    lab.set(floor, lab.read<Collider>(floor));
    lab.configure({});
    lab.step();
    EXPECT_EQ(awake_count(), 0);
}

TEST_F(Sleep, NothingSleepsWhileTheSettingIsOff) {
    lab.configure({.sleep = false});
    lab.run(240);
    EXPECT_EQ(awake_count(), 4);
}

TEST_F(Sleep, ASlowKinematicBodyPushesASleeperAlong) {
    Thing pusher = cube({8.9, 0.5, 0}, {0.04F, 0, 0});
    pusher.body->kind = BodyKind::kinematic;
    lab.add(pusher);
    lab.run(600);
    EXPECT_NEAR(lab.position(lone).x, 10.1, 0.002);
}

TEST(Drift, ASlowBodyThatTouchesNothingNeverSleeps) {
    Lab lab({.settings = {.gravity = {}}});
    const Entity mote = lab.add(ball({}, {0.01F, 0, 0}));
    lab.run(240);
    EXPECT_NEAR(lab.position(mote).x, 0.02, 1e-6);
}

} // namespace
} // namespace orrery::physics
