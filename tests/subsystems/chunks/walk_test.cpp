#include "country.hpp"

#include "engine/module_search.hpp"

#include <orrery/components/character.hpp>

#include <malloc.h>

namespace orrery::test {
namespace {

/// What the walker of the scene "terrain" did over one kilometre.
struct Kilometre {
    std::size_t ticks = 0;
    std::size_t ticks_in_the_air = 0;
    std::size_t heap_bytes = 0;
    std::uint32_t most_entities = 0;
};

Kilometre walk_to(Engine& engine, double z) {
    const Entity walker = engine.world().find("walker");
    const Read<Transform> transforms(engine.world());
    const Read<Character> characters(engine.world());
    Kilometre walked;
    for (; transforms.find(walker)->position.z > z && walked.ticks < 10000; ++walked.ticks) {
        engine.step();
        walked.ticks_in_the_air += characters.find(walker)->on_ground ? 0 : 1;
        walked.most_entities = std::max(walked.most_entities, engine.entity_count());
    }
    walked.heap_bytes = mallinfo2().uordblks + mallinfo2().hblkhd;
    return walked;
}

TEST(Walk, OfTwentyKilometresKeepsMemoryFlatAndTheWalkerOnTheGround) {
    Scene scene = read_scene(find_scene("terrain"));
    scene.tick_rate = 40;
    Engine engine({.scene = std::move(scene),
                   .overrides = {parse_assignment("walker/observer.reach=100"),
                                 parse_assignment("walker/terrain_walker.speed=12")},
                   .threads = 1});
    std::vector<Kilometre> walked;
    for (int kilometre = 1; kilometre <= 20; ++kilometre) {
        walked.push_back(walk_to(engine, -1000.0 * kilometre));
        ASSERT_LT(walked.back().ticks, 4200) << "in kilometre " << kilometre;
        EXPECT_LT(walked.back().ticks_in_the_air, 60) << "in kilometre " << kilometre;
        EXPECT_LT(walked.back().most_entities, 2000);
    }
    const orr_state& state = engine.world().abi();
    EXPECT_EQ(state.row_count(&state, engine.reader().table("chunk_change").id), 0);

    // The cache of recipes is full by the tenth. Ten more would add over 3 MB of heights alone.
    EXPECT_LT(walked[19].heap_bytes, walked[9].heap_bytes + 1'000'000);
}

TEST(Walk, IntoAPondUnfoldsFishThatCanBeCaughtAndStayCaught) {
    Engine engine({.scene = read_scene(find_scene("terrain")),
                   .overrides = {parse_assignment("walker/observer.reach=70"),
                                 parse_assignment("walker/terrain_walker.speed=0")},
                   .threads = 1});
    const Read<Transform> transforms(engine.world());
    const Read<Fold> folds(engine.world());
    ASSERT_NE(folds.size(), 0);
    DVec3 pond;
    folds.each([&](std::uint32_t slot, const Fold&) { pond = transforms.at(slot)->position; });
    const auto visit = [&](double east) {
        set(engine, "walker/transform.position=[" + std::to_string(pond.x + east) + ", 0, " +
                        std::to_string(pond.z) + ']');
        step(engine, 2);
    };
    const auto fish_in_pond = [&] {
        int count = 0;
        Read<FoldPart>(engine.world()).each([&](std::uint32_t, const FoldPart& part) {
            count += transforms.find(part.whole)->position == pond ? 1 : 0;
        });
        return count;
    };

    visit(3);
    EXPECT_EQ(fish_in_pond(), 12);
    engine.submit(SetAction{"catch", 0, 1});
    engine.step();
    const double caught = number_at(engine, "walker/terrain_walker.fish_caught");
    EXPECT_GT(caught, 0);
    visit(1000);
    EXPECT_EQ(fish_in_pond(), 0);
    visit(0);
    EXPECT_EQ(fish_in_pond(), 12 - caught);
}

/// The heights of a character that crosses four seams at a slant, and then stands.
std::vector<double> heights_from(double origin) {
    Country country(R"(
        settings.streaming = { chunk_size = 16, ground = "recipe:noise_heights?amplitude=0&cells=8" }
        [[entity]]
        name = "eye"
        character.walk = [4, 0, 3]
        observer.reach = 12
        transform.position = [)" +
                    std::to_string(origin + 1) + ", 0.905, " + std::to_string(2 - origin) + ']');
    std::vector<double> heights;
    for (int tick = 0; tick < 1500; ++tick) {
        if (tick == 1320) {
            set(country.engine, "eye/character.walk=[0, 0, 0]");
        }
        country.engine.step();
        heights.push_back(number_at(country.engine, "eye/transform.position.y"));
    }
    EXPECT_NEAR(number_at(country.engine, "eye/transform.position.x"), origin + 1 + 44, 0.05);
    EXPECT_EQ(heights.back(), heights[1400]);
    return heights;
}

TEST(Walk, OverSeamsIsAsSmoothTwentyKilometresOutAsAtTheOrigin) {
    const std::vector near = heights_from(0);
    EXPECT_THAT(near, testing::Each(testing::DoubleNear(0.905, 1e-3)));
    EXPECT_THAT(heights_from(20000), testing::Pointwise(testing::DoubleNear(1e-5), near));
}

} // namespace
} // namespace orrery::test
