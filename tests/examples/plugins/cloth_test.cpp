#include "tests/subsystems/renderer/stage.hpp"

#include "engine/module_search.hpp"
#include "support/saved_text.hpp"
#include "timeline/save.hpp"

#include <fmt/core.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

/// One metre square, of 9 by 9 points, with its top left corner at a height of 2 m.
std::string flag(std::string_view pins, std::string_view wind = "[0, 0, 0]") {
    return fmt::format(R"(
        [settings.cloth_wind]
        velocity = {}
        [[entity]]
        name = "flag"
        transform.position = [0, 2, 0]
        cloth = {{ columns = 9, rows = 9, pins = "{}" }}
    )",
                       wind, pins);
}

DVec3 point(const Engine& engine, int index) {
    const std::string path = fmt::format("flag/cloth.points[{}].position.", index);
    return {number_at(engine, path + 'x'), number_at(engine, path + 'y'),
            number_at(engine, path + 'z')};
}

double measure(Engine& engine, std::string_view name) {
    return *engine.call("cloth.measure", {{"entity", "flag"}}).find(name)->number();
}

TEST(Cloth, HasItsPointsInOwnedRowsFromTickZeroAndLaysThemOutAgainAfterAnEdit) {
    Engine engine(options_for(flag("top_edge")));
    EXPECT_EQ(point(engine, 17), (DVec3{1, 1.875, 0}));

    set(engine, "flag/cloth.columns=17");
    step(engine, 1);
    EXPECT_LT(length(point(engine, 17 * 9 - 1) - DVec3{1, 1, 0}), 0.001);
}

TEST(Cloth, SwingsDownAndHangsAtItsRestLength) {
    Engine engine(options_for(flag("top_edge")));
    set(engine, "flag/transform.rotation=[-0.70710678, 0, 0, 0.70710678]");
    set(engine, "flag/cloth.rows=11");
    step(engine, 1);
    ASSERT_NEAR(point(engine, 94).z, 1, 0.001) << "it starts level";

    step(engine, 1200);
    EXPECT_LT(length(point(engine, 94) - DVec3{0.5, 1, 0}), 0.005);
    EXPECT_LT(measure(engine, "speed"), 0.01);
    EXPECT_LT(measure(engine, "stretch"), 0.005);
}

TEST(Cloth, FallsFlatAtTheSpeedAtWhichDragCarriesItsWeight) {
    Engine engine(options_for(R"(
        [[entity]]
        name = "flag"
        transform.euler_degrees = [-90, 0, 0]
        cloth = { columns = 5, rows = 5, density = 0.5 }
    )"));
    step(engine, 360);
    const double speed = measure(engine, "speed");
    EXPECT_NEAR(1.2 / 2 * 1.2 * speed * (speed + 0.5), 0.5 * 9.81, 0.15);
}

TEST(Cloth, StreamsDownwindWhicheverWayItBlows) {
    for (const DVec3 wind : {DVec3{-12, 0, 0}, DVec3{0, 0, 12}}) {
        Engine engine(options_for(flag("left_edge", fmt::format("[{}, 0, {}]", wind.x, wind.z))));
        step(engine, 360);
        DVec3 tip;
        for (int sample = 0; sample < 40; ++sample) {
            step(engine, 7);
            tip += (point(engine, 44) - point(engine, 36)) / 40.0;
        }
        EXPECT_GT(dot(tip, normalize(wind)), 0.75);
        EXPECT_EQ(point(engine, 36), (DVec3{0, 1.5, 0}));
    }
}

const std::string sheet_over_ball = R"(
    [[entity]]
    name = "ball"
    collider.radius = 0.5
    [[entity]]
    name = "flag"
    transform = { position = [-0.75, 1.5, -0.75], euler_degrees = [-90, 0, 0] }
    cloth = { size = [1.5, 1.5], columns = 11, rows = 11, density = 2 }
)";

class ClothWith : public testing::TestWithParam<std::string> {
protected:
    static EngineOptions options(const std::string& scene) {
        return options_for(fmt::format("use.physics = \"{}\"\n{}", GetParam(), scene));
    }
};
INSTANTIATE_TEST_SUITE_P(Each, ClothWith, testing::Values("physics", "physics_bullet"));

TEST_P(ClothWith, DrapesOverASphereAndNeverEntersIt) {
    Engine engine(options(sheet_over_ball));
    double nearest = 1;
    for (int tick = 0; tick < 240; tick += 4) {
        step(engine, 4);
        for (int i = 0; i < 121; ++i) {
            nearest = std::min(nearest, length(point(engine, i)));
        }
    }
    EXPECT_NEAR(nearest, 0.5 + 0.02, 0.002);
    EXPECT_LT(length(point(engine, 60) - DVec3{0, 0.52, 0}), 0.03) << "its middle lies on top";
    EXPECT_LT(point(engine, 0).y, 0) << "its corners hang down";
}

