// Sprites and particles. The stage shows eight pixels a metre, with the origin at (40, 40).
#include "overlay_stage.hpp"

#include "graphics/png.hpp"

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// A cell of 4x4 pixels, each of which covers 4x4 of the picture's.
const std::string hero = with("name = 'hero'\ntransform = {}\nsprite = { image = 'recipe:atlas', "
                              "region = [0, 0, 4, 4], pixels_per_metre = 2 }");

std::string plain(const std::string& position, const std::string& fields) {
    return with("transform.position = " + position + "\nsprite = { " + fields + " }");
}

TEST(Sprite, ShowsExactlyThePixelsOfItsCellWhereverItLies) {
    OverlayStage view(hero);
    view.set("hero/sprite.first_cell=4");
    for (const double x : {0.0, 0.03, 0.0625, 0.09, -0.0625}) {
        view.set("hero/transform.position=[" + std::to_string(x) + ", " + std::to_string(x) +
                 ", 0]");
        const Picture picture = view.shoot();
        const PixelBox box = lit_box(picture);
        ASSERT_THAT(box, is_near({32, 32, 48, 48}, x == 0 ? 0 : 1));
        ASSERT_EQ(box[2] - box[0], 16);
        ASSERT_EQ(box[3] - box[1], 16);
        each_lit(picture, [&](int column, int row) {
            ASSERT_EQ(pixel_of(picture, column, row),
                      atlas_pixel(4 + (column - box[0]) / 4, 4 + (row - box[1]) / 4));
        });
    }
}

TEST(Sprite, TakesNothingFromANeighbouringCellAtAnySizeOrAngle) {
    OverlayStage view(with("name = 'hero'\ntransform.euler_degrees = [20, 30, 17]\nsprite = { "
                           "image = 'recipe:halves', region = [0, 0, 16, 16], tiles = [2, 1] }"));
    for (const std::string smooth : {"false", "true"}) {
        for (const std::string scale : {"3.7", "11", "23", "50"}) {
            view.set("hero/sprite.smooth=" + smooth);
            view.set("hero/sprite.pixels_per_metre=" + scale);
            const Picture picture = view.shoot();
            ASSERT_NE(lit_box(picture), PixelBox{});
            each_lit(picture, [&](int x, int y) { ASSERT_EQ(pixel_of(picture, x, y), pure_red); });
        }
    }
}

TEST(Sprite, FlipsAboutItsPivotAndTiles) {
    OverlayStage view(hero);
    view.set("hero/sprite.pivot=[0, 0]");
    EXPECT_EQ(lit_box(view.shoot()), (PixelBox{40, 24, 56, 40}));
    view.set("hero/sprite.flip_x=true");
    EXPECT_EQ(lit_box(view.shoot()), (PixelBox{24, 24, 40, 40}));
    EXPECT_EQ(pixel_of(view.shoot(), 24, 24), atlas_pixel(3, 0));
    view.set("hero/sprite.flip_y=true");
    EXPECT_EQ(pixel_of(view.shoot(), 24, 40), atlas_pixel(3, 3));

    view.set("hero/sprite.tiles=[1.5, 1]");
    EXPECT_EQ(lit_box(view.shoot()), (PixelBox{16, 40, 40, 56}));
    EXPECT_EQ(pixel_of(view.shoot(), 16, 40), atlas_pixel(1, 3));
}

TEST(Sprite, ShowsTheFrameOfItsTickAlsoAfterARewind) {
    OverlayStage view(hero);
    view.set("hero/sprite.frames=3");
    view.set("hero/sprite.first_cell=2");
    view.set("hero/sprite.start_tick=5");
    const auto corner_at = [&](std::uint64_t tick) {
        view.step_to(tick);
        return pixel_of(view.shoot(), 32, 32);
    };

    EXPECT_EQ(corner_at(1), atlas_pixel(8, 0));
    EXPECT_EQ(corner_at(16), atlas_pixel(8, 0));
    EXPECT_EQ(corner_at(17), atlas_pixel(0, 4));
    const Engine::Snapshot then = view.stage.engine.snapshot();
    EXPECT_EQ(corner_at(40), atlas_pixel(4, 4));
    EXPECT_EQ(corner_at(41), atlas_pixel(8, 0));
    view.stage.engine.restore(then);
    EXPECT_EQ(corner_at(17), atlas_pixel(0, 4));
}

