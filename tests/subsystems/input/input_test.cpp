#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view actions = R"(
    [actions]
    jump = ["key:space", "key:W", "pad:a", "key:enter,player=1"]
    steer = ["key:d", "-key:a", "pad:left_x,dead_zone=0.2"]
    look = ["mouse:x,scale=0.5"]
)";

class Input : public testing::Test {
protected:
    void SetUp() override { start(options_for(actions)); }

    void start(const EngineOptions& options) { engine.emplace(listener.in(options)); }

    void feed(std::string_view control, float value, std::uint32_t device = 0) {
        const orr_input& devices = *engine->find<orr_input>();
        devices.feed(&devices, to_abi(control), device, value);
    }

    void tap(std::string_view control) {
        feed(control, 1);
        feed(control, 0);
    }

    float next_value(std::string_view action, std::uint32_t player = 0) {
        engine->step();
        return input->action(action, player).value;
    }

    std::vector<std::uint64_t> presses;
    std::vector<std::uint64_t> releases;
    std::optional<orrery::Input> input;
    InlineModule listener{"listener", [this](orrery::Setup& setup) {
                              input = setup.input();
                              setup.system("listen", Phase::logic, [this](const Tick& tick) {
                                  if (input->action("jump").pressed()) {
                                      presses.push_back(tick.number);
                                  }
                                  if (input->action("jump").released()) {
                                      releases.push_back(tick.number);
                                  }
                              });
                          }};
    std::optional<Engine> engine;
};

TEST_F(Input, ATapInAFrameThatRunsNoTickAndOneInAFrameThatRunsThreeAreEachSeenOnce) {
    tap("key:space");
    tap("key:space");
    step(*engine, 3);
    step(*engine, 3);
    EXPECT_THAT(presses, ElementsAre(1, 3));
    EXPECT_THAT(releases, ElementsAre(2, 4));
}

TEST_F(Input, AHeldKeyIsOnePressEvenWithASecondKeyForTheSameAction) {
    feed("key:space", 1);
    step(*engine, 2);
    tap("key:w");
    step(*engine, 3);
    engine->find<orr_input>()->release_all(engine->find<orr_input>());
    step(*engine, 3);
    EXPECT_THAT(presses, ElementsAre(1));
    EXPECT_THAT(releases, ElementsAre(6));
}

TEST_F(Input, AnAxisRisesFromZeroAtTheEdgeOfItsDeadZone) {
    feed("pad:left_x", 0.19F);
    EXPECT_EQ(next_value("steer"), 0);
    feed("pad:left_x", 0.3F);
    feed("pad:left_x", -0.4F);
    EXPECT_FLOAT_EQ(next_value("steer"), -0.25F);
    feed("pad:left_x", 1);
    EXPECT_EQ(next_value("steer"), 1);
}

TEST_F(Input, OppositeKeysCancel) {
    feed("key:a", 1);
    EXPECT_EQ(next_value("steer"), -1);
    feed("key:d", 1);
    EXPECT_EQ(next_value("steer"), 0);
}

TEST_F(Input, MouseMotionAddsUpAndCountsForOneTick) {
    feed("mouse:x", 4);
    feed("mouse:x", 6);
    EXPECT_EQ(next_value("look"), 5);
    EXPECT_EQ(next_value("look"), 0);
}

TEST_F(Input, EachGamepadIsAPlayerAndAKeyCanBeGivenToOne) {
    feed("pad:a", 1, 2);
    feed("key:enter", 1);
    EXPECT_EQ(next_value("jump", 0), 0);
    EXPECT_EQ(next_value("jump", 1), 1);
    EXPECT_EQ(next_value("jump", 2), 1);
}

TEST_F(Input, AScriptPressesOnItsTickAndHolds) {
    start(options_for(std::string(actions) + R"(
        [[input]]
        tick = 30
        action = "jump"
        [[input]]
        tick = 5
        action = "jump"
        hold = 10
        [[input]]
        tick = 10
        action = "jump"
        hold = 8
    )"));
    step(*engine, 40);
    EXPECT_THAT(presses, ElementsAre(5, 30));
    EXPECT_THAT(releases, ElementsAre(18, 31));
}

TEST_F(Input, TheJournalHoldsActionsAndAReplayIgnoresDevices) {
    const Engine::Snapshot start = engine->snapshot();
    engine->step();
    feed("key:space", 1);
    step(*engine, 3);
    const std::uint64_t hash = engine->hash();
    ASSERT_EQ(engine->journal().entries().size(), 1);
    EXPECT_EQ(engine->journal().entries()[0].tick, 2);
    EXPECT_EQ(std::get<SetAction>(engine->journal().entries()[0].command).action, "jump");

    engine->restore(start);
    feed("key:d", 1);
    step(*engine, 4);
    EXPECT_EQ(engine->hash(), hash);
    EXPECT_THAT(presses, ElementsAre(2, 2));
}

TEST_F(Input, APlayersOwnFileRebindsAnAction) {
    const TemporaryFolder folder;
    EngineOptions options = options_for(actions);
    rebind(options.scene, folder.write("mine.toml", "[actions]\njump = ['mouse:left']"));
    start(options);
    feed("key:space", 1);
    EXPECT_EQ(next_value("jump"), 0);
    feed("mouse:left", 1);
    EXPECT_EQ(next_value("jump"), 1);

    EXPECT_THAT(
        error_of([&] { rebind(options.scene, folder.write("typo.toml", "[actions]\njmup = []")); }),
        HasSubstr(R"(typo.toml:2: the scene has no action "jmup"; did you mean "jump"?)"));
}

TEST_F(Input, RefusesMoreHeldActionsThanTheLimit) {
    const orr_input& devices = *engine->find<orr_input>();
    const auto hold = [&](int number) {
        const std::string name = std::to_string(number / ORR_MAX_PLAYERS);
        const orr_action_change change{to_abi(name),
                                       static_cast<std::uint32_t>(number % ORR_MAX_PLAYERS), 1};
        edit(*engine, [&] { call(devices, &orr_input::apply, &change); });
    };
    for (int number = 0; number < 8192; ++number) {
        hold(number);
    }
    EXPECT_THAT(error_of([&] { hold(8192); }), HasSubstr("at most 8192 actions can be held"));
    EXPECT_EQ(error_of([&] { hold(5); }), "");
}

} // namespace
} // namespace orrery::test
