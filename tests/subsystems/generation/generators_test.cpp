// The recipes of the module "streaming".
#include "chart.hpp"

#include <orrery/abi/heightfield.h>

#include <gmock/gmock.h>

#include <cmath>
#include <set>

namespace orrery::test {
namespace {

using testing::HasSubstr;

class Generators : public testing::Test {
protected:
    [[nodiscard]] Chart chart(const std::string& recipe) const {
        return {engine, "recipe:" + recipe};
    }

    [[nodiscard]] std::span<const float> heights(const std::string& parameters) const {
        const auto& field = *static_cast<const orr_heightfield*>(
            engine.kernel()
                .resources.acquire("recipe:noise_heights?" + parameters, ORR_HEIGHTFIELD_ID)
                .data);
        return {field.heights, std::size_t{field.columns} * field.rows};
    }

    [[nodiscard]] std::string refusal(const std::string& recipe) const {
        return error_of([&] { std::ignore = chart(recipe); });
    }

    Engine engine{options_for("plugins = ['streaming']")};
};

/// Whether a flood from the start reaches all the floor, and none of the border.
bool is_sound(const Chart& map) {
    int reached = 0;
    for (const std::vector<int>& ring : map.flood()) {
        for (const int cell : ring) {
            const int column = cell % map.columns;
            const int row = cell / map.columns;
            const bool inside =
                column > 0 && column < map.columns - 1 && row > 0 && row < map.rows - 1;
            reached += inside ? 1 : 0;
        }
    }
    return reached > 0 && reached == map.floor_cells();
}

class TileMaps : public Generators, public testing::WithParamInterface<std::string> {};

TEST_P(TileMaps, OfAThousandSeedsAllDifferAndHaveEveryFloorCellReachable) {
    std::set<std::string> maps;
    for (int seed = 0; seed < 1000; ++seed) {
        const Chart map = chart(GetParam() + "?seed=" + std::to_string(seed));
        ASSERT_TRUE(is_sound(map)) << seed;
        maps.insert(map.tiles);
    }
    EXPECT_EQ(maps.size(), 1000);
}

TEST_P(TileMaps, AreSoundAtEverySmallSizeAndTheLongestSide) {
    for (const int columns : {3, 4, 5, 6, 9, 1024}) {
        for (const int rows : {3, 4, 5, 8, 13}) {
            for (const auto& [across, down] : {std::pair{columns, rows}, {rows, columns}}) {
                const Chart map = chart(GetParam() + "?columns=" + std::to_string(across) +
                                        "&rows=" + std::to_string(down));
                EXPECT_EQ(std::pair(map.columns, map.rows), std::pair(across, down));
                EXPECT_TRUE(is_sound(map)) << across << " by " << down;
            }
        }
    }
}

TEST_P(TileMaps, AreTheSameForOneSeedWhateverWasMadeBefore) {
    const Chart first = chart(GetParam() + "?seed=18446744073709551615");
    const Engine other(options_for("seed = 5\nplugins = ['streaming']"));
    EXPECT_FALSE(Chart(other, "recipe:" + GetParam() + "?seed=3") == first);
    EXPECT_TRUE(Chart(other, "recipe:" + GetParam() + "?rows=40&seed=18446744073709551615") ==
                first);
}

TEST_P(TileMaps, ThatAreTooLargeAreRefusedWithTheLimit) {
    EXPECT_THAT(refusal(GetParam() + "?columns=1025"),
                HasSubstr("columns must be a whole number from 3 to 1024, not \"1025\""));
    EXPECT_THAT(refusal(GetParam() + "?rows=99999999999"), HasSubstr("from 3 to 1024"));
    EXPECT_THAT(refusal(GetParam() + "?width=9"), HasSubstr("it takes seed, columns, rows"));
}

INSTANTIATE_TEST_SUITE_P(Generators, TileMaps, testing::Values("random_walk", "rooms"),
                         [](const auto& instance) { return instance.param; });

TEST_F(Generators, AWalkDigsItsShareOfWhatLiesWithinTheBorder) {
    EXPECT_EQ(chart("random_walk?columns=22&rows=12&fill=0.25").floor_cells(), 50);
    EXPECT_EQ(chart("random_walk?columns=22&rows=12&fill=0.9&straight=0.95").floor_cells(), 180);
    EXPECT_EQ(chart("random_walk?fill=0").floor_cells(), 1);
}

TEST_F(Generators, RoomsKeepTheirNumberAndSizeAndLoopsOnlyAddCorridors) {
    const std::string recipe = "rooms?columns=90&rows=90&rooms=20&smallest=4&largest=4&loops=";
    const Chart tree = chart(recipe + '0');
    const Chart looped = chart(recipe + '1');
    EXPECT_EQ(tree.count(ORR_TILE_FLOOR), 20 * 4 * 4);
    EXPECT_GT(looped.count(ORR_TILE_CORRIDOR), tree.count(ORR_TILE_CORRIDOR));
    for (std::size_t cell = 0; cell < tree.tiles.size(); ++cell) {
        ASSERT_TRUE(tree.tiles[cell] == ORR_TILE_ROCK || tree.tiles[cell] == looped.tiles[cell]);
    }
    EXPECT_TRUE(is_sound(chart("rooms?rooms=4096&smallest=1&largest=2")));
    EXPECT_THAT(refusal("rooms?rows=10&smallest=9"),
                HasSubstr("smallest must be a whole number from 1 to 8"));
    EXPECT_THAT(refusal("rooms?smallest=5&largest=4"),
                HasSubstr("largest must be a whole number from 5"));
}

std::string chunk(std::int64_t x, std::int64_t z) {
    return "seed=9&cells=6&size=50.1&x=" + std::to_string(x) + "&z=" + std::to_string(z);
}

TEST_F(Generators, HeightsMeetTheirNeighboursBitForBitAtAnyDistance) {
    for (const std::int64_t at : {-100'000'000, -401, -1, 0, 400, 99'999'999}) {
        const std::span here = heights(chunk(at, at));
        const std::span east = heights(chunk(at + 1, at));
        const std::span south = heights(chunk(at, at + 1));
        ASSERT_EQ(here.size(), 49);
        for (std::size_t line = 0; line < 7; ++line) {
            EXPECT_EQ(here[line * 7 + 6], east[line * 7]) << at;
            EXPECT_EQ(here[42 + line], south[line]) << at;
        }
        EXPECT_EQ(std::set(here.begin(), here.end()).size(), 49) << "no detail is lost at " << at;
    }
}

TEST_F(Generators, AHeightDependsOnItsPlaceAndSeedAndNotOnTheChunksSize) {
    const std::span whole = heights("seed=2&cells=8&size=128&x=-200&z=200");
    const std::span quarter = heights("seed=2&cells=8&size=64&x=-399&z=400");
    for (std::size_t row = 0; row <= 4; ++row) {
        for (std::size_t column = 0; column <= 4; ++column) {
            EXPECT_EQ(whole[row * 9 + 4 + column], quarter[2 * row * 9 + 2 * column]);
        }
    }
    EXPECT_NE(whole[0], heights("seed=3&cells=8&size=128&x=-200&z=200")[0]);
}

TEST_F(Generators, OneOctaveIsZeroOnItsLatticeSmoothBetweenAndWithinItsAmplitude) {
    const std::span field = heights("cells=256&size=256&x=-1&wavelength=32&octaves=1&amplitude=10");
    float highest = 0;
    float sharpest = 0;
    for (std::size_t row = 0; row <= 256; ++row) {
        const std::span line = field.subspan(row * 257, 257);
        for (std::size_t column = 1; column < 256; ++column) {
            ASSERT_TRUE(row % 32 != 0 || column % 32 != 0 || line[column] == 0);
            highest = std::max(highest, std::abs(line[column]));
            sharpest = std::max(sharpest,
                                std::abs(line[column - 1] - 2 * line[column] + line[column + 1]));
        }
    }
    EXPECT_GT(highest, 3);
    EXPECT_LE(highest, 10);
    // The ramps differ by at most 2 in value and in slope, and the fade's derivatives reach 1.875
    // and 5.78. A crease would give some 10 / 32.
    EXPECT_LT(sharpest, 10 * (2 * 5.78 + 2 * 2 * 1.875) / (32 * 32));
    EXPECT_THAT(error_of([&] { std::ignore = heights("cells=2049"); }),
                HasSubstr("from 1 to 2048"));
}

} // namespace
} // namespace orrery::test
