// The built-in scenes on Bullet, and what an inexact module must still get right. The conformance
// suite has the formulas.
#include "engine/module_search.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/test_engine.hpp"
#include "timeline/history.hpp"
#include "timeline/save.hpp"
#include "timeline/why.hpp"

#include <orrery/components/joint.hpp>
#include <orrery/contact_forces.hpp>
#include <orrery/physics.hpp>

#include <gmock/gmock.h>

#include <thread>

namespace orrery::test {
namespace {

using testing::HasSubstr;

EngineOptions on_bullet(std::string_view scene) {
    EngineOptions options = options_for(scene);
    options.scene.uses["physics"] = {"physics_bullet", "the test"};
    return options;
}

EngineOptions example(const std::string& name) {
    return on_bullet(read_file(find_scene(name)));
}

/// A benchmark's scene with four layers of five bodies by five, or a pyramid of four.
EngineOptions small_benchmark(const std::string& name) {
    return on_bullet(read_file(find_scene(name)) + "columns = 5\nrows = 5\nlayers = 4\n");
}

/// What holds over all dynamic bodies.
struct Census {
    std::uint32_t count = 0;
    double lowest = 1e9;
    double highest = -1e9;
    double widest = 0; ///< From the Y axis, along X or Z.
    double deepest_z = 0;
    float fastest = 0;
};

Census census(const Engine& engine) {
    const Read<Transform> transforms(engine.world());
    const Read<Velocity> velocities(engine.world());
    Census all;
    Read<Body>(engine.world()).each([&](std::uint32_t slot, const Body& body) {
        if (body.kind == BodyKind::dynamic) {
            const DVec3 at = transforms.at(slot)->position;
            all = {all.count + 1,
                   std::min(all.lowest, at.y),
                   std::max(all.highest, at.y),
                   std::max({all.widest, std::abs(at.x), std::abs(at.z)}),
                   std::max(all.deepest_z, std::abs(at.z)),
                   std::max(all.fastest, length(velocities.at(slot)->linear))};
        }
    });
    return all;
}

std::uint32_t count_events(Engine& engine, std::uint32_t ticks, ContactKind kind) {
    const Read<ContactEvent> events(engine.world());
    std::uint32_t count = 0;
    for (std::uint32_t tick = 0; tick < ticks; ++tick) {
        engine.step();
        events.each([&](std::uint32_t, const ContactEvent& e) { count += e.kind == kind ? 1 : 0; });
    }
    return count;
}

/// How far the anchors of the widest-open joint are apart, given the poses that joined them.
class JointGauge {
public:
    explicit JointGauge(World world) : world_(world) {
        Read<Joint>(world).each([&](std::uint32_t, const Joint& joint) {
            const Transform base = world.world_transform(joint.base);
            const DVec3 anchor = place(joint.body, joint.anchor);
            joints_.emplace_back(joint, inverse(base.rotation) * (anchor - base.position));
        });
    }

    [[nodiscard]] double widest_gap() const {
        double widest = 0;
        for (const auto& [joint, on_base] : joints_) {
            const DVec3 gap = place(joint.body, joint.anchor) - place(joint.base, on_base);
            widest = std::max(widest, length(gap));
        }
        return widest;
    }

private:
    [[nodiscard]] DVec3 place(Entity entity, DVec3 offset) const {
        return compose(world_.world_transform(entity), {offset}).position;
    }

