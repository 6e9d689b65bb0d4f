#include "engine/module_search.hpp"
#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <orrery/components/gameplay.hpp>

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string weightless = "tick_rate = 10\nsettings.physics.gravity = [0, 0, 0]\n";

/// An engine, and a listener that hears signals where scripts do, in the tick after they are sent.
class Game {
public:
    explicit Game(const std::string& scene) : engine(options(scene)) {}

    void send(const std::string& name, const std::string& target = "") {
        outbox_.emplace_back(name, target);
        engine.step();
    }

    /// Each "TICK NAME", with the tick in which it was sent, and the name of the entity in its
    /// data.
    std::vector<std::string> heard_in(std::uint64_t ticks) {
        step(engine, ticks);
        return std::exchange(heard_, {});
    }

    std::string get(std::string_view path) const {
        const Value value = engine.get(path);
        return value.as<std::string>() != nullptr ? *value.as<std::string>() : to_text(value);
    }
    std::string stage() const { return get("flow.phase") + ' ' + get("flow.level"); }
    bool has(std::string_view name) const { return static_cast<bool>(engine.world().find(name)); }

private:
    EngineOptions options(const std::string& scene) {
        folder_.write("one.toml", R"(
            [[entity]]
            name = "task"
            objective = { counts = "coin", goal = 2, fails_on = "hurt" }
            timer.seconds = 5
            [[entity]]
            name = "crate"
            transform = {}
            body = {}
            collider = {})");
        folder_.write("two.toml", R"(
            [[entity]]
            name = "task"
            objective.counts = "key"
            [[entity]]
            name = "hero"
            character = {})");
        EngineOptions result = options_for("");
        result.scene = read_scene(folder_.write("game.toml", scene));
        return module_.in(result);
    }

    void talk(const Tick& tick, World world, Write<Signal> signals) {
        signals.each([&](std::uint32_t, const Signal& signal) {
            const std::string name(world.text(signal.name));
            if (signal.sender || name.starts_with("flow.")) {
                const bool names_one = signal.data.tag() == ORR_TAG_ENTITY;
                heard_.push_back(std::to_string(tick.number - 1) + ' ' + name +
                                 (names_one ? ' ' + world.label(signal.data.entity()) : ""));
            }
        });
        for (const auto& [name, target] : std::exchange(outbox_, {})) {
            signals.emit({.name = world.store(name), .target = world.find(target)});
        }
    }

    TemporaryFolder folder_;
    std::vector<std::string> heard_;
    std::vector<std::pair<std::string, std::string>> outbox_;
    InlineModule module_{"talker", [this](Setup& setup) {
                             setup.system(
                                 "talk", Phase::logic,
                                 [this](const Tick& tick, World world, Write<Signal> signals) {
                                     talk(tick, world, signals);
                                 });
                         }};

public:
    Engine engine;
};

/// A sensor from x = -1 to 1, and a ball that is in it from 1.25 s to 4.25 s. Physics looks at
/// the start of a step, and that of tick 14 is at 1.3 s.
std::string crossing(const std::string& trigger) {
    return weightless + R"(
        [[entity]]
        name = "ball"
        transform.position = [-2.75, 0, 0]
        velocity.linear = [1, 0, 0]
        body = {}
        collider.radius = 0.5
        [[entity]]
        name = "zone"
        transform = {}
        collider = { shape = "box", half_extents = [1, 1, 1], sensor = true }
        trigger = { enter = "in", leave = "out")" +
           trigger + "}\n";
}

TEST(Triggers, SignalWhoEntersAndLeaves) {
    Game game(crossing(""));
    EXPECT_THAT(game.heard_in(30), ElementsAre("0 flow.playing", "14 in ball"));
    EXPECT_EQ(game.get("zone/trigger.inside"), "1");
    EXPECT_THAT(game.heard_in(20), ElementsAre("44 out ball"));
    EXPECT_EQ(game.get("zone/trigger.inside"), "0");

    set(game.engine, "ball/transform.position.x=0");
    EXPECT_THAT(game.heard_in(3), ElementsAre("51 in ball"));
    game.engine.submit(DespawnEntity{"ball"});
    EXPECT_THAT(game.heard_in(3), ElementsAre("54 out 0v1"));
}

TEST(Triggers, ThatSignalOnceGoOnCounting) {
    Game game(crossing(", once = true"));
    EXPECT_EQ(game.heard_in(50).size(), 3);
    set(game.engine, "ball/transform.position.x=0");
    EXPECT_THAT(game.heard_in(30), IsEmpty());
    EXPECT_EQ(game.get("zone/trigger.entries") + game.get("zone/trigger.exits"), "22");
}

