// More than a picture can show, and extreme numbers in what is drawn.
#include "../renderer/lit_stage.hpp"
#include "extremes.hpp"

namespace orrery::test {
namespace {

auto is_one_warning_of(const std::string& limit) {
    return testing::ElementsAre(testing::HasSubstr("a picture shows at most " + limit));
}

TEST(PictureLimits, ExtremeNumbersAreDrawn) {
    Stage stage(camera + red_box + R"(material = {}
[[entity]]
name = "sun"
transform = {}
light = {}
[[entity]]
name = "spot"
transform.position = [0, 0, 3]
light.kind = "spot"
[[entity]]
name = "cards"
transform = {}
sprite.frames = 2
emitter = { burst = 3, rate = 2, spin = 1, end_size = 0.2 }
hud = { text = "a b", background = [0, 0, 1, 1] }
)");
    const auto draw = [&] {
        stage.engine.step();
        static_cast<void>(stage.renderer.capture({16, 16}, 0.5F));
    };
    EXPECT_GT(
        try_extremes(stage.engine,
                     {"sky", "camera/transform", "camera/camera", "box/transform", "box/model",
                      "box/material", "sun/light", "spot/transform", "spot/light",
                      "cards/transform", "cards/sprite", "cards/emitter", "cards/hud"},
                     draw),
        200);
}

TEST(PictureLimits, ASceneOfAnySizeIsFramed) {
    Stage stage(red_box);
    EXPECT_GT(try_extremes(stage.engine, {"box/transform", "box/collider"},
                           [&] { static_cast<void>(stage.renderer.capture({16, 16})); }),
              20);
}

TEST(PictureLimits, ASwarmIsSteppedAndDrawnAtExtremeNumbers) {
    Stage stage(camera + R"(
[settings.swarm]
count = 20
cells = [4, 4, 4]
[[entity]]
name = "all"
transform = {}
swarm_flock = {}
swarm_leader.waypoint = [1, 1, 1]
swarm_plane = {}
swarm_hazard.damage = 1
)");
    const auto draw = [&] {
        step(stage.engine, 2);
        static_cast<void>(stage.renderer.capture({16, 16}));
    };
    EXPECT_GT(try_extremes(stage.engine,
                           {"swarm", "all/transform", "all/swarm_flock", "all/swarm_leader",
                            "all/swarm_plane", "all/swarm_hazard"},
                           draw),
              80);
}

TEST(PictureLimits, OfLightsThatAllReachEverywhereTheNearestShine) {
    const auto lamps = [](int count, const std::string& z, const std::string& intensity) {
        return entities(
            count, "transform.position = [0, 0, " + z +
                       "]\nlight = { kind = 'point', range = 1e5, intensity = " + intensity + " }");
    };
    const std::string nearest = lamps(256, "5", "0.05");
    const Stage few(no_sky + flat_camera + wall + nearest);
    const Stage many(no_sky + flat_camera + wall + lamps(700, "4", "9") + nearest);

    const Picture wanted = few.renderer.capture({16, 16});
    EXPECT_EQ(many.renderer.capture({16, 16}).pixels, wanted.pixels);
    EXPECT_EQ(many.renderer.capture({16, 16}).pixels, wanted.pixels);
    EXPECT_GT(wanted.pixels[std::size_t{3} * (8 * 16 + 8)], 60);
    EXPECT_THAT(few.warnings, testing::IsEmpty());
    EXPECT_THAT(many.warnings, is_one_warning_of("256 lights"));
}

TEST(PictureLimits, LightsPastTheirCountsAreLeftOut) {
    const Stage suns(flat_camera + wall + entities(66, "light = {}"));
    static_cast<void>(suns.renderer.capture({16, 16}));
    EXPECT_THAT(suns.warnings, is_one_warning_of("64 directional lights"));

    const Stage points(
        camera +
        entities(16'385,
                 "transform.position = [1, 1, -@]\nlight = { kind = 'point', range = 0.01 }"));
    static_cast<void>(points.shoot());
    EXPECT_THAT(points.warnings, testing::IsEmpty()) << "most lie past the far plane";

    const Stage heap(
        camera +
        entities(16'385,
                 "transform.position = [0.5, 0.5, 0]\nlight = { kind = 'point', range = 0.01 }"));
    static_cast<void>(heap.shoot());
    EXPECT_THAT(heap.warnings, is_one_warning_of("16384 points and spots"));
}

TEST(PictureLimits, EmittersPastAMillionParticlesAreLeftOut) {
    const std::string unseen =
        entities(10, "transform.position = [900, 0, 0]\nemitter.burst = 100000");
    const Stage stage(camera + unseen +
                      entities(5000, "emitter = { burst = 100000, start_color = [1, 0, 0] }"));
    EXPECT_THAT(stage.shoot().red_extent(), testing::IsEmpty());
    EXPECT_THAT(stage.warnings, is_one_warning_of("1000000 particles"));
}

TEST(PictureLimits, TheForemostOfTooManyLayersAreDrawn) {
    const Stage stage(camera + entities(1, "emitter = { burst = 100000, start_size = 100 }") +
                      entities(1, "sprite = { color = [1, 0, 0], tiles = [5, 5], order = 1 }"));
    const Picture picture = stage.renderer.capture({16, 16});
    const std::size_t middle = std::size_t{3} * (8 * 16 + 8);
    EXPECT_EQ(picture.pixels[middle], 255);
    EXPECT_EQ(picture.pixels[middle + 1], 0);
    EXPECT_THAT(stage.warnings, is_one_warning_of("2048 full layers"));
}

TEST(PictureLimits, TextsPastTheirPixelsAreLeftOut) {
    std::string blank(100, ' ');
    for (int line = 0; line < 12; ++line) {
        blank += "\\n ";
    }
    const Stage stage(entities(500, "hud = { text = \"" + blank + "\", text_size = 700.@1 }"));
    static_cast<void>(stage.renderer.capture({960, 720}));
    EXPECT_THAT(stage.warnings, is_one_warning_of("250000000 pixels"));
}

} // namespace
} // namespace orrery::test
