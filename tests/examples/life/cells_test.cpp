#include "board.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>
#include <sstream>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Game {
    int size = 0;
    bool wrap = false;
    std::string births = "3";
    std::string survivals = "23";

    [[nodiscard]] Settings settings() const {
        return {fmt::format("size={}", size), fmt::format("wrap={}", wrap),
                fmt::format("rule=B{}/S{}", births, survivals)};
    }

    /// Each living cell adds one to the count of each of its neighbours.
    [[nodiscard]] std::string next(const std::string& cells) const {
        std::string counts(cells.size(), '0');
        for (std::size_t i = cells.find('O'); i != std::string::npos; i = cells.find('O', i + 1)) {
            for (int near = 0; near < 9; ++near) {
                const int x = static_cast<int>(i) % size + near % 3 - 1;
                const int y = static_cast<int>(i) / size + near / 3 - 1;
                if (near != 4 && (wrap || (x >= 0 && x < size && y >= 0 && y < size))) {
                    ++counts[(y + size) % size * size + (x + size) % size];
                }
            }
        }
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::string& living = cells[i] == 'O' ? survivals : births;
            counts[i] = living.find(counts[i]) != std::string::npos ? 'O' : '.';
        }
        return counts;
    }

    void expect_to_follow(Engine& engine, int generations) const {
        std::string expected = cells_of(engine);
        for (int generation = 0; generation <= generations; ++generation) {
            SCOPED_TRACE(testing::PrintToString(settings()) + " at " + std::to_string(generation));
            ASSERT_TRUE(cells_of(engine) == expected);
            ASSERT_EQ(count_of(engine, "population"), std::ranges::count(expected, 'O'));
            engine.step();
            expected = next(expected);
        }
    }
};

std::pair<int, int> extent(Engine& engine) {
    const Value bounds = engine.call("life.bounds", {});
    return {static_cast<int>(*bounds.find("width")->number()),
            static_cast<int>(*bounds.find("height")->number())};
}

std::string active_rule(const Engine& engine) {
    return *engine.get("life.active_rule").as<std::string>();
}

class LifeFiles : public testing::Test {
protected:
    [[nodiscard]] std::string pattern(std::string_view name, std::string_view content) const {
        return "pattern=" + folder.write(name, content);
    }

    [[nodiscard]] std::string refusal(std::string_view name, std::string_view content) const {
        return error_of([&] { const Engine engine(life_with({pattern(name, content)})); });
    }

    TemporaryFolder folder;
    std::string glider = pattern("glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
};

TEST(Life, MatchesGollyOnEverySample) {
    const auto samples = samples_folder();
    if (!samples) {
        GTEST_SKIP() << "ORRERY_SAMPLES names no folder";
    }
    std::istringstream table(read_file(*samples / "life/expected.tsv"));
    std::string file;
    std::getline(table, file);
    std::string rule;
    int rows = 0;
    int generation = 0;
    int population = 0;
    for (std::pair<int, int> box;
         table >> file >> generation >> population >> box.first >> box.second >> rule; ++rows) {
        SCOPED_TRACE(file + " at " + std::to_string(generation));
        Engine engine(life_with({"size=4096", "pattern=" + (*samples / "life" / file).string()}));
        step(engine, generation);
        EXPECT_EQ(count_of(engine, "population"), population);
        EXPECT_EQ(extent(engine), box);
        EXPECT_EQ(active_rule(engine), rule);
    }
    EXPECT_TRUE(table.eof());
    EXPECT_GT(rows, 40);
}

TEST(Life, MatchesANaiveVersionAtSizesAroundTheEdgesOfStripsAndTiles) {
    for (const int size : {1, 2, 3, 63, 64, 65, 127, 128, 129, 255, 256, 257, 321, 777}) {
        for (const bool wrap : {false, true}) {
            const Game game{size, wrap};
            Engine engine(life_with(game.settings()));
            game.expect_to_follow(engine, 3);
        }
    }
}

TEST(Life, MatchesANaiveVersionAtEveryVectorWidth) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        for (const Game& game : {Game{321, true}, Game{321, false, "368", "0235"}}) {
            Engine engine(life_with(game.settings()));
            game.expect_to_follow(engine, 3);
        }
        hwy::SetSupportedTargetsForTest(0);
    }
}

TEST(Life, MatchesANaiveVersionOnRandomSoupsSizesAndRules) {
    std::mt19937 random(5);
    const auto some_counts = [&] {
        std::string counts = "012345678";
        std::erase_if(counts, [&](char) { return random() % 2 == 0; });
        return counts;
    };
    for (std::size_t round = 0; round < fuzz_operations(40); ++round) {
        const Game game{static_cast<int>(1 + random() % (round % 8 < 2 ? 400 : 140)),
                        round % 2 == 0, some_counts(), some_counts()};
        EngineOptions options = life_with(game.settings());
        options.scene.seed = round;
        options.threads = 2;
        Engine engine(std::move(options));
        game.expect_to_follow(engine, 4);
    }
}

