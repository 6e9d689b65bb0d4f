#include "support/files.hpp"
#include "support/process.hpp"

#include "engine/module_search.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

/// Runs the scene with other input in place of its own.
Finished play(const std::string& input, std::vector<std::string> arguments) {
    const std::filesystem::path built_in = find_scene("dungeon");
    const std::string scene = read_file(built_in);
    const TemporaryFolder folder;
    arguments.insert(arguments.begin(),
                     {"run",
                      folder.write("game.toml", scene.substr(0, scene.find("[[input]]")) + input),
                      "--assets", built_in.parent_path(), "--json"});
    return run_orrery(arguments);
}

TEST(Dungeon, TheGuideLeadsThroughLevelAfterLevelOfEitherGenerator) {
    for (const std::string generator : {"rooms", "random_walk"}) {
        const Finished run =
            play("[[input]]\ntick = 1\naction = 'guide'\nhold = 4000",
                 {"--set", "level/tile_level.map=recipe:" + generator + "?columns=20&rows=20",
                  "--ticks", "4000", "--assert", "hero/transform.position.y > 0.89", "--expect",
                  "dungeon.crystals >= 2", "--expect", "level/tile_level_state.builds >= 3"});
        EXPECT_EQ(run.status, 0) << run;
    }
}

TEST(Dungeon, AWallStopsTheHeroAndTheCameraFollows) {
    // One room, whose floor reaches from 1.5 m to 9 m.
    const Finished run =
        play("[[input]]\ntick = 1\naction = 'move_x'\nhold = 600",
             {"--set", "level/tile_level.map=recipe:rooms?columns=7&rows=7&smallest=5", "--expect",
              "hero/transform.position.x > 8.69 and hero/transform.position.x < 8.7", "--expect",
              "camera/transform.position.x > 8.69", "--expect", "dungeon.crystals == 0"});
    EXPECT_EQ(run.status, 0) << run;
}

TEST(Dungeon, AnotherSeedPutsTheGoalElsewhere) {
    const auto goal = [](const std::string& seed) {
        return run_orrery({"run", "dungeon", "--ticks", "0", "--seed", seed, "--json", "--get",
                           "goal/transform.position"})
            .text("values");
    };
    EXPECT_EQ(goal("4"), goal("4"));
    EXPECT_NE(goal("4"), goal("5"));
}

TEST(Dungeon, ThatIsTooLargeIsRefusedWithTheLimit) {
    const Finished run =
        run_orrery({"run", "dungeon", "--set", "level/tile_level.map=recipe:rooms?rows=5000"});
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.errors, HasSubstr("rows must be a whole number from 3 to 1024"));
}

} // namespace
} // namespace orrery::test