TEST(Flipbook, LoopsStopsOrTurnsBack) {
    const auto cells = [](FlipbookMode mode) {
        std::string digits;
        for (std::uint64_t tick = 0; tick < 8; ++tick) {
            digits += std::to_string(cell_at({.frames = 3, .mode = mode}, tick, 10));
        }
        return digits;
    };
    EXPECT_EQ(cells(FlipbookMode::loop), "01201201");
    EXPECT_EQ(cells(FlipbookMode::once), "01222222");
    EXPECT_EQ(cells(FlipbookMode::ping_pong), "01210121");
    EXPECT_EQ(cell_at({.frames = 0}, 99, 10), 0);
}

TEST(Sprite, CoversThoseOfLowerOrderAndThenThoseFartherAway) {
    OverlayStage view(plain("[0, 0, 1]", "color = [1, 0, 0]") +
                      plain("[0, 0, -1]", "color = [0, 1, 0]") + "name = 'far'");
    EXPECT_EQ(pixel_of(view.shoot(), 40, 40), pure_red);
    view.set("far/sprite.order=1");
    EXPECT_EQ(pixel_of(view.shoot(), 40, 40), pure_green);
}

TEST(Sprite, IsTintedAndBlended) {
    const OverlayStage view(plain("[0, 0, 0]", "tiles = [4, 4], color = [0, 0, 1]") +
                            plain("[0, 0, 0]",
                                  "image = 'recipe:halves', pixels_per_metre = 8, order = 1, "
                                  "color = [0.2159, 1, 1]"));
    EXPECT_EQ(pixel_of(view.shoot(), 30, 40), (Rgb{128, 0, 0}));
    EXPECT_EQ(pixel_of(view.shoot(), 50, 40), (Rgb{0, 128, 127}));
}

TEST(Sprite, IsHiddenBehindASurfaceAndSeenOnOrBeforeIt) {
    OverlayStage view(red_box + plain("[0, 0, 0]", "tiles = [4, 1], color = [0, 0, 1]") +
                      "name = 'bar'");
    EXPECT_EQ(pixel_of(view.shoot(), 40, 40), pure_blue);
    view.set("bar/transform.position.z=-0.2");
    EXPECT_GT(pixel_of(view.shoot(), 40, 40)[0], 2 * pixel_of(view.shoot(), 40, 40)[2]);
    EXPECT_EQ(pixel_of(view.shoot(), 52, 40), pure_blue);
}

TEST(Sprite, FacesTheCameraAsABillboard) {
    OverlayStage view(hero);
    view.set("camera/transform.position=[10, 0, 0]");
    view.set("camera/transform.rotation=[0, 0.70710678, 0, 0.70710678]");
    view.set("hero/sprite.billboard=true");
    EXPECT_EQ(pixel_of(view.shoot(), 32, 32), atlas_pixel(0, 0));
    EXPECT_EQ(pixel_of(view.shoot(), 47, 47), atlas_pixel(3, 3));
}

TEST(Sprite, IsFramedInASceneWithNoCameraAndNoModel) {
    const Stage stage(plain("[500, 0, 0]", "color = [1, 0, 0], tiles = [40, 40], pivot = [0, 0]"));
    const std::vector<float> extent = stage.shoot().red_extent();
    ASSERT_EQ(extent.size(), 4);
    EXPECT_THAT(extent, testing::Each(AllOf(testing::Gt(-5), testing::Lt(5))));
    EXPECT_GT(extent[3] - extent[2], 7);
}

TEST(Sprite, IsExactAndHiddenByModelsInAnOrthographicViewWithOrWithoutMultisampling) {
    OverlayStage view(red_box + hero);
    view.set("camera/camera.projection=orthographic");
    for (const std::string multisampling : {"true", "false"}) {
        view.set("graphics.multisampling=" + multisampling);
        view.set("hero/transform.position=[1, 0, 0]");
        EXPECT_EQ(pixel_of(view.shoot(), 44, 32), atlas_pixel(1, 0));
        view.set("hero/transform.position=[1, 0, -7]");
        EXPECT_GT(pixel_of(view.shoot(), 44, 36)[0], 2 * pixel_of(view.shoot(), 44, 36)[1]);
        EXPECT_EQ(pixel_of(view.shoot(), 55, 47), atlas_pixel(3, 3));
    }
}