TEST_F(LifeFiles, ACellWakesTheEmptyTilesAroundItAndB0WakesThemAll) {
    const int size = 300;
    for (const auto* rows : {"o299$299bo!", "299bo299$o!", "o255$127bo44$150bo148bo!"}) {
        for (const Game& game : {Game{size, true, "1", ""}, Game{size, false, "1", "1"},
                                 Game{size, false, "0", "8"}}) {
            Settings settings = game.settings();
            settings.push_back(pattern("dots.rle", rows));
            Engine engine(life_with(settings));
            game.expect_to_follow(engine, 2);
        }
    }
}

TEST_F(LifeFiles, AGliderGoesRoundAWrappedGridAndBecomesABlockAtADeadEdge) {
    const int size = 333;
    Engine wrapped(life_with({glider, "size=333", "wrap=true"}));
    const std::string start = cells_of(wrapped);
    step(wrapped, std::uint64_t{4} * size);
    EXPECT_TRUE(cells_of(wrapped) == start);

    Engine walled(life_with({glider, "size=333"}));
    step(walled, std::uint64_t{4} * size);
    EXPECT_EQ(count_of(walled, "population"), 4);
    EXPECT_EQ(extent(walled), std::pair(2, 2));
}

TEST_F(LifeFiles, OnlyTilesThatLiveTakeRowsAndOnlyThoseThatChangeAreHashed) {
    Engine engine(life_with({glider, "size=16384", "layers=0"}));
    step(engine, 2200);
    EXPECT_EQ(rows_in(engine, "life_cells"), 64) << "it has left several tiles behind";

    const auto blocks_hashed_for = [&](const std::string& setting) {
        Engine world(life_with({setting, "size=16384", "layers=0"}));
        (void)world.hash();
        const std::uint64_t before = world.control().statistics().blocks_hashed;
        world.step();
        (void)world.hash();
        return world.control().statistics().blocks_hashed - before;
    };
    const std::uint64_t idle = blocks_hashed_for(pattern("empty.rle", "x = 0, y = 0\n!"));
    EXPECT_EQ(blocks_hashed_for(pattern("still.rle", "2o$2o9000$2o$2o!")), idle);
    EXPECT_EQ(blocks_hashed_for(pattern("one.rle", "2o$2o9000$40b3o!")), idle + 1);
}

TEST_F(LifeFiles, EveryWayToSaveAGliderGivesTheSameCells) {
    using namespace std::string_literals;
    const std::vector<std::pair<std::string, std::string>> files{
        {"bare.rle", "bo$2bo$3o!"},
        {"crlf.RLE", "\xef\xbb\xbf#N G\r\n\r\nx=3,y=3,rule=b3/s23\r\nbob$b\r\nbo$ooo!\r\nnotes"},
        {"cr.rle", "#CXRLE Pos=-1,-1\r  x = 0, y = 0, rule = 23/3\r 1b o $ 2b o $ 3\ro !"},
        {"open.rle", "x = 3, y = 3, rule = Life\n.A$2.A$3A\n\x1a"},
        {"margin.rle", "x = 30, y = 9\n2$11bo$12bo$10b3o5b3$!"},
        {"wide.rle", "\xff\xfe"
                     "b\0o\0$\0002\0b\0o\0$\0\r\0\n\0003\0o\0!\0"s},
        {"a.cells", "!Name: G\n!\n.O\n..O  \nOOO"},
        {"b.cells", "\r\n  ..*.\r\n  ...*\r\n  .***\r\n\r\n"},
        {"a.lif", "#Life 1.06\r\n1000 -1\r\n1001\t0\r\n\r\n 999 +1\r\n1000, 1\r\n1001 1\r\n1001 1"},
        {"b.life", "#Life 1.05\n#D G\n#N\n#P -1 -1\n.*\n#P -1 0\n..*\n***\n"},
        {"rle.lif", "#C misnamed\nx = 3, y = 3\nbo$2bo$3o!"}};
    for (const auto& [name, content] : files) {
        const Engine engine(life_with({pattern(name, content), "size=5"}));
        EXPECT_EQ(cells_of(engine), ".......O.....O..OOO......") << name;
        EXPECT_EQ(count_of(engine, "population"), 5) << name;
    }
}

TEST_F(LifeFiles, TheRuleOfTheFileAppliesUnlessOneIsSet) {
    const std::string high = pattern("high.rle", "x = 3, y = 3, rule = S32/B63\n3o2$3o!");
    Engine engine(life_with({high}));
    EXPECT_EQ(active_rule(engine), "B36/S23");
    engine.step();
    EXPECT_EQ(count_of(engine, "population"), 5);

    Engine overruled(life_with({high, "rule=23/3"}));
    overruled.step();
    EXPECT_EQ(count_of(overruled, "population"), 4);

    const std::string torus = pattern("torus.rle", "x = 1, y = 1, rule = B3/S23:T9,9\no!");
    EXPECT_EQ(active_rule(Engine(life_with({torus, "rule=B2/S"}))), "B2/S");
}

