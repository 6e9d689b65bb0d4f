// The plugins touch and scent, and the hound that uses both.
#include "examples/scent/scent.h"
#include "examples/touch/touch.h"
#include "support/files.hpp"
#include "support/test_engine.hpp"

#include "engine/module_search.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

ORRERY_INTERFACE(ScentInterface, SCENT_ID);
ORRERY_INTERFACE(TouchInterface, TOUCH_ID);

namespace orrery::test {
namespace {

using testing::HasSubstr;

/// A hand of 200 square centimetres with its top at a height of zero, and a finger beside it.
const std::string hand = R"(
    [[entity]]
    name = "avatar"
    [[entity]]
    name = "hand"
    transform.position = [0, -0.1, 0]
    collider = { shape = "box", half_extents = [0.3, 0.1, 0.3] }
    touch_part = { avatar = "avatar", area = 0.02, full_scale = 2000 }
    [[entity]]
    name = "stranger"
    touch_part = {}
    [[entity]]
    name = "finger"
    transform.position = [2, 0, 0]
    collider.radius = 0.1
    touch_part.avatar = "avatar"
)";

std::string weight(std::string_view name, double height, double mass) {
    return fmt::format(R"(
        [[entity]]
        name = "{}"
        transform.position = [0, {}, 0]
        body.mass = {}
        collider = {{ shape = "box", half_extents = [0.1, 0.1, 0.1] }}
    )",
                       name, height, mass);
}

double pressure(const Engine& engine, const std::string& part = "hand") {
    return number_at(engine, part + "/touch_part.pressure");
}

class TouchWith : public testing::TestWithParam<std::string> {
protected:
    static EngineOptions options(const std::string& scene) {
        return options_for(fmt::format("use.physics = \"{}\"\n{}", GetParam(), scene));
    }
};
INSTANTIATE_TEST_SUITE_P(Each, TouchWith, testing::Values("physics", "physics_bullet"));

TEST_P(TouchWith, FeelsAWeightOverItsAreaWhileItSleepsAndUntilItIsLifted) {
    Engine engine(options(hand + weight("weight", 0.1, 2)));
    step(engine, 600);
    ASSERT_EQ(number_at(engine, "weight/velocity.linear.y"), 0) << "it sleeps";
    EXPECT_NEAR(pressure(engine), 2 * 9.81 / 0.02, 10);
    EXPECT_EQ(pressure(engine, "finger"), 0);

    set(engine, "weight/transform.position.x=-5");
    step(engine, 120);
    EXPECT_EQ(pressure(engine), 0);
}

TEST_P(TouchWith, FeelsASqueezeFromBothSides) {
    Engine engine(options(hand + weight("lower", 0.1, 2) + "touch_part.area = 0.5\n" +
                          weight("upper", 0.3, 3)));
    step(engine, 240);
    EXPECT_NEAR(pressure(engine), 5 * 9.81 / 0.02, 25);
    EXPECT_NEAR(pressure(engine, "lower"), (3 + 5) * 9.81 / 0.5, 1.6);
}

// The heights make the ball arrive early, midway and late in a tick.
TEST_P(TouchWith, ABlowsPressureAddsUpToItsImpulseOverTheArea) {
    for (const int rate : {60, 240}) {
        for (const double height : {0.302, 0.312, 0.322, 0.332, 0.342}) {
            Engine engine(options(fmt::format(R"(
                tick_rate = {}
                settings.physics.gravity = [0, 0, 0]
                {}
                [[entity]]
                transform.position = [0, {}, 0]
                velocity.linear = [0, -3, 0]
                body.mass = 0.5
                collider = {{ radius = 0.1, restitution = 0.6 }}
            )",
                                              rate, hand, height)));
            double sum = 0;
            for (int tick = 0; tick < rate; ++tick) {
                step(engine, 1);
                sum += pressure(engine) / rate;
            }
            EXPECT_NEAR(sum, 0.5 * 3 * (1 + 0.6) / 0.02, 3) << rate << " Hz, from " << height;
        }
    }
}

TEST(Touch, WarnsIfNothingTellsOfLoads) {
    EngineOptions options = options_for("use.physics = \"none\"\n" + hand);
    std::string log;
    options.log = [&](LogLevel, std::string_view, std::string_view text) { log += text; };
    Engine engine(options);
    step(engine, 2);
    EXPECT_THAT(log, HasSubstr("only blows are felt"));
    EXPECT_EQ(pressure(engine), 0);
}

