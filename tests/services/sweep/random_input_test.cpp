#include "sweep/input_digest.hpp"
#include "sweep/random_input.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

namespace orrery::sweep {
namespace {

Scene scene_with_actions() {
    return parse_scene(R"(
        [actions]
        jump = ["key:space"]
        walk = ["key:d", "-key:a"]
        gas = ["pad:right_trigger"]
        serve = ["key:s,player=3"]
        unbound = []
    )",
                       "actions.toml", ".");
}

/// The values that each action takes over many seeds, under "ACTION PLAYER".
std::map<std::string, std::set<float>> values_taken(const RandomInput::Options& options) {
    const RandomInput input(scene_with_actions(), options, 600, 60);
    std::map<std::string, std::set<float>> values;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        for (const Journal::Entry& entry : input.script(seed)) {
            const auto& set = std::get<SetAction>(entry.command);
            values[set.action + ' ' + std::to_string(set.player)].insert(set.value);
        }
    }
    return values;
}

TEST(RandomInput, GivesAnActionOnlyWhatItsBindingsCould) {
    using namespace testing;
    EXPECT_THAT(values_taken({}),
                ElementsAre(Pair("gas 0", AllOf(SizeIs(Gt(20U)), Each(AllOf(Ge(0), Le(1))))),
                            Pair("jump 0", ElementsAre(0, 1)), Pair("serve 3", ElementsAre(0, 1)),
                            Pair("walk 0", ElementsAre(-1, 0, 1))));
}

TEST(RandomInput, PressesTheNamedActionsForEachPlayer) {
    using testing::Key;
    EXPECT_THAT(values_taken({2, {"serve", "unbound"}}),
                testing::ElementsAre(Key("serve 3"), Key("unbound 0"), Key("unbound 1")));
}

TEST(RandomInput, MoreTicksAndPlayersOnlyAddToWhatASeedGives) {
    const Script less = RandomInput(scene_with_actions(), {}, 300, 60).script(5);
    Script more = RandomInput(scene_with_actions(), {2}, 900, 60).script(5);
    EXPECT_GT(more.size(), less.size());
    std::erase_if(more, [](const Journal::Entry& entry) {
        return entry.tick > 300 || std::get<SetAction>(entry.command).player == 1;
    });
    EXPECT_EQ(digest_of(more), digest_of(less));
    EXPECT_NE(digest_of(RandomInput(scene_with_actions(), {}, 300, 60).script(6)), digest_of(less));
}

} // namespace
} // namespace orrery::sweep
