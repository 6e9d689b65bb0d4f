#include "board.hpp"

#include "graphics/offscreen_context.hpp"
#include "timeline/history.hpp"
#include "timeline/save.hpp"

#include <orrery/geometry.hpp>
#include <orrery/renderer.hpp>

namespace orrery::test {
namespace {

/// The built-in scene with a renderer.
class Tower {
    OffscreenContext context_;

public:
    explicit Tower(const Settings& settings) : engine(drawn(life_with(settings))) {}

    [[nodiscard]] auto picture() const {
        return Renderer(*engine.find<orr_renderer>()).capture({64, 64}).pixels;
    }

    /// How many cubes the next picture uploads.
    [[nodiscard]] std::uint64_t uploads() const {
        const orr_geometry& geometry = *engine.find<orr_geometry>();
        const std::uint64_t before = geometry.uploaded_bytes(&geometry);
        (void)picture();
        return (geometry.uploaded_bytes(&geometry) - before) / sizeof(orr_instance);
    }

    Engine engine;

private:
    EngineOptions drawn(EngineOptions options) {
        options.roles = {"renderer"};
        options.interfaces = {{ORR_GL_ID, &context_.abi()}};
        return options;
    }
};

TEST(LifeTower, AFrameWith500LayersUploadsOnlyTheNewest) {
    Tower tower({"pattern=life:glider_gun.cells", "size=48", "layers=500"});
    std::uint64_t cubes = 0;
    for (int generation = 1; generation <= 520; ++generation) {
        tower.engine.step();
        cubes += generation > 20 ? count_of(tower.engine, "population") : 0;
    }
    ASSERT_EQ(rows_in(tower.engine, "life_layer"), 500);
    EXPECT_EQ(tower.uploads(), cubes);
    EXPECT_EQ(tower.uploads(), 0);

    tower.engine.step();
    EXPECT_EQ(tower.uploads(), count_of(tower.engine, "population"));
    EXPECT_EQ(rows_in(tower.engine, "life_layer"), 500);
}

TEST(LifeTower, RewindingTakesLayersOffAndUploadsNothing) {
    Tower tower({"size=32"});
    History history(tower.engine);
    tower.engine.add_listener(history);
    step(tower.engine, 7);
    const auto low = tower.picture();
    step(tower.engine, 60);
    ASSERT_NE(tower.picture(), low);

    history.seek(7);
    EXPECT_EQ(rows_in(tower.engine, "life_layer"), 8);
    EXPECT_EQ(tower.uploads(), 0);
    EXPECT_EQ(tower.picture(), low);
}

TEST(LifeTower, ALoadedSaveShowsItsOwnTower) {
    Tower tower({"size=32", "layers=12"});
    step(tower.engine, 30);
    const auto saved = tower.picture();
    const Save save = make_save(tower.engine);

    tower.engine.call("life.restart", {});
    step(tower.engine, 30);
    ASSERT_NE(tower.picture(), saved) << "the same generations of another soup";
    load_save(tower.engine, save);
    EXPECT_EQ(tower.picture(), saved);
}

TEST(LifeTower, ShowsTheMiddleOfALargerGrid) {
    const std::string gun = "pattern=life:glider_gun.cells";
    const auto picture_of = [&](const std::string& size) {
        Tower tower({gun, size, "window=70"});
        step(tower.engine, 20);
        return tower.picture();
    };
    EXPECT_EQ(picture_of("size=16384"), picture_of("size=70"));
}

TEST(LifeTower, TheCameraRisesWithItAndRestartBringsANewSoup) {
    Engine engine(life_with({"size=120"}));
    const std::string first = cells_of(engine);
    step(engine, 100);
    EXPECT_NEAR(number_at(engine, "crane/transform.position.y"), 100 * 0.6 * 12 / 120, 1e-4);

    engine.submit(SetAction{"restart", 0, 1});
    engine.step();
    EXPECT_EQ(number_at(engine, "crane/transform.position.y"), 0);
    EXPECT_EQ(rows_in(engine, "life_layer"), 1);
    EXPECT_NEAR(count_of(engine, "population"), 7200, 300);
    EXPECT_NE(cells_of(engine), first);
}

TEST(LifeTower, AFrameTellsTheKeyAndChangesNoHash) {
    Engine engine(life_with({"size=8"}));
    const std::uint64_t hash = engine.hash();

    engine.present(1, 0);

    EXPECT_EQ(rows_in(engine, "local_hud_row"), 1);
    EXPECT_EQ(engine.hash(), hash);
}

TEST(LifeTower, ItsLayersBoundItsMemory) {
    Engine engine(life_with({"size=256", "wrap=true", "rule=B1357/S02468", "layers=400"}));
    step(engine, 100);
    set(engine, "life.layers=10");
    set(engine, "life.rule=B2/S");
    std::uint64_t most = 0;
    for (int tick = 0; tick < 5000; ++tick) {
        engine.step();
        most = std::max(most, engine.control().statistics().bytes);
    }
    ASSERT_GT(count_of(engine, "population"), 5000);
    EXPECT_EQ(rows_in(engine, "life_layer"), 10);
    EXPECT_LT(most, 500 * 8192) << "a tenth of what all the layers would take";
}

} // namespace
} // namespace orrery::test