TEST_F(LifeFiles, AnEditOfTheRuleKeepsTheCellsAndOneOfTheSizeOrThePatternStartsAgain) {
    Engine engine(life_with({glider}));
    step(engine, 9);
    set(engine, "life.rule=B2/S");
    Game{128, false, "2", ""}.expect_to_follow(engine, 2);
    EXPECT_EQ(count_of(engine, "generation"), 12);

    set(engine, "life.size=3");
    engine.step();
    EXPECT_EQ(cells_of(engine), ".O...OOOO");
    EXPECT_EQ(count_of(engine, "generation"), 0);
    EXPECT_EQ(rows_in(engine, "life_layer"), 1);

    set(engine, "life.size=100");
    set(engine, "life.pattern=life:glider_gun.cells");
    set(engine, "life.rule=\"\"");
    step(engine, 31);
    EXPECT_EQ(count_of(engine, "population"), 36 + 5);
}

TEST_F(LifeFiles, AMalformedPatternIsRefusedWithItsLine) {
    const std::vector<std::array<std::string, 3>> cases{
        {"a.rle", "#C a\nx = 3, y = 2\nbo$\n2bq!", "line 4: \"q\" is none of"},
        {"a.rle", "#C a\r\nx = 3, z = 2\r\no!", "line 2: a header reads like"},
        {"a.rle", "x = -3, y = 2\no!", "line 1: a header reads like"},
        {"a.rle", "x = 3, y = 3\nbo$2bo$", "line 2: the cells do not end with"},
        {"a.rle", "x = 3, y = 1\n0o!", "line 2: a count must be 1 or more"},
        {"a.rle", "\n99999999999999999999o!", "line 2: a number is too large; life.size"},
        {"a.rle", "", "line 1: the file ends before any cell"},
        {"a.rle", "[M2] (golly 3.3)\n", "line 1: the macrocell format"},
        {"a.rle", "\x89PNG\r\n", R"(line 1: "\x89" is none of)"},
        {"a.rle", std::string("o\0!\0", 4), "line 1: this is not valid UTF-16, or lacks its byte"},
        {"a.cells", "!a\n.O\n.#.\n", "line 3: \"#\" is neither"},
        {"a.cells", " O\n  O\nOOO\n", "line 2: its indent differs"},
        {"a.lif", "#Life 1.06\n0 0\n1\n", "line 3: a place is two whole numbers"},
        {"a.lif", "#Life 1.06\n0 0.5\n", "line 2: a place is two whole numbers"},
        {"a.lif", "#Life 1.06\n0 -2147483648\n", "line 2: a number is too large"}};
    for (const auto& [name, content, message] : cases) {
        EXPECT_THAT(refusal(name, content), AllOf(HasSubstr(name), HasSubstr(message)));
    }
}

TEST_F(LifeFiles, AnUnsupportedRuleIsRefusedByName) {
    for (const std::string rule : {"B2-a/S12", "B3/S239", "345/2/4", "B2/S34H", "WireWorld", "3"}) {
        EXPECT_THAT(refusal("a.rle", "#C a\nx = 1, y = 1, rule = " + rule + "\no!"),
                    HasSubstr("a.rle: line 2: the rule \"" + rule + "\" is not supported"));
    }
    EXPECT_THAT(refusal("a.rle", "x = 2, y = 1, rule = LifeHistory\nAB!"),
                HasSubstr("line 1: the rule \"LifeHistory\""));
    EXPECT_THAT(refusal("a.rle", "x = 1, y = 1, rule = B3/S23:T9,9\no!"), HasSubstr("life.wrap"));
    EXPECT_THAT(error_of([] { const Engine engine(life_with({"rule=B9/S"})); }),
                HasSubstr("life.rule: the rule \"B9/S\""));
}

TEST_F(LifeFiles, WhatIsTooLargeIsRefusedWithTheLimitAndItsSetting) {
    EXPECT_THAT(refusal("a.rle", "129o!"),
                HasSubstr("129 by 1 cells, and life.size is 128; raise life.size to 129"));
    EXPECT_THAT(refusal("a.lif", "-999999999 0\n999999999 0"), HasSubstr("at most 16384"));
    EXPECT_THAT(refusal("a.rle", std::string(64 << 20, ' ') + "o!"), HasSubstr("64 MiB at most"));
    EXPECT_THAT(error_of([] { const Engine engine(life_with({"size=16385"})); }),
                AllOf(HasSubstr("life.size"), HasSubstr("16384")));
}

} // namespace
} // namespace orrery::test