    World world_;
    std::vector<std::pair<Joint, DVec3>> joints_;
};

TEST(BulletScenes, BallsComeToRestInTheirBox) {
    Engine engine(example("balls"));
    step(engine, 2400);
    const Census balls = census(engine);
    EXPECT_EQ(balls.count, 40);
    EXPECT_GT(balls.lowest, 0.195);
    EXPECT_LT(balls.highest, 0.51);
    EXPECT_LT(balls.widest, 4.81);
    EXPECT_EQ(balls.fastest, 0);
}

TEST(BulletScenes, ThePyramidStands) {
    Engine engine(small_benchmark("pyramid"));
    step(engine, 300);
    EXPECT_NEAR(census(engine).highest, 3.5, 0.005);
    EXPECT_NEAR(census(engine).widest, 1.5 * 1.05, 0.005);
}

TEST(BulletScenes, ThePileAndTheRainStayInTheirRooms) {
    Engine pile(small_benchmark("pile"));
    step(pile, 240);
    EXPECT_GT(census(pile).lowest, 0.49);
    EXPECT_LT(census(pile).highest, 4.5);
    EXPECT_LT(census(pile).widest, 3.135);

    Engine rain(small_benchmark("rain"));
    EXPECT_GT(count_events(rain, 240, ContactKind::hit), 100);
    EXPECT_GT(census(rain).lowest, 0.24);
    EXPECT_LT(census(rain).widest, 9.76);
}

TEST(BulletScenes, TheBowlHoldsItsCrate) {
    Engine engine(example("shapes"));
    step(engine, 900);
    const Hit below =
        Physics(*engine.find<orr_physics>())
            .cast(Ray{engine.world().world_transform(engine.world().find("crate")).position,
                      -up,
                      1,
                      {.ignore = engine.world().find("crate")}});
    EXPECT_EQ(engine.world().label(below.collider), "bowl");
}

TEST(BulletScenes, TheRaftFloatsTheStoneDrainsAndThePlatformBears) {
    Engine engine(example("hooks"));
    step(engine, 90);
    EXPECT_NEAR(number_at(engine, "raft/transform.position.y"), 1.2 + 0.15 - 0.4 * 0.3, 0.01);
    step(engine, 630);
    EXPECT_FALSE(engine.world().find("stone"));
    EXPECT_GT(number_at(engine, "buoy/transform.position.y"), 1);
    EXPECT_GT(number_at(engine, "parcel/transform.position.y"), 2.65);
}

TEST(BulletScenes, TheFlatStackIsKnockedOverWithinItsPlane) {
    Engine engine(example("stack2d"));
    const double top = number_at(engine, "crown/transform.position.y");
    step(engine, 60);
    EXPECT_NEAR(number_at(engine, "crown/transform.position.y"), top, 0.02);
    step(engine, 840);
    EXPECT_LT(census(engine).highest, top - 1);
    EXPECT_LT(census(engine).deepest_z, 1e-6);
}

TEST(BulletScenes, TheChainHoldsItsBallAsThatStrikesTheCrates) {
    Engine engine(example("chain"));
    const JointGauge gauge(engine.world());
    for (int tick = 0; tick < 319; ++tick) {
        engine.step();
        ASSERT_LT(gauge.widest_gap(), 0.02) << tick;
    }
    EXPECT_GT(number_at(engine, "crate_2/transform.position.x"), 2.5);
}

TEST(BulletScenes, RagdollsTumbleAndStayWhole) {
    Engine engine(example("ragdoll"));
    step(engine, 421);
    const JointGauge gauge(engine.world());
    step(engine, 600);
    EXPECT_LT(gauge.widest_gap(), 0.02);
    EXPECT_EQ(census(engine).count, 33);
    EXPECT_GT(census(engine).lowest, 0.04);
    EXPECT_LT(census(engine).lowest, 2);
}

TEST(BulletScenes, TheDoorWaitsForTheCharacter) {
    Engine engine(example("door"));
    step(engine, 540);
    EXPECT_GT(number_at(engine, "crate/transform.position.x"), 3);
    EXPECT_NEAR(number_at(engine, "hero/transform.position.x"), 3, 0.2);
    EXPECT_NEAR(number_at(engine, "hero/transform.position.z"), -2, 0.2);
    EXPECT_NEAR(number_at(engine, "hinge/joint_state.position"), 1.6, 0.02);
    step(engine, 230);
    EXPECT_GT(number_at(engine, "hinge/joint_state.position"), 0.3);
    step(engine, 190);
    EXPECT_NEAR(number_at(engine, "hinge/joint_state.position"), 0, 0.01);
}

TEST(BulletScenes, ThoseThatOnlyLeanOnPhysicsEndAsWithOurOwn) {
    for (const auto& [scene, entity] : {std::pair("meadow", "fox"), std::pair("sounds", "siren"),
                                        std::pair("gallery", "outer_planet")}) {
        Engine bullet(example(scene));
        Engine ours(options_for(read_file(find_scene(scene))));
        step(bullet, 600);
        step(ours, 600);
        const auto place = [name = entity](const Engine& engine) {
            return engine.world().world_transform(engine.world().find(name)).position;
        };
        EXPECT_LT(length(place(bullet) - place(ours)), 0.05) << scene;
    }
}

/// A crate lies on the floor, and a hinge has turned a wheel by a radian each second.
const std::string yard = R"(
    [[entity]]
    collider = { shape = "box", half_extents = [5, 0.5, 5] }
    [[entity]]
    name = "crate"
    transform.position = [0, 1, 0]
    body = {}
    collider.shape = "box"
    [[entity]]
    name = "wheel"
    transform.position = [0, 5, 0]
    body = {}
    joint = { kind = "hinge", body = "wheel", motor = { speed = 1, max_force = 100 } })";

TEST(BulletState, ASaveGoesOnWithItsJointsAndRepeatsNoEvent) {
    Engine first(on_bullet(yard));
    EXPECT_EQ(count_events(first, 480, ContactKind::begin), 1);
    const auto save = std::make_shared<const Save>(make_save(first));

    Engine second(options_for_save(save, "yard.orsave"));
    set(first, "crate/transform.position.y=100");
    step(first, 100);
    load_save(first, *save);
    for (Engine* engine : {&first, &second}) {
        EXPECT_EQ(count_events(*engine, 120, ContactKind::begin), 0);
        EXPECT_NEAR(number_at(*engine, "wheel/joint_state.position"), 5, 0.01);
        EXPECT_NEAR(number_at(*engine, "crate/transform.position.y"), 1, 0.001);
    }
}

TEST(BulletState, ASleepingCrateStillPressesWithItsWeight) {
    Engine engine(on_bullet(yard));
    step(engine, 120);
    const orr_contact_forces& forces = *engine.find<orr_contact_forces>();
    EXPECT_NEAR(contact_force(forces, engine.world().find("crate")), 9810, 10);
    EXPECT_EQ(contact_force(forces, engine.world().find("wheel")), 0);
}

TEST(BulletState, IsMadeAnewFromTheTablesWithNoEvent) {
    Engine engine(on_bullet(yard));
    step(engine, 480);
    engine.drop_derived();
    EXPECT_EQ(count_events(engine, 120, ContactKind::end), 0);
    EXPECT_NEAR(number_at(engine, "wheel/joint_state.position"), 5, 0.01);
    EXPECT_NEAR(number_at(engine, "crate/transform.position.y"), 1, 0.001);
}

TEST(BulletState, ARefusedEditAndAQueryChangeNothing) {
    Engine bothered(example("balls"));
    Engine alone(example("balls"));
    for (int round = 0; round < 10; ++round) {
        step(bothered, 30);
        EXPECT_NE(error_of([&] { set(bothered, "floor/collider.friction=-1"); }), "");
        EXPECT_TRUE(Physics(*bothered.find<orr_physics>()).cast(Ray{{0, 9, 0}, -up}));
    }
    step(alone, 300);
    EXPECT_EQ(bothered.hash(), alone.hash());
}

TEST(BulletState, EnginesOnSeveralThreadsDoNotDisturbEachOther) {
    const auto run = [](std::uint64_t& hash) {
        Engine engine(example("chain"));
        step(engine, 300);
        hash = engine.hash();
    };
    std::array<std::uint64_t, 3> hashes{};
    run(hashes[0]);
    {
        const std::jthread one(run, std::ref(hashes[1]));
        const std::jthread other(run, std::ref(hashes[2]));
    }
    EXPECT_THAT(hashes, testing::Each(hashes[0]));
}

TEST(BulletState, AnOrderAgainstThePhysicsStepStillHolds) {
    const InlineModule late("zebra", [](orrery::Setup& setup) {
        setup.system("early", Phase::physics, [] {}, {.before = "physics.step"});
    });
    Engine engine(late.in(on_bullet("")));
    std::vector<std::string> order;
    do {
        order.push_back(engine.step_system()->full_name);
    } while (engine.mid_tick());
    EXPECT_LT(std::ranges::find(order, "zebra.early"),
              std::ranges::find(order, "physics_bullet.step"));
}

TEST(BulletState, SeekAndWhyRefuseItByName) {
    Engine engine(on_bullet(yard));
    History history(engine, 1 << 20);
    step(engine, 10);
    const auto why = [&] { WhySearch(engine, history, parse_path("crate/transform")).advance(); };
    EXPECT_THAT(error_of(why), HasSubstr("\"physics_bullet\" is inexact"));
    EXPECT_THAT(error_of([&] { history.seek(5); }), HasSubstr("\"physics_bullet\" is inexact"));
}

TEST(BulletState, VerifyAndReplayRefuseItByName) {
    const TemporaryFolder folder;
    const std::string recording = folder.path() / "balls.orrec";
    const std::string use = "physics=physics_bullet";
    ASSERT_EQ(
        run_orrery({"run", "balls", "--use", use, "--ticks", "5", "--record", recording}).status,
        0);
    for (const Arguments& command :
         {Arguments{"verify", "balls", "--use", use}, Arguments{"replay", recording}}) {
        const Finished refused = run_orrery(command);
        EXPECT_NE(refused.status, 0);
        EXPECT_THAT(refused.output + refused.errors, HasSubstr("\"physics_bullet\" is inexact"));
    }
}

} // namespace
} // namespace orrery::test
