// Heaps, huge shapes and extreme numbers, under both physics subsystems.
#include "extremes.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/physics.hpp>
#include <orrery/simple_model.hpp>

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const orr_model* make_wedge(const Load& load) {
    return keep_model(load, {.positions = {{-2, 0, -2}, {-2, 0, 2}, {2, 0, 0}, {0, -1, 0}},
                             .indices = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0}});
}

/// The wedge, placed so often that it has 4,000,004 triangles and as many vertices.
const orr_model* make_wedges(const Load& load) {
    orr_model model = *make_wedge(load);
    const std::span places = load.allocate<orr_placement>(1'000'001);
    std::ranges::fill(places, *model.placements);
    model.placements = places.data();
    model.placement_count = static_cast<std::uint32_t>(places.size());
    return load.keep(std::array{model});
}

template <std::uint32_t Side> const orr_heightfield* make_level(const Load& load) {
    const std::span heights = load.allocate<float>(std::size_t{Side} * Side);
    return load.keep(
        std::array{orr_heightfield{sizeof(orr_heightfield), Side, Side, 0, heights.data()}});
}

/// One of everything, each touching something.
const std::string yard = R"(
[[entity]]
name = "field"
transform = {}
collider = { shape = "heightfield", file = "recipe:small", half_extents = [8, 1, 8] }
[[entity]]
name = "mesh"
transform.position = [0, 0.01, 0]
collider = { shape = "mesh", file = "recipe:wedge" }
[[entity]]
name = "box"
transform.position = [0, 0.5, 0]
collider.shape = "box"
body.bullet = true
velocity.linear = [1, 0, 0]
force.linear = [1, 0, 0]
[[entity]]
name = "part"
parent = "box"
transform.position = [0, 0, 1]
collider.shape = "capsule"
[[entity]]
name = "hull"
transform.position = [0, 1.9, 0]
collider = { shape = "hull", file = "recipe:wedge" }
body = {}
[[entity]]
name = "ball"
transform.position = [1, 0.5, 0]
collider = {}
body = {}
[[entity]]
name = "mover"
transform.position = [-1, 0.5, 0]
collider.shape = "box"
velocity.linear = [1, 0, 0]
[[entity]]
name = "zone"
transform = {}
collider = { shape = "box", sensor = true }
[[entity]]
name = "hinge"
joint = { kind = "hinge", body = "ball", base = "box", motor.max_force = 10, spring.frequency = 2 }
[[entity]]
name = "rope"
joint = { kind = "distance", body = "hull", limits.upper = 3 }
)";

class PhysicsLimits : public testing::TestWithParam<const char*> {
protected:
    [[nodiscard]] EngineOptions scene(const std::string& text, std::uint32_t threads = 1) const {
        EngineOptions options = recipes_.in(options_for(text));
        options.scene.uses["physics"] = {GetParam(), "the test"};
        options.threads = threads;
        return options;
    }

    [[nodiscard]] std::string refusal_of(const std::string& text, std::uint32_t threads = 1) const {
        return error_of([&] { Engine(scene(text, threads)).step(); });
    }

private:
    InlineModule recipes_{"recipes", [](orrery::Setup& setup) {
                              setup.resources().add_loader<make_wedge>("wedge");
                              setup.resources().add_loader<make_wedges>("wedges");
                              setup.resources().add_loader<make_level<5>>("small");
                              setup.resources().add_loader<make_level<2050>>("large");
                          }};
};

INSTANTIATE_TEST_SUITE_P(, PhysicsLimits, testing::Values("physics", "physics_bullet"),
                         [](const auto& given) { return given.param; });

TEST_P(PhysicsLimits, ExtremeNumbersLeaveTheWorldFinite) {
    Engine engine(scene(yard));
    EXPECT_GT(
        step_at_extremes(engine, {"physics", "field/transform", "field/collider", "mesh/transform",
                                  "box/transform", "box/collider", "box/body", "box/velocity",
                                  "box/force", "part/transform", "part/collider", "hull/transform",
                                  "ball/transform", "ball/collider", "mover/transform",
                                  "mover/velocity", "zone/transform", "hinge/joint", "rope/joint"}),
        300);
}

TEST_P(PhysicsLimits, AHundredBodiesInOneSpotMoveApart) {
    Engine engine(scene("[settings.physics]\ngravity = [0, 0, 0]\n" +
                        entities(100, "name = 'b@'\ncollider = {}\nbody = {}")));
    step(engine, 5);
    const auto place_of = [&](const char* name) {
        return engine.world().world_transform(engine.world().find(name)).position;
    };
    EXPECT_GT(length(place_of("b99") - place_of("b0")), 0.01);
}

TEST_P(PhysicsLimits, AHeapOfBodiesIsRefusedAlikeOnAnyThreads) {
    for (const int count : {600, 5000}) {
        const std::string heap = entities(count, "name = 'b@'\ncollider = {}\nbody = {}");
        const std::string refusal = refusal_of(heap);
        EXPECT_THAT(refusal, AllOf(HasSubstr("too many colliders overlap around \"b"),
                                   HasSubstr("at most")));
        EXPECT_EQ(refusal_of(heap, 3), refusal);
    }
}