TEST(Touch, ItsInterfaceListsTheAvatarsPartsAndNoOthers) {
    Engine engine(options_for(hand + weight("weight", 0.1, 2)));
    step(engine, 120);
    const TouchInterface* touch = engine.find<TouchInterface>();
    const orr_entity avatar = to_abi(engine.world().find("avatar"));

    std::array<TouchReading, 2> readings{};
    EXPECT_EQ(touch->read_avatar(touch, avatar, readings.data(), 1), 2);
    EXPECT_EQ(from_abi(readings[0].part), engine.world().find("hand"));
    EXPECT_NEAR(readings[0].level, 981.0 / 2000, 0.005);
    EXPECT_FALSE(from_abi(readings[1].part)) << "it is beyond the capacity";

    EXPECT_NEAR(touch->read_part(touch, readings[0].part).pascals, 981, 10);
    EXPECT_EQ(touch->read_part(touch, avatar).pascals, 0);
    EXPECT_EQ(touch->read_part(touch, {readings[0].part.slot, 99}).pascals, 0);
}

using Odours = std::array<float, SCENT_ODOURS>;

/// Cells of 25 cm, of which one has its centre at the origin.
std::string air(std::string_view rest) {
    return fmt::format(R"(
        tick_rate = 30
        [settings.scent]
        corner = [-3.125, -2.625, -3.125]
        cells = [33, 21, 25]
        cell_size = 0.25
        {}
    )",
                       rest);
}

void release(const Engine& engine, Odours amounts) {
    const std::array<double, 3> origin{};
    edit(engine, [&] {
        call(*engine.find<ScentInterface>(), &ScentInterface::release, origin.data(),
             amounts.data());
    });
}

Odours sample(const Engine& engine, DVec3 point) {
    const ScentInterface* scent = engine.find<ScentInterface>();
    Odours odours{};
    scent->sample(scent, std::array{point.x, point.y, point.z}.data(), odours.data());
    return odours;
}

struct Moments {
    double amount = 0;
    DVec3 centre;
    DVec3 variance;
};

Moments moments_of(const Engine& engine, std::size_t odour = 0) {
    Moments sums;
    for (int x = -12; x <= 20; ++x) {
        for (int y = -10; y <= 10; ++y) {
            for (int z = -12; z <= 12; ++z) {
                const DVec3 place{x / 4.0, y / 4.0, z / 4.0};
                const double amount = sample(engine, place)[odour] / 64.0;
                sums = {sums.amount + amount, sums.centre + place * amount,
                        sums.variance + place * place * amount};
            }
        }
    }
    const DVec3 centre = sums.centre / sums.amount;
    return {sums.amount, centre, sums.variance / sums.amount - centre * centre};
}

TEST(Scent, APuffDriftsWithTheWindAndSpreadsAsAGaussian) {
    Engine engine(options_for(air("wind = [0.5, 0, -0.125]\ndiffusivity = 0.07")));
    release(engine, {2, 0, 0, 0});
    step(engine, 60);

    const double variance = 2 * 0.07 * 2;
    const Moments puff = moments_of(engine);
    EXPECT_NEAR(puff.amount, 2, 1e-4);
    EXPECT_LT(length(puff.centre - DVec3{1, 0, -0.25}), 1e-3);
    EXPECT_LT(length(puff.variance - DVec3{variance, variance, variance}), 1e-3);

    // The puff is only two cells wide, which sharpens its peak by a tenth.
    const double peak = 2 / std::pow(2 * ORR_PI * variance, 1.5);
    EXPECT_NEAR(sample(engine, {1, 0, -0.25})[0], peak, 0.12 * peak);
    EXPECT_NEAR(sample(engine, {1, 0.75, -0.25})[0], peak * std::exp(-0.75 * 0.75 / 2 / variance),
                0.02 * peak);
}

TEST(Scent, AClosedRoomKeepsAllButWhatDecaysAndAnOpenOneIsBlownClean) {
    const std::string gale = "wind = [20, -9, 3]\ndecay = [0, 0.5, 0, 0]\nwalls = ";
    Engine closed(options_for(air(gale + "[true, true, true]")));
    Engine open(options_for(air(gale + "[false, true, true]")));
    for (Engine* engine : {&closed, &open}) {
        release(*engine, {3, 3, 0, 0});
        step(*engine, 30);
    }
    EXPECT_NEAR(moments_of(closed, 0).amount, 3, 1e-4);
    EXPECT_NEAR(moments_of(closed, 1).amount, 3 * std::exp(-0.5), 1e-4);
    EXPECT_LT(moments_of(open).amount, 1e-6);
}