TEST(Triggers, CountABodyOfTwoCollidersOnce) {
    Game game(crossing("") + R"(
        [[entity]]
        parent = "ball"
        transform.position = [-1, 0, 0]
        collider.radius = 0.5)");
    step(game.engine, 30);
    EXPECT_EQ(game.get("zone/trigger.inside"), "1");
    EXPECT_EQ(game.get("zone/trigger.visitors[1].body"), "0v1");
    EXPECT_THAT(game.heard_in(30), ElementsAre("0 flow.playing", "14 in ball", "54 out ball"));
}

TEST(Triggers, GiveAPickupToOneOfTwoThatTouchItTogether) {
    Game game(crossing(", despawn = true") + R"(
        [[entity]]
        name = "rival"
        transform.position = [2.75, 0, 0]
        velocity.linear = [-1, 0, 0]
        body = {}
        collider.radius = 0.5)");
    EXPECT_THAT(game.heard_in(20), ElementsAre("0 flow.playing", "14 in ball"));
    EXPECT_FALSE(game.has("zone"));
}

TEST(Timers, AreUpAfterWholeTicks) {
    Game game(weightless + R"(entity = [
        { timer = { seconds = 0.34, signal = "beat", repeat = true, data = { entity = "brief" } } },
        { name = "once", timer = { seconds = 0.45, signal = "once" } },
        { name = "brief", timer = { seconds = 0.8, despawn = true } }])");
    EXPECT_THAT(game.heard_in(7),
                ElementsAre("0 flow.playing", "3 beat brief", "5 once", "6 beat brief"));
    EXPECT_EQ(game.get("once/timer.state"), "done");
    EXPECT_TRUE(game.has("brief"));
    game.engine.step();
    EXPECT_FALSE(game.has("brief"));
}

TEST(Timers, StartAndStopOnSignalsThatAreForThem) {
    Game game(
        weightless + R"(entity = [{ name = "other" }, { name = "fuse", hud = {}, timer = )" +
        R"({ seconds = 2, start = "go", stop = "halt", signal = "bang", text = "{seconds}!" } }])");
    game.send("go", "other");
    EXPECT_EQ(game.get("fuse/timer.state"), "waiting");
    game.send("go", "fuse");
    step(game.engine, 9);
    EXPECT_EQ(game.get("fuse/hud.text"), "2!");
    game.send("halt");
    EXPECT_THAT(game.heard_in(38), ElementsAre("0 flow.playing"));
    EXPECT_EQ(game.get("fuse/hud.text"), "1!");
    game.send("go");
    EXPECT_THAT(game.heard_in(40), ElementsAre("71 bang"));
}

TEST(Objectives, FollowOneAnotherAndTheOptionalOnesDecideNothing) {
    Game game(weightless + R"(entity = [
        { name = "a", hud = {}, objective = { text = "{count}/{goal}", counts = "coin", goal = 2, signal = "rich" } },
        { name = "b", hud = {}, objective = { text = "Pay", start = "rich", counts = "coin" } },
        { name = "c", objective = { counts = "gem", fails_on = "coin", optional = true } }])");
    EXPECT_EQ(game.get("a/hud.text") + game.get("b/hud.hidden"), "0/2true");
    game.send("coin");
    EXPECT_EQ(game.get("a/hud.text") + game.get("c/objective.state"), "1/2failed");
    game.send("coin");
    game.engine.step();
    EXPECT_EQ(game.get("b/objective.state") + game.get("b/hud.hidden"), "activefalse");
    game.send("coin");
    EXPECT_THAT(game.heard_in(1), ElementsAre("0 flow.playing", "2 rich", "4 flow.won"));

    game.send("flow.restart");
    game.engine.step();
    EXPECT_EQ(game.stage() + ' ' + game.get("a/hud.text"), "playing 0 0/2");
}

const std::string two_levels = weightless + R"(
    actions.go = ["key:enter"]
    input = [{ tick = 3, action = "go", player = 2, hold = 100 }]
    settings.flow = { phase = "title", action = "go", levels = ["one.toml", "two.toml"] }
    entity = [{ name = "banner", hud = {}, shown_in = ["title", "lost"] }]
)";

TEST(Flow, GoesFromTheTitleThroughTheLevelsAndBack) {
    Game game(two_levels);
    EXPECT_EQ(game.get("banner/hud.hidden") + game.get("entities"), "false1");
    step(game.engine, 3);
    EXPECT_EQ(game.stage() + ' ' + game.get("banner/hud.hidden"), "playing 0 true");
    EXPECT_EQ(game.get("task/timer.ticks_left"), "50");
    game.engine.submit(
        SpawnEntity{{{parse_assignment("name='shot'"), parse_assignment("level_member={}")}}});
    game.send("flow.next");
    game.send("coin");
    game.send("coin");
    EXPECT_EQ(game.stage() + ' ' + game.get("flow.since"), "won 0 6");
    game.send("flow.lose");
    EXPECT_TRUE(game.stage() == "won 0" && game.has("crate") && game.has("shot"));

    game.send("flow.next");
    EXPECT_EQ(game.stage() + ' ' + game.get("task/objective.counts"), "playing 1 key");
    EXPECT_FALSE(game.has("crate") || game.has("shot"));
    game.send("key");
    EXPECT_EQ(game.get("hero/body.kind"), "kinematic");
    game.send("flow.next");
    EXPECT_EQ(game.stage() + ' ' + game.get("entities"), "title 0 1");
}

