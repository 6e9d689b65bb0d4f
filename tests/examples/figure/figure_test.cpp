// The built-in scene "figures" does what its comments say.
#include "support/test_engine.hpp"

#include <orrery/animation.hpp>

#include <gtest/gtest.h>

namespace orrery::test {
namespace {

class Figures : public testing::Test {
protected:
    DVec3 joint(std::string_view entity, std::string_view name) const {
        return Animation(*engine.find<orr_animation>())
            .node_transform(engine.world().find(entity), name)
            .position;
    }

    Engine engine{{.scene = read_scene(find_scene("figures")), .threads = 1}};
};

TEST_F(Figures, TheStrollerComesRoundToWhereItBegan) {
    // A circle of 1.2 m at 0.8 m/s takes 1,131 ticks.
    const DVec3 start = joint("stroller", "Root");
    step(engine, 565);
    EXPECT_NEAR(length(joint("stroller", "Root") - start), 2.4, 0.005);
    step(engine, 566);
    EXPECT_LT(length(joint("stroller", "Root") - start), 0.005);
}

TEST_F(Figures, TheCatchersHandStaysBehindTheBall) {
    const World world = engine.world();
    for (int tick = 0; tick < 400; ++tick) {
        engine.step();
        const Transform ball = world.world_transform(world.find("ball"));
        const DVec3 grip = ball.position + ball.rotation * DVec3{0, 0, -0.14};
        ASSERT_LT(length(joint("catcher", "LeftHand") - grip), 1e-3) << tick;
    }
}

TEST_F(Figures, TheRunnerCountsTwoStepsACycle) {
    set(engine, "runner/animator.clip=Run");
    step(engine, 720);
    EXPECT_EQ(number_at(engine, "runner/figure_pedometer.steps"), 20);
}

} // namespace
} // namespace orrery::test