TEST_P(PhysicsLimits, AHeapOfStaticCollidersIsRefused) {
    EXPECT_THAT(refusal_of(entities(12'000, "collider = {}")),
                HasSubstr("too many colliders overlap"));
}

TEST_P(PhysicsLimits, AHeapInAHeapOfSensorsIsRefused) {
    EXPECT_THAT(refusal_of(entities(1100, "collider.sensor = true") +
                           entities(1100, "collider = {}\nbody.kind = 'kinematic'")),
                HasSubstr("too many colliders overlap"));
}

TEST_P(PhysicsLimits, BodiesThatPassThroughEachOtherMayShareASpot) {
    EXPECT_EQ(refusal_of(entities(1500, "collider.mask = 2\nbody = {}")), "");
}

TEST_P(PhysicsLimits, ATrayCarriesManyMoreThingsThanThereAreColours) {
    Engine engine(scene(
        entities(
            200,
            "name = 'b@'\ntransform.position = [@, 0.4, 0]\ncollider.radius = 0.4\nbody = {}") +
        R"(
[[entity]]
transform.position = [100, -0.5, 0]
collider = { shape = "box", half_extents = [101, 0.5, 2] }
body = {}
[[entity]]
transform.position = [100, -1.5, 0]
collider = { shape = "box", half_extents = [101, 0.5, 2] }
)"));
    step(engine, 40);
    for (const char* ball : {"b0", "b100", "b199"}) {
        EXPECT_NEAR(number_at(engine, std::string(ball) + "/transform.position.y"), 0.4, 0.01);
    }
}

TEST_P(PhysicsLimits, AModelOfTooManyPartsMakesNoCollider) {
    for (const std::string shape : {"mesh", "hull"}) {
        EXPECT_THAT(refusal_of(entities(1, "collider = { file = 'recipe:wedges', shape = '" +
                                               shape + "' }")),
                    AllOf(HasSubstr("recipe:wedges"), HasSubstr("at most 4000000")));
    }
}

TEST_P(PhysicsLimits, CopiesOfASurfaceAtManyScalesAreRefused) {
    EXPECT_THAT(
        refusal_of(entities(40, "transform.scale = [1, 1, 1.@1]\n"
                                "collider = { shape = 'heightfield', file = 'recipe:large' }")),
        HasSubstr("MiB in all, and each scale of one is a copy"));
}

TEST_P(PhysicsLimits, SurfacesThatFitAreNotRefusedWhileTheyReplaceOthers) {
    // Thirty take 481 MiB, and two more would pass the limit.
    const int count = std::string_view(GetParam()) == "physics" ? 30 : 2;
    Engine engine(
        scene(entities(count, "name = 'land@'\ntransform.scale = [1, 1, 1.@1]\n"
                              "collider = { shape = 'heightfield', file = 'recipe:large' }")));
    engine.step();
    set(engine, "land0/transform.scale.x=2");
    set(engine, "land1/transform.scale.x=2");
    EXPECT_EQ(error_of([&] { engine.step(); }), "");
}

TEST_P(PhysicsLimits, AHugeHeightFieldIsNotHandedOverToBeDrawn) {
    const Engine engine(scene(
        entities(1, "name = 'land'\ncollider = { shape = 'heightfield', file = 'recipe:large' }")));
    const Collider land = *Read<Collider>(engine.world()).find(engine.world().find("land"));
    EXPECT_THAT(
        error_of([&] { static_cast<void>(Physics(*engine.find<orr_physics>()).triangles(land)); }),
        AllOf(HasSubstr("at most"), HasSubstr("are drawn")));
}

TEST(CharacterLimits, ExtremeNumbersLeaveTheWorldFinite) {
    Engine engine(options_for(R"(
[[entity]]
name = "floor"
transform.position = [0, -0.5, 0]
collider = { shape = "box", half_extents = [9, 0.5, 9] }
velocity.angular = [0, 0.1, 0]
[[entity]]
name = "crate"
transform.position = [0.81, 0.5, 0]
collider.shape = "box"
body = {}
[[entity]]
name = "hero"
transform.position = [0, 0.905, 0]
character = { walk = [3, 0, 0], velocity = [3, 0, 0] }
)"));
    step(engine, 2);
    const std::vector<std::string> paths{"hero/character", "hero/transform", "hero/collider",
                                         "hero/body",      "floor/velocity", "crate/velocity",
                                         "crate/body",     "physics"};
    EXPECT_GT(step_at_extremes(engine, paths), 100);

    set(engine, "hero/character.jump=true");
    EXPECT_GT(step_at_extremes(engine, {"hero/character"}), 40);
}

TEST(CharacterLimits, AHeapOfCharactersIsRefused) {
    Engine engine(options_for(entities(258, "name = 'c@'\ncharacter = {}")));
    EXPECT_THAT(error_of([&] { engine.step(); }),
                HasSubstr("\"c0\": at most 256 other characters"));
}

} // namespace
} // namespace orrery::test