TEST(Sprite, TakesOneDrawCallForEachImageAndNoneOutOfView) {
    std::string crowd;
    for (int i = 0; i < 60; ++i) {
        crowd += plain("[" + std::to_string(i < 40 ? i % 5 : 30) + ", 0, 0]",
                       i % 2 == 0 ? "image = 'recipe:atlas'" : "image = 'recipe:halves'");
    }
    const Stage empty(camera);
    const OverlayStage view(crowd);
    (void)empty.shoot();
    (void)view.shoot();
    const orr_draw_counts base = empty.renderer.draw_counts();
    EXPECT_EQ(view.stage.renderer.draw_counts().draw_calls, base.draw_calls + 2);
    EXPECT_EQ(view.stage.renderer.draw_counts().instances, base.instances + 41);
}

TEST(Sprite, ReadsAFileAndWarnsOnceOfEachBadOne) {
    const TemporaryFolder files;
    files.write("good.png", encode_png({{1, 1}, {12, 34, 56}}));
    files.write("cut.png", encode_png({{1, 1}, {12, 34, 56}}).substr(0, 40));
    files.write("gone.png", "");
    const OverlayStage view(plain("[-3, 0, 0]", "image = 'good.png', pixels_per_metre = 1") +
                                plain("[0, 0, 0]", "image = 'cut.png'") +
                                plain("[0, 2, 0]", "image = 'gone.png'") +
                                plain("[3, 0, 0]", "image = 'good.png', first_cell = 1"),
                            &files);
    std::filesystem::remove(files / "gone.png");

    (void)view.shoot();
    const Picture picture = view.shoot();
    EXPECT_EQ(pixel_of(picture, 16, 40), (Rgb{12, 34, 56}));
    for (const auto& [x, y] : {std::pair(37, 37), {37, 21}, {61, 37}}) {
        EXPECT_EQ(pixel_of(picture, x, y), (Rgb{255, 0, 255}));
    }
    EXPECT_THAT(view.stage.warnings,
                ElementsAre(AllOf(HasSubstr("cut.png"), HasSubstr("cut short")),
                            HasSubstr("no file \"gone.png\""),
                            AllOf(HasSubstr("good.png: cell 1"), HasSubstr("outside its 1x1"))));
}

/// Its particles are opaque red squares, two pixels wide.
std::string emitter(const std::string& fields) {
    return with("name = 'jet'\ntransform = {}\nvelocity = {}\nemitter = { image = 'recipe:halves', "
                "region = [0, 0, 16, 16], start_size = 0.25, end_size = 0.25, "
                "end_color = [1, 1, 1], " +
                fields + " }");
}

std::uint64_t particles_in(const OverlayStage& view) {
    (void)view.shoot();
    const Stage empty(night);
    (void)empty.shoot();
    return view.stage.renderer.draw_counts().instances - empty.renderer.draw_counts().instances;
}

TEST(Particle, FliesAsTheFormulaSaysAndThenDies) {
    OverlayStage view(emitter("burst = 1, cone = 0, speed = 4, gravity = [4, -2, 0], "
                              "lifetime = 1.5, start_tick = 10"));
    EXPECT_EQ(lit_box(view.shoot()), PixelBox{});
    view.step_to(130);
    EXPECT_EQ(lit_box(view.shoot()), (PixelBox{55, 15, 57, 17}));

    // With drag 2: x = 4 (1 - e) / 2 = 1.135 and y = 4 e - 2 (1 - e) / 2 = 1.162, for e = 0.4323.
    view.set("jet/emitter.drag=2");
    EXPECT_EQ(lit_box(view.shoot()), (PixelBox{48, 30, 50, 32}));
    view.step_to(190);
    EXPECT_EQ(lit_box(view.shoot()), PixelBox{});
}

