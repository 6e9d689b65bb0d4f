#include "arm.hpp"
#include "stage.hpp"

#include <orrery/animation.hpp>

#include <fstream>
#include <sstream>

namespace orrery::test {
namespace {

class Posed : public testing::Test {
protected:
    Stage& open(const std::string& scene, const Arm& arm = {}, const InlineModule* game = nullptr) {
        arm.write(files_);
        return stage_.emplace(scene, &files_, game);
    }

    void close() { stage_.reset(); }

private:
    TemporaryFolder files_;
    std::optional<Stage> stage_;
};

TEST_F(Posed, AModelWithNoAnimatorIsAtRestWithItsDefaultWeights) {
    const Stage& stage = open(camera + arm_entity("arm"), {R"("skin": 0, "weights": [0.5])"});
    EXPECT_THAT(stage.shoot().red_extent(), spans(-1, 1, 0, 4));
}

TEST_F(Posed, WithNoAnimationSubsystemAModelStaysAtRest) {
    Stage& stage = open("use.animation = 'none'" + camera + arm_entity("arm", "bend"));
    step(stage.engine, 12);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-0.5F, 0.5F, 0, 4));
}

/// Notes whose poses are asked for, and leaves them at rest.
struct PoseSpy {
    void pose(const orr_entity* entities, std::uint32_t count, float /*lag*/, orr_pose* poses) {
        std::transform(entities, entities + count, std::back_inserter(asked),
                       [](orr_entity entity) { return from_abi(entity); });
        std::fill_n(poses, count, orr_pose{});
    }

    std::vector<Entity> asked;
};

TEST_F(Posed, APoseIsAskedForOnceAndOnlyIfItMayBeSeen) {
    PoseSpy spy;
    auto table = table_for<orr_animation>(spy);
    table.pose_entities = method<&PoseSpy::pose>;
    InlineModule game("spy", [&](orrery::Setup& setup) { setup.provide(table); });
    game.descriptor().provides = {Interfaces<orr_animation>::ids.data(), 1};
    const Stage& stage = open("use.animation = 'none'" + camera + arm_entity("seen", "bend") +
                                  arm_entity("far", "bend", "[900, 0, 0]") + arm_entity("still"),
                              {}, &game);

    EXPECT_THAT(stage.shoot().red_extent(), spans(-0.5F, 0.5F, 0, 4));
    EXPECT_THAT(spy.asked, testing::ElementsAre(stage.engine.world().find("seen")));
    close();
}

TEST_F(Posed, ASkinFollowsItsJointsBetweenTicksToo) {
    Stage& stage = open(camera + arm_entity("arm", "bend"));
    set(stage.engine, "arm/animator.speed=12");
    stage.engine.step();
    const std::uint64_t hash = stage.engine.hash();

    // At 45 degrees, the forearm's corners reach (2 + 0.5) / sqrt(2) from the elbow.
    EXPECT_THAT(stage.shoot(0).red_extent(), spans(-0.5F, 2, 0, 2.5F));
    EXPECT_THAT(stage.shoot(0.5F).red_extent(), spans(-0.5F, 1.7F, 0, 3.7F));
    EXPECT_THAT(stage.shoot(1).red_extent(), spans(-0.5F, 0.5F, 0, 4));
    EXPECT_EQ(stage.engine.hash(), hash);
}

TEST_F(Posed, AMorphTargetFollowsItsWeight) {
    Stage& stage = open(camera + arm_entity("arm", "swell"));
    step(stage.engine, 6);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-1, 1, 0, 4));
    step(stage.engine, 6);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-1.5F, 1.5F, 0, 4));
}

TEST_F(Posed, AModelIsCulledWhereItsPosePutsIt) {
    for (const auto& [clip, node] :
         {std::pair("fly", R"("skin": 0)"), {"slide", R"("name": "")"}}) {
        Stage& stage = open(camera + arm_entity("arm", clip, "[22, 0, 0]"), {node});
        EXPECT_THAT(stage.shoot().red_extent(), testing::IsEmpty());
        EXPECT_FALSE(stage.renderer.pick(56, 30, {side, side}));

        step(stage.engine, 12);
        EXPECT_THAT(stage.shoot().red_extent(), spans(1.5F, 2.5F, 0, 4)) << clip;
    }
}

TEST_F(Posed, InstancesKeepTheirOwnPosesInOneDrawCall) {
    const Stage& one = open(camera + arm_entity("only", "bend"));
    EXPECT_FALSE(one.shoot().pixels.empty());
    const std::uint64_t calls = one.renderer.draw_counts().draw_calls;

    Stage& stage = open(camera + arm_entity("bent", "bend", "[-4, -2, 0]") + arm_entity("still") +
                        arm_entity("wide", "swell", "[3, -4, 0]"));
    step(stage.engine, 12);
    const Shot shot = stage.shoot();
    const auto is_red = [&](float x, float y) { return shot.at(x, y)[0] > 2 * shot.at(x, y)[2]; };

    EXPECT_TRUE(is_red(-2.3F, 0) && !is_red(-4, 1.5F));
    EXPECT_TRUE(is_red(0, 3.5F) && !is_red(1, 2));
    EXPECT_TRUE(is_red(4.2F, -1));
    EXPECT_EQ(stage.renderer.draw_counts().draw_calls, calls);
}