TEST(Scent, ANoseMixesWhatArrivesByItsSensitivity) {
    Engine engine(options_for(air(R"(
        diffusivity = 0.25
        walls = [true, true, true]
        [[entity]]
        transform.position = [-1, 0, 0]
        scent_source.rates = [1, 0, 0, 0]
        [[entity]]
        transform.position = [1, 0, 0]
        scent_source.rates = [0, 6, 0, 0]
        [[entity]]
        name = "nose"
        scent_nose.sensitivity = [1, 0.5, 1, 1]
    )")));
    step(engine, 60);
    EXPECT_NEAR(moments_of(engine, 1).amount, 6 * 2, 1e-3);

    const ScentInterface* scent = engine.find<ScentInterface>();
    Odours mix{};
    const float strength = scent->smell(scent, to_abi(engine.world().find("nose")), mix.data());
    EXPECT_THAT(mix, testing::Pointwise(testing::FloatNear(1e-4F), Odours{0.25F, 0.75F, 0, 0}));

    // A steady source at a distance r gives rate / (4 pi D r) * erfc(r / sqrt(4 D t)).
    const double each = 1 / (4 * ORR_PI * 0.25) * std::erfc(1 / std::sqrt(4 * 0.25 * 2));
    EXPECT_NEAR(strength, 4 * each, 0.06 * 4 * each);
}

TEST(Scent, BadInputNamesItsCause) {
    Engine engine(options_for(air("")));
    EXPECT_THAT(error_of([&] { release(engine, {-1, 0, 0, 0}); }), HasSubstr("zero or more"));
    EXPECT_EQ(sample(engine, {std::nan(""), 0, 1e300}), Odours{});
    set(engine, "scent.wind.x=1e30");
    EXPECT_THAT(error_of([&] { engine.step(); }), HasSubstr("too great for cells this small"));
}

TEST(Scent, AGridWithARowOutOfPlaceIsMadeAnew) {
    Engine engine(options_for(air("")));
    const orr_state& state = engine.world().abi();
    const orr_table table = state.find_table(&state, to_abi("scent_cell"));
    const std::uint32_t count = state.row_count(&state, table);
    edit(engine, [&] {
        call(state, &orr_state::erase_rows, table, orr_run{0, 1});
        call(state, &orr_state::put_rows, table, orr_run{2 * count, 1}, nullptr);
    });

    EXPECT_EQ(sample(engine, {-3, -2.5, -3}), Odours{});
    step(engine, 3);
    EXPECT_EQ(state.row_count(&state, table), count);
}

EngineOptions hound_scene() {
    return options_for(read_file(find_scene("hound")));
}

double distance_to(const Engine& engine, std::string_view name) {
    const World world = engine.world();
    return length(world.world_transform(world.find("muzzle")).position -
                  world.world_transform(world.find(name)).position);
}

TEST(Hound, FollowsTheOdourThatItIsSetOnAndStopsAtItsSource) {
    for (const auto& [odour, source] : {std::pair{0, "ham"}, std::pair{1, "lemon"}}) {
        Engine engine(hound_scene());
        set(engine, fmt::format("hound/hound.odour={}", odour));
        step(engine, 720);
        EXPECT_EQ(to_text(engine.get("hound/hound.arrived")), "true") << source;
        EXPECT_NEAR(distance_to(engine, source), 0.25 + 0.07, 0.02) << source;
    }
}

TEST(Hound, IsRestartedWithEitherProviderAndGoesOnAlike) {
    Engine plain(hound_scene());
    Engine reloaded(hound_scene());
    for (const std::string provider : {"scent", "touch", "scent", "touch"}) {
        EXPECT_THAT(reloaded.reload({.modules = {provider}}),
                    testing::UnorderedElementsAre(provider, "hound"));
        step(plain, 180);
        step(reloaded, 180);
        EXPECT_EQ(reloaded.hash(), plain.hash());
    }
    EXPECT_EQ(to_text(reloaded.get("hound/hound.arrived")), "true");
}

} // namespace
} // namespace orrery::test
