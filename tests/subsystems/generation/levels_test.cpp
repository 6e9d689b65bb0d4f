// The floors and walls that `tile_level` builds.
#include "chart.hpp"

#include <orrery/components/character.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/components/tile_level.hpp>
#include <orrery/physics.hpp>
#include <orrery/recipe.hpp>

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr double cell = 1.5;
constexpr DVec3 corner{20'000, 3, -7};

EngineOptions level_of(const std::string& recipe, const std::string& more = "", int seed = 7) {
    return options_for("seed = " + std::to_string(seed) + R"(
        [[entity]]
        name = "level"
        transform.position = [20000, 3, -7]
        tile_level = { cell_size = 1.5, wall_height = 2, map = "recipe:)" +
                       recipe + "\" }\n" + more);
}

TileLevelState state_of(const Engine& engine) {
    return *Read<TileLevelState>(engine.world()).find(engine.world().find("level"));
}

Chart chart_of(const Engine& engine) {
    return {engine, std::string(engine.world().text(state_of(engine).map.name))};
}

DVec3 middle_of(const Chart& map, int index) {
    const int row = index / map.columns;
    return {(index % map.columns + 0.5) * cell, 0, (row + 0.5) * cell};
}

/// The heights of all that a ray from above should meet on a cell.
std::vector<double> surfaces_on(const Chart& map, int column, int row) {
    bool near_floor = false;
    for (int around = 0; around < 9; ++around) {
        near_floor |= map.floor(column - 1 + around % 3, row - 1 + around / 3);
    }
    return near_floor ? std::vector{map.floor(column, row) ? 0.0 : 2.0} : std::vector<double>{};
}

/// Casts through each corner of each cell, a centimetre in, so a gap and an overlap both show.
void expect_colliders_to_match(const Engine& engine, const Chart& map) {
    const Physics physics(*engine.find<orr_physics>());
    physics.refresh();
    for (int row = -2; row < map.rows + 2; ++row) {
        for (int column = -2; column < map.columns + 2; ++column) {
            for (int which = 0; which < 4; ++which) {
                const DVec3 above{column * cell + (which % 2 == 0 ? 0.01 : cell - 0.01), 5,
                                  row * cell + (which < 2 ? 0.01 : cell - 0.01)};
                std::vector<double> met;
                for (const Hit& hit : physics.cast_through({corner + above, -up, 20})) {
                    met.push_back(hit.point.y - corner.y);
                }
                ASSERT_THAT(met, testing::Pointwise(testing::DoubleNear(1e-4),
                                                    surfaces_on(map, column, row)))
                    << "column " << column << " of row " << row;
            }
        }
    }
}

class Levels : public testing::TestWithParam<std::string> {};

TEST_P(Levels, HaveCollidersThatCoverExactlyTheMapWithFewBoxes) {
    const Engine engine(level_of(GetParam()));
    const Chart map(engine, "recipe:" + GetParam() + "?seed=7");
    expect_colliders_to_match(engine, map);

    const TileLevelState state = state_of(engine);
    EXPECT_EQ(state.floor_cells, map.floor_cells());
    EXPECT_EQ(Read<Collider>(engine.world()).size(), state.boxes);
    EXPECT_EQ(Read<Model>(engine.world()).size(), state.boxes);
    EXPECT_LT(state.boxes, state.floor_cells / 2);
}

TEST_P(Levels, TellWhereTheStartAndTheFarthestCellAre) {
    for (int seed = 0; seed < 5; ++seed) {
        const Engine engine(level_of(GetParam(), "", seed));
        const Chart map(engine, "recipe:" + GetParam() + "?seed=" + std::to_string(seed));
        const std::vector<std::vector<int>> rings = map.flood();
        const TileLevelState state = state_of(engine);
        EXPECT_EQ(state.start, middle_of(map, map.start));
        EXPECT_EQ(state.farthest, middle_of(map, std::ranges::min(rings.back())));
        EXPECT_EQ(state.steps, rings.size() - 1);
    }
}

/// The cells from the start to the farthest one, last first.
std::vector<int> way_back(const Chart& map) {
    std::vector<std::vector<int>> rings = map.flood();
    std::vector way{std::ranges::min(rings.back())};
    for (rings.pop_back(); !rings.empty(); rings.pop_back()) {
        way.push_back(*std::ranges::find_if(rings.back(), [&](int other) {
            return length(middle_of(map, other) - middle_of(map, way.back())) < cell * 1.1;
        }));
    }
    return way;
}

TEST_P(Levels, LetACharacterWalkAFoundPathToTheFarthestCellWithoutAStumble) {
    Engine engine(
        level_of(GetParam(), "[[entity]]\nname = 'hero'\ntransform = {}\ncharacter = {}"));
    const Chart map = chart_of(engine);
    const Entity hero = engine.world().find("hero");
    const Write<Transform> transforms(engine.world());
    const Write<Character> characters(engine.world());
    const DVec3 lift = corner + DVec3{0, 0.905, 0};
    edit(engine, [&] { transforms.edit(hero)->position = lift + state_of(engine).start; });

    std::vector<int> way = way_back(map);
    ASSERT_GT(way.size(), 20);
    const auto ticks_at_full_speed =
        static_cast<std::uint64_t>(state_of(engine).steps * cell / 5 * 120);
    while (!way.empty() && engine.tick() < ticks_at_full_speed * 11 / 10) {
        const DVec3 gap = lift + middle_of(map, way.back()) - transforms.find(hero)->position;
        if (length(gap) < 0.3) {
            way.pop_back();
            continue;
        }
        edit(engine, [&] { characters.edit(hero)->walk = normalize(narrow(gap)) * 5; });
        step(engine, 1);
        ASSERT_TRUE(characters.find(hero)->on_ground) << engine.tick();
        ASSERT_NEAR(transforms.find(hero)->position.y, lift.y, 0.002) << engine.tick();
    }
    EXPECT_LT(length(transforms.find(hero)->position - lift - state_of(engine).farthest), 0.3);
}

INSTANTIATE_TEST_SUITE_P(Generators, Levels, testing::Values("random_walk", "rooms"),
                         [](const auto& instance) { return instance.param; });

TEST(Level, TakesTheScenesSeedUnlessItsRecipeHasOne) {
    const auto tiles = [](const std::string& recipe, int seed) {
        return chart_of(Engine(level_of(recipe, "", seed))).tiles;
    };
    EXPECT_NE(tiles("rooms?rows=30", 1), tiles("rooms?rows=30", 2));
    EXPECT_EQ(tiles("rooms?rows=30", 1), tiles("rooms?rows=30&seed=1", 2));
    EXPECT_EQ(tiles("rooms?", 1), tiles("rooms?seed=1", 2));
}

TEST(Level, IsBuiltAgainWhenAFieldChangesAndComesBackWithARewind) {
    Engine engine(level_of("rooms?columns=20&rows=16", R"(
        material.roughness = 0.25
        [[entity]]
        name = "chest"
        parent = "level"
    )"));
    step(engine, 2);
    const Chart first = chart_of(engine);
    const Engine::Snapshot before = engine.snapshot();
    EXPECT_EQ(state_of(engine).builds, 1);

    set(engine, "level/tile_level.variant=1");
    step(engine, 2);
    const std::uint64_t hash = engine.hash();
    EXPECT_EQ(state_of(engine).builds, 2);
    EXPECT_FALSE(chart_of(engine) == first);
    expect_colliders_to_match(engine, chart_of(engine));
    EXPECT_EQ(engine.entity_count(), state_of(engine).boxes + 2);
    EXPECT_EQ(Read<Material>(engine.world()).size(), state_of(engine).boxes + 1);

    engine.restore(before);
    expect_colliders_to_match(engine, first);
    step(engine, 2);
    EXPECT_EQ(engine.hash(), hash);
}

TEST(Level, LosesItsBoxesWithItsMapOrItsComponent) {
    Engine engine(level_of("rooms"));
    set(engine, "level/tile_level.map=''");
    step(engine, 1);
    EXPECT_EQ(engine.entity_count(), 1);

    set(engine, "level/tile_level.map=recipe:random_walk");
    step(engine, 1);
    EXPECT_GT(engine.entity_count(), 1);

    const Write<TileLevel> levels(engine.world());
    edit(engine, [&] { levels.detach(engine.world().find("level")); });
    step(engine, 1);
    EXPECT_EQ(engine.entity_count(), 1);
    EXPECT_EQ(Read<TileLevelState>(engine.world()).size(), 0);
}

/// Floor up to the map's very edge, with a pillar in each cell whose column and row are both odd.
const orr_tile_map* hall(const Load& load) {
    const RecipeParameters given(load.parameters(), {"side", "start"});
    const int side = given.number("side", 5, 0, 5000);
    TileMap map(side, side);
    map.each([&](MapCell at) {
        map.set(at, at.column % 2 == 1 && at.row % 2 == 1 ? Tile::rock : Tile{200});
    });
    const int start = given.number("start", 0, 0, 9);
    map.start = {start, start};
    return map.keep(load);
}

/// Written as a C plugin would, with a start that lies outside it.
const orr_tile_map* flawed(const Load& load) {
    return load.keep(std::array{orr_tile_map{sizeof(orr_tile_map), 1, 1, 4, 0, 0,
                                             load.keep(std::array<std::uint8_t, 1>{1})}});
}

class PluginsGenerator : public testing::Test {
protected:
    InlineModule mason{"mason", [](orrery::Setup& setup) {
                           setup.resources().add_loader<hall>("hall");
                           setup.resources().add_loader<flawed>("flawed");
                       }};

    [[nodiscard]] std::string refusal(const std::string& recipe) const {
        return error_of([&] { const Engine engine(mason.in(level_of(recipe))); });
    }
};

TEST_F(PluginsGenerator, IsBuiltLikeOursAndWalledInAtItsEdge) {
    const Engine engine(mason.in(level_of("hall")));
    const TileLevelState state = state_of(engine);
    EXPECT_EQ(state.floor_cells, 25 - 4);
    EXPECT_EQ(state.steps, 8);
    EXPECT_EQ(state.farthest, (DVec3{4.5 * cell, 0, 4.5 * cell}));
    expect_colliders_to_match(engine, chart_of(engine));
}

TEST_F(PluginsGenerator, ThatBreaksTheLayoutsRulesIsNamedWithTheEntity) {
    EXPECT_THAT(refusal("hall?side=1025"), HasSubstr("from 1 to 1024 columns, not 1025"));
    EXPECT_THAT(refusal("hall?start=1"), HasSubstr("column 1 of row 1, which is not floor"));
    EXPECT_THAT(refusal("flawed"),
                AllOf(HasSubstr("entity \"level\""), HasSubstr("column 4 of row 0")));
    EXPECT_THAT(refusal("noise_heights"),
                AllOf(HasSubstr("entity \"level\""), HasSubstr(ORR_TILE_MAP_ID)));
}

} // namespace
} // namespace orrery::test