TEST_F(Posed, AShadowHasThePoseOfACasterThatIsOutOfView) {
    // The sun shines down at 45 degrees, so what hangs 6 m before the wall shades it 6 m lower.
    Stage& stage = open(camera + arm_entity("arm", "bend", "[0, 3, 6]") + R"(
        [[entity]]
        transform = { position = [0, 0, -0.5], scale = [12, 12, 1] }
        model = { color = [0.5, 0.5, 0.5] }
        [[entity]]
        transform = { euler_degrees = [-45, 0, 0] }
        light = {})");
    const Shot straight = stage.shoot();
    step(stage.engine, 12);
    const Shot bent = stage.shoot();

    EXPECT_THAT(bent.red_extent(), testing::IsEmpty());
    EXPECT_NEAR(straight.linear_red(1.4F, -1) - bent.linear_red(1.4F, -1), 0.35, 0.06);
    EXPECT_NEAR(bent.linear_red(0, 0.4F) - straight.linear_red(0, 0.4F), 0.35, 0.06);
}

TEST_F(Posed, WeightsThatSumToLessThanOneMakeNoSpikesFarFromTheOrigin) {
    Stage& stage = open(camera + arm_entity("arm", "bend", "[3000, 0, 0]"), {.weight_sum = 0.98F});
    set(stage.engine, "camera/transform.position.x=3000");
    step(stage.engine, 12);

    EXPECT_THAT(stage.shoot().red_extent(), spans(-0.5F, 2, 0, 2.5F));
    const auto tip = stage.renderer.pick(3192, 1200, {4560, 4000});
    EXPECT_FALSE(tip) << "it ends at x = 2";
    EXPECT_TRUE(stage.renderer.pick(2280 + 797, 1200, {4560, 4000})) << "and not at 1.96";
}

TEST_F(Posed, ANodeScaledByMinusOneKeepsItsFacesOutward) {
    Stage& stage = open(camera + arm_entity("arm"), {R"("scale": [-1, 1, 1])"});
    EXPECT_THAT(stage.shoot().red_extent(), spans(-0.5F, 0.5F, 0, 4));

    set(stage.engine, "arm/transform.rotation=[0, 1, 0, 0]");
    EXPECT_THAT(stage.shoot().red_extent(), testing::IsEmpty());
}

TEST_F(Posed, AMirroredEntityBendsItsSkinTheOtherWay) {
    Stage& stage = open(camera + arm_entity("arm", "bend"));
    set(stage.engine, "arm/transform.scale=[-1, 1, 1]");
    step(stage.engine, 12);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-2, 0.5F, 0, 2.5F));
}

TEST_F(Posed, APickMeetsTheLimbWhereItIsDrawn) {
    Stage& stage = open(camera + arm_entity("arm", "bend"));
    step(stage.engine, 12);

    EXPECT_FALSE(stage.renderer.pick(40, 12, {side, side}));
    const PickHit hit = stage.renderer.pick(52, 24, {side, side}).value_or(PickHit{});
    EXPECT_EQ(hit.entity, stage.engine.world().find("arm"));
    EXPECT_LT(length(hit.point - DVec3{1.5625, 1.9375, 0}), 1e-3);
}

std::vector<double> numbers_in(std::string text) {
    std::ranges::replace(text, ',', ' ');
    std::istringstream stream(text);
    return {std::istream_iterator<double>(stream), {}};
}

/// The first row of poses.tsv for a sample and a clip.
std::vector<std::string> known_pose(const std::filesystem::path& table, const std::string& start) {
    std::ifstream file(table);
    std::string line;
    while (std::getline(file, line) && !line.starts_with(start)) {
    }
    std::vector<std::string> cells;
    std::istringstream stream(line);
    for (std::string cell; std::getline(stream, cell, '\t');) {
        cells.push_back(cell);
    }
    return cells;
}

TEST(PosedSample, TheRunningFoxFillsTheBoxThatAnotherProgramGivesIt) {
    const auto samples = samples_folder();
    if (!samples) {
        GTEST_SKIP() << "set ORRERY_SAMPLES";
    }
    const auto cells = known_pose(*samples / "gltf/poses.tsv", "Fox/Fox.glb\t2\tRun");
    ASSERT_EQ(cells.size(), 15);
    const TemporaryFolder files;
    std::filesystem::copy_file(*samples / "gltf/Fox/Fox.glb", files / "Fox.glb");

    // From a kilometre away, the view is as good as parallel. The fox's +Z points to the right.
    Stage stage(R"(
        [[entity]]
        transform = { position = [0, 0, 1000] }
        camera = { field_of_view = 0.01, near_distance = 900, far_distance = 1100 }
        [[entity]]
        transform = { euler_degrees = [0, 90, 0], scale = [0.05, 0.05, 0.05] }
        model = { file = "Fox.glb", color = [1, 0, 0] }
        animator = { clip = "Run", speed = )" +
                    std::to_string(std::stod(cells[3]) * 120) + "}",
                &files);
    stage.engine.step();

    const std::vector<double> low = numbers_in(cells[13]);
    const std::vector<double> high = numbers_in(cells[14]);
    EXPECT_THAT(
        stage.shoot().red_extent(),
        testing::Pointwise(testing::DoubleNear(0.25),
                           std::array{low[2] / 20, high[2] / 20, low[1] / 20, high[1] / 20}));
}

} // namespace
} // namespace orrery::test