TEST(Flow, MakesALostLevelAnewAndObeysItsFields) {
    Game game(two_levels);
    step(game.engine, 3);
    const Entity crate = game.engine.world().find("crate");
    game.send("coin");
    game.send("hurt");
    game.send("coin");
    EXPECT_EQ(game.stage() + ' ' + game.get("task/objective.count"), "lost 0 1");
    set(game.engine, "flow.phase=playing");
    game.engine.step();
    EXPECT_EQ(game.stage() + ' ' + game.get("task/objective.count"), "playing 0 0");
    EXPECT_NE(game.engine.world().find("crate"), crate);

    set(game.engine, "flow.level=1");
    EXPECT_THAT(game.heard_in(2), ElementsAre("0 flow.title", "3 flow.playing", "5 flow.lost",
                                              "7 flow.playing", "8 flow.playing"));
    EXPECT_TRUE(game.has("hero"));
    game.send("flow.quit");
    EXPECT_EQ(game.stage(), "title 0");
}

TEST(Flow, MayBeginInALevel) {
    const Game game("settings.flow = { level = 1, levels = ['one.toml', 'two.toml'] }");
    EXPECT_EQ(game.get("hero/body.kind"), "kinematic");
}

TEST(WalkControls, AreNoFasterAslantAndStopWithThePlay) {
    Game game(weightless + R"(
        actions = { east = [], south = [] }
        input = [{ tick = 1, action = "east", player = 1, hold = 9 }, { tick = 2, action = "south", player = 1, hold = 9 }]
        entity = [{ name = "hero", character = {}, walk_controls = { x = "east", z = "south", speed = 2, player = 1 } }])");
    game.engine.step();
    EXPECT_EQ(game.get("hero/character.walk"), "[2, 0, 0]");
    game.send("flow.win");
    EXPECT_NEAR(number_at(game.engine, "hero/character.walk.z"), std::sqrt(2), 1e-6);
    game.engine.step();
    EXPECT_EQ(game.get("hero/character.walk"), "[0, 0, 0]");
}

TEST(Gameplay, NamesTheCauseOfAMistake) {
    for (const auto& [scene, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"entity = [{ name = 'a', trigger = {}, collider = {} }]", "\"a\": a trigger needs"},
             {"entity = [{ name = 'a', walk_controls = {} }]", "\"a\": walk_controls needs"},
             {"actions.jump = []\nentity = [{ character = {}, walk_controls.jump = 'jumb' }]",
              "walk_controls: the scene has no action \"jumb\"; did you mean \"jump\"?"},
             {"settings.flow.action = 'go'", "flow.action: the scene has no action \"go\""},
             {"entity = [{ timer.seconds = -1 }]", "timer.seconds must be at least 0"},
             {"entity = [{ shown_in = ['wan'] }]", "did you mean \"won\""},
             {"settings.flow = { level = 1, levels = ['one.toml'] }", "flow.level is 1"},
             {"settings.flow.levels = ['three.toml']", "three.toml"},
             {"settings.flow.levels = ['one.toml']\nentity = [{ name = 'crate' }]", "crate"}}) {
        EXPECT_THAT(error_of([&] { Game(scene).engine.step(); }), HasSubstr(cause));
    }
}

EngineOptions quest() {
    EngineOptions options = options_for("");
    options.scene = read_scene(find_scene("quest"));
    return options;
}

std::vector<std::string> stages_of(Engine& engine, std::uint64_t ticks) {
    std::vector<std::string> stages;
    while (engine.tick() < ticks) {
        engine.step();
        if (engine.get("flow.since").unsigned_integer() == engine.tick()) {
            stages.push_back(
                to_text(Value::List{engine.get("flow.phase"), engine.get("flow.level")}));
        }
    }
    return stages;
}

TEST(Quest, IsWonByItsInput) {
    Engine engine(quest());
    EXPECT_THAT(stages_of(engine, 600), ElementsAre(R"(["playing", 0])", R"(["won", 0])",
                                                    R"(["playing", 1])", R"(["won", 1])"));
}

TEST(Quest, IsLostInTheSeaAndByTheClock) {
    for (const char* dropped : {"jump", "move_x"}) {
        EngineOptions options = quest();
        std::erase_if(options.scene.inputs, [&](const ScriptedInput& input) {
            return input.tick > 380 && input.action == dropped;
        });
        Engine engine(std::move(options));
        EXPECT_EQ(stages_of(engine, 1000).back(), R"(["lost", 1])");
        EXPECT_EQ(number_at(engine, "flow.since") == 380 + 10 * 60, dropped[0] == 'm') << dropped;
    }
}

} // namespace
} // namespace orrery::test