TEST(Particle, ChangesSizeAndColourOverItsLife) {
    OverlayStage view(emitter("burst = 1, speed = 0, start_color = [0, 0, 0]"));
    view.set("jet/emitter.end_size=3.75");
    view.step_to(60);
    EXPECT_EQ(lit_box(view.shoot()), (PixelBox{32, 32, 48, 48}));
    EXPECT_THAT(pixel_of(view.shoot(), 40, 40), is_about(188, 0, 0));
}

TEST(Particles, FillTheirConeAndStayInsideIt) {
    OverlayStage view(emitter("rate = 3000, cone = 0.5, speed = 4, planar = true"));
    view.step_to(200);
    const Picture picture = view.shoot();
    EXPECT_THAT(lit_box(picture), is_near({24, 7, 56, 41}, 1));
    each_lit(picture, [](int column, int row) {
        const double x = std::abs(column + 0.5 - 40) / 8;
        const double y = (40 - row - 0.5) / 8;
        ASSERT_LT(std::hypot(x, y), 4.18);
        ASSERT_LT(x * std::cos(0.5) - y * std::sin(0.5), 0.18);
    });
}

TEST(Particles, AreAsManyAsTheRateLifetimeAndDurationGive) {
    OverlayStage view(emitter("rate = 100, burst = 7, duration = 2"));
    view.step_to(61);
    EXPECT_EQ(particles_in(view), 7 + 51);
    view.step_to(181);
    EXPECT_EQ(particles_in(view), 100);
    view.step_to(301);
    EXPECT_EQ(particles_in(view), 49);
}

TEST(Particles, AddUpOrCoverEachOther) {
    OverlayStage view(emitter("burst = 2, speed = 0, start_color = [1, 1, 1, 0.4]"));
    EXPECT_THAT(pixel_of(view.shoot(), 40, 40), is_about(163, 0, 0));
    view.set("jet/emitter.additive=true");
    EXPECT_THAT(pixel_of(view.shoot(), 40, 40), is_about(204, 0, 0));
}

TEST(Particles, TrailBehindAMovingEmitterUnlessTheyFollowIt) {
    OverlayStage view(emitter("rate = 60, speed = 0, lifetime = 2"));
    view.set("jet/velocity.linear=[3, 0, 0]");
    view.step_to(120);
    EXPECT_EQ(lit_box(view.shoot()), (PixelBox{39, 39, 65, 41}));
    view.set("jet/emitter.follow=1");
    EXPECT_EQ(lit_box(view.shoot()), (PixelBox{63, 39, 65, 41}));
}

TEST(Particles, AreTheSameAfterARewindAndDifferBySeed) {
    const std::string scene = with("name = 'jet'\nemitter = { rate = 80, cone = 2, speed = 4, "
                                   "variation = 0.5, start_size = 0.6, half_extents = [1, 1, 1] }");
    OverlayStage view(scene);
    OverlayStage undrawn(scene);
    view.step_to(90);
    const Engine::Snapshot then = view.stage.engine.snapshot();
    const Picture first = view.shoot();
    view.step_to(150);
    undrawn.step_to(150);
    EXPECT_NE(view.shoot().pixels, first.pixels);
    EXPECT_EQ(view.stage.engine.hash(), undrawn.stage.engine.hash());
    EXPECT_EQ(view.shoot().pixels, undrawn.shoot().pixels);

    view.stage.engine.restore(then);
    EXPECT_EQ(view.shoot().pixels, first.pixels);
    view.set("jet/emitter.seed=1");
    EXPECT_NE(view.shoot().pixels, first.pixels);
}

TEST(Particles, AreLimitedWhenASystemAsksForTooMany) {
    OverlayStage view(emitter("rate = 1, speed = 0"));
    view.step_to(10);
    const Write<Emitter> emitters(view.stage.engine.world());
    edit(view.stage.engine, [&] {
        emitters.edit_each([](std::uint32_t /*slot*/, Emitter& row) {
            row.rate = 1e12F;
            row.start_size = row.end_size = 0;
        });
    });
    EXPECT_EQ(particles_in(view), Emitter::most_particles);
}

} // namespace
} // namespace orrery::test