TEST_P(ClothWith, RidesOnAColliderThatMoves) {
    Engine engine(options(R"(
        [[entity]]
        name = "tray"
        collider = { shape = "box", half_extents = [2, 0.1, 2] }
        body.kind = "kinematic"
        velocity.linear = [0.5, 0.25, 0]
        [[entity]]
        name = "flag"
        transform = { position = [0, 0.15, 0], euler_degrees = [-90, 0, 0] }
        cloth = { columns = 5, rows = 5 }
    )"));
    step(engine, 120);
    const DVec3 before = point(engine, 12);
    step(engine, 120);
    EXPECT_LT(length(point(engine, 12) - before - DVec3{0.5, 0.25, 0}), 0.005);
    EXPECT_NEAR(point(engine, 12).y, 0.5 + 0.1 + 0.02, 0.002);
}

TEST(Cloth, AGustIsJournalledAndAMeasureIsNot) {
    Engine engine(options_for(flag("top_edge")));
    const Engine::Snapshot start = engine.snapshot();
    step(engine, 10);
    engine.call("cloth.gust", {{"strength", Value(8.0)},
                               {"direction", Value::List{Value(0.0), Value(0.0), Value(2.0)}}});
    step(engine, 120);
    EXPECT_NEAR(number_at(engine, "cloth_wind.gust.z"), 8 / std::exp(1.0), 0.001);
    EXPECT_GT(point(engine, 76).z, 0.5);
    const std::uint64_t hash = engine.hash();

    engine.restore(start);
    step(engine, 5);
    EXPECT_LT(measure(engine, "speed"), 0.1) << "this keeps the journal's future";
    step(engine, 125);
    EXPECT_EQ(engine.hash(), hash);
}

TEST(Cloth, MeasuringAnEntityWithoutClothNamesIt) {
    Engine engine(options_for(sheet_over_ball));
    EXPECT_THAT(error_of([&] { engine.call("cloth.measure", {{"entity", Value("ball")}}); }),
                HasSubstr("entity \"ball\" has no points of cloth"));
}

TEST(Cloth, GoesOnAlikeAfterARewindASaveAndAReload) {
    Engine engine(options_for("settings.cloth_wind.velocity = [2, 0, 1]\n" + sheet_over_ball));
    step(engine, 70);
    const Engine::Snapshot snapshot = engine.snapshot();
    const Save save = decode_save(encode_save(make_save(engine)));
    const std::uint64_t start = engine.hash();
    const auto later = [&] {
        step(engine, 40);
        return engine.hash();
    };
    const std::uint64_t expected = later();
    ASSERT_NE(expected, start);

    engine.restore(snapshot);
    EXPECT_EQ(later(), expected);
    engine.restore(snapshot);
    engine.reload({.modules = {"cloth"}});
    EXPECT_EQ(later(), expected);
    load_save(engine, save);
    EXPECT_EQ(later(), expected);
}

std::string woven(std::string_view weave) {
    return camera + fmt::format(R"(
        [[entity]]
        name = "flag"
        transform.position = [-2, 3, 0]
        cloth = {{ size = [4, 2], columns = 3, rows = 2, weave = "{}" }}
    )",
                                weave);
}

TEST(Cloth, IsDrawnInItsWeaveWhereItsPointsAreAlsoAfterARewindAndAReload) {
    const TemporaryFolder files;
    files.write("half.weave", "# Red, then blue.\nr = 0.5 0 0\nb = 0 0 0.5\n\nrb\n");
    Stage stage(woven("half.weave"), &files);
    const Engine::Snapshot start = stage.engine.snapshot();
    EXPECT_THAT(stage.shoot().red_extent(), spans(-2, 0, 1, 3));

    step(stage.engine, 80);
    const auto top = static_cast<float>(point(stage.engine, 0).y);
    ASSERT_LT(top, 1.5F);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-2, 0, top - 2, top));

    stage.engine.restore(start);
    stage.engine.reload({.modules = {"cloth"}});
    EXPECT_THAT(stage.shoot().red_extent(), spans(-2, 0, 1, 3));
}

TEST(Cloth, FindsItsOwnAssetAndDrawsItsThreadsOnRequest) {
    const Stage stage(woven("cloth:gingham.weave"));
    const Shot plain = stage.shoot();
    EXPECT_THAT(plain.red_extent(), spans(-2, 2, 1, 3));

    stage.renderer.show_lines("cloth");
    const auto green = [](const Shot& shot) {
        return std::max(shot.at(-0.06F, 2)[1], shot.at(0.06F, 2)[1]);
    };
    EXPECT_GT(green(stage.shoot()), green(plain) + 50);
}

TEST(Cloth, ABadWeaveNamesItsLine) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"r = 1 0\n", "line 1: a yarn is written as"},
             {"r = 1 0 0,5\n", "line 1: a yarn is written as"},
             {as_utf16("# Red.\nr = 1 0 0 # Pure.\nrx\n"), "line 3: there is no yarn \"x\""},
             {std::string(1 << 21, '#'), "1 MiB at most"},
             {"r = 1 0 0\nrr\nr\n", "line 3: a row must be as long as the first, 2"},
             {"r = 1 0 0\nrx\n", "line 2: there is no yarn \"x\""},
             {"# Nothing.\n", "it has no row of cells"}}) {
        const TemporaryFolder files;
        files.write("bad.weave", text);
        const Stage stage(woven("bad.weave"), &files);
        EXPECT_THAT(error_of([&] { (void)stage.shoot(); }), HasSubstr(cause));
    }
}

} // namespace
} // namespace orrery::test
