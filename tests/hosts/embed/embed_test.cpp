// liborrery, through its headers alone.
#include "from_c.h"
#include "support/process.hpp"

#include <orrery/embed.hpp>
#include <orrery/physics.hpp>
#include <orrery/plugin.hpp>

#include <gmock/gmock.h>

#include <cfenv>
#include <clocale>
#include <future>
#include <sstream>

namespace orrery::test {
namespace {

using embed::Engine;
using namespace std::chrono_literals;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* falling_ball = R"(
    [[entity]]
    name = "ball"
    transform.position = [0, 10, 0]
    body = {}
    collider = { shape = "sphere", radius = 0.5 }
)";

std::string hash_of_run(Arguments arguments) {
    arguments.insert(arguments.begin(), {"run", "--json"});
    return run_orrery(arguments).text("hash");
}

std::string error_of(const std::function<void()>& body) {
    try {
        body();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

std::string refusal_of(const embed::Options& options) {
    return error_of([&] { const Engine engine(options); });
}

Engine balls(std::uint64_t seed = 42) {
    return Engine({.scene = "balls", .seed = seed, .threads = 1});
}

std::uint64_t hash_after(Engine engine, std::uint64_t ticks) {
    engine.step(ticks);
    return engine.hash();
}

// A plugin that is part of the program, and an interface that the program offers it.
struct Scale {
    std::uint32_t struct_size = sizeof(Scale);
    std::int32_t factor = 3;
};
ORRERY_INTERFACE(Scale, "test.scale/1");

struct Purse {
    std::int32_t coins = 0;
};
ORRERY_REFLECT(Purse, "purse", ORR_TABLE_SINGLETON, 0, coins);

struct Payment {
    std::int32_t coins = 1;
};
ORRERY_STRUCT(Payment, coins);

struct Bank {
    using Needs = Interfaces<Scale>;

    explicit Bank(Setup& setup) {
        setup.warn("open for business");
        setup.command(
            "pay", "Pays in.",
            [factor = setup.get<Scale>().factor](const Payment& paid, Write<Purse> purse) {
                return Payment{purse.edit().coins += paid.coins * factor};
            });
    }
};

struct Forgetful {
    static constexpr Kind kind = Kind::inexact;
    explicit Forgetful(Setup& /*setup*/) {}
};

TEST(Embed, GivesACProgramTheHashOfOrreryRunAndTheHeightOfAFreeFall) {
    const TemporaryFolder folder;
    const std::string scene = folder.write("fall.toml", falling_ball);
    SeenFromC seen{};
    Cause cause;
    ASSERT_EQ(run_from_c(to_abi(scene), &seen, &cause), ORR_OK) << message(cause);

    EXPECT_EQ(hash_text(seen.hash), hash_of_run({scene, "--ticks", "60"}));
    EXPECT_EQ(seen.hash_after_restore, seen.hash);
    EXPECT_NEAR(seen.height_in_table, 10 - 9.81 / 2 * 0.5 * 0.5, 0.02);
    EXPECT_EQ(seen.height_by_path, seen.height_in_table);
}

TEST(Embed, TakesOptionsAsTheCommandLineDoes) {
    const Engine engine({.scene = "balls",
                         .seed = 5,
                         .threads = 2,
                         .plugins = {"spinner"},
                         .uses = {"animation=none"},
                         .sets = {"balls.count=7", "tick_rate=60", "floor/spin={}"}});
    EXPECT_EQ(hash_text(engine.hash()),
              hash_of_run({"balls", "--ticks", "0", "--seed", "5", "--plugin", "spinner", "--use",
                           "animation=none", "--set", "balls.count=7", "--set", "tick_rate=60",
                           "--set", "floor/spin={}"}));
}

TEST(Embed, ShowsTablesInPlaceAndFindsInterfaces) {
    Engine engine({.scene_text = falling_ball});
    const Entity other = engine.spawn({"name=other", "transform.position=[5, 0, 0]"});
    engine.set("ball/transform.position.y=4");
    EXPECT_EQ(engine.get("ball/transform.position"), "[0.0,4.0,0.0]");

    std::vector<const Transform*> met;
    engine.query<const Transform, Without<Body>>().each(
        [&](const Transform& transform, auto /*without*/) { met.push_back(&transform); });
    EXPECT_THAT(met, testing::ElementsAre(engine.read<Transform>().find(other)));
    engine.despawn(other);
    EXPECT_FALSE(engine.world().alive(other));

    engine.step();
    const Hit hit = Physics(*engine.find<orr_physics>()).cast(Ray{{0, 0, 0}, up});
    EXPECT_EQ(hit.collider, engine.world().find("ball"));
    EXPECT_NEAR(hit.distance, 3.5, 0.01);
    EXPECT_EQ(engine.find<Scale>(), nullptr);
    EXPECT_THAT(error_of([&] { (void)engine.read<Purse>(); }), HasSubstr("no table purse"));
}

TEST(Embed, TurnsARawControlIntoTheActionThatItIsBoundTo) {
    Engine by_key = balls();
    Engine by_action = balls();
    by_key.feed("key:space", 1);
    by_action.set_action("spawn", 1);
    by_key.step(5);
    by_action.step(5);
    EXPECT_EQ(by_key.read<Body>().size(), 50);
    EXPECT_EQ(by_key.hash(), by_action.hash());
}

TEST(Embed, AdvancesByWallTimeAndGivesTheFraction) {
    Engine engine({.sets = {"tick_rate=100"}});
    std::vector<std::uint64_t> ticks;
    const orr_progress first = engine.advance(
        25ms, [&] { ticks.push_back(static_cast<std::uint64_t>(engine.number("clock.tick"))); });
    EXPECT_THAT(ticks, testing::ElementsAre(1, 2));
    EXPECT_EQ(first.ticks, 2);
    EXPECT_FLOAT_EQ(first.fraction, 0.5F);
    EXPECT_EQ(engine.advance(5ms).ticks, 1);
    EXPECT_EQ(engine.advance(1h).ticks, 25);

    EXPECT_THROW(engine.advance(50ms, [] { throw std::out_of_range("stop"); }), std::out_of_range);
    EXPECT_EQ(engine.tick(), 29);
}

TEST(Embed, RunsAModuleOfTheProgramWithItsInterfaceItsLogAndItsCommand) {
    const ModuleDescriptor<Bank> bank("bank", "1.0.0");
    const Scale scale;
    std::string log;
    Engine engine({.modules = {bank.abi()},
                   .offers = {embed::offer(scale)},
                   .log = [&](std::uint32_t level, std::string_view module, std::string_view text) {
                       if (level == ORR_LOG_WARNING) {
                           log.append(module).append(": ").append(text);
                       }
                   }});
    EXPECT_EQ(log, "bank: open for business");

    const embed::Snapshot start = engine.snapshot();
    EXPECT_EQ(engine.call("bank.pay", R"({"coins": 5})"), R"({"coins":15})");
    EXPECT_EQ(engine.call("bank.pay"), R"({"coins":18})");
    engine.restore(start);
    EXPECT_EQ(engine.read<Purse>().get().coins, 0);
    engine.step();
    EXPECT_EQ(engine.number("purse.coins"), 18);

    EXPECT_THAT(error_of([&] { engine.call("bank.pay", "[1]"); }), HasSubstr("JSON object"));
    EXPECT_THAT(error_of([&] { engine.call("bank.rob"); }), HasSubstr("bank.rob"));
}

TEST(Embed, ReplaysInputAfterARestoreUntilTheFutureIsDropped) {
    Engine engine = balls();
    const embed::Snapshot start = engine.snapshot();
    engine.step(10);
    engine.set_action("spawn", 1);
    engine.step(20);
    const std::uint64_t with_input = engine.hash();

    engine.restore(start);
    engine.step(30);
    EXPECT_EQ(engine.hash(), with_input);

    engine.restore(start);
    engine.drop_future();
    engine.step(30);
    EXPECT_EQ(engine.hash(), hash_after(balls(), 30));
    EXPECT_NE(engine.hash(), with_input);
}

TEST(Embed, RestoresASnapshotOfADroppedFutureWithoutTheInputOfAnother) {
    Engine engine = balls();
    const embed::Snapshot start = engine.snapshot();
    engine.step(10);
    const embed::Snapshot abandoned = engine.snapshot();

    engine.restore(start);
    engine.step(5);
    engine.set_action("spawn", 1);
    engine.step(20);
    const embed::Snapshot branch = engine.snapshot();
    const std::uint64_t of_branch = engine.hash();

    engine.restore(abandoned);
    engine.step(20);
    EXPECT_EQ(engine.hash(), hash_after(balls(), 30));
    engine.restore(branch);
    EXPECT_EQ(engine.hash(), of_branch);
}

TEST(Embed, GoesOnFromASaveInAFileOrInMemory) {
    const TemporaryFolder folder;
    Engine engine = balls();
    engine.step(20);
    engine.save(folder / "a.orsave");
    const std::vector<std::byte> bytes = engine.save_bytes();
    engine.step(20);
    const std::uint64_t expected = engine.hash();

    EXPECT_EQ(hash_after(Engine({.scene = folder / "a.orsave"}), 20), expected);
    EXPECT_EQ(hash_of_run({folder / "a.orsave", "--ticks", "20"}), hash_text(expected));
    Engine other = balls(1);
    other.load(folder / "a.orsave");
    EXPECT_EQ(hash_after(std::move(other), 20), expected);

    EXPECT_THAT(error_of([&] { engine.load_bytes(std::span(bytes).first(bytes.size() / 2)); }),
                HasSubstr("cut short"));
    EXPECT_EQ(engine.hash(), expected);
    engine.load_bytes(bytes);
    EXPECT_EQ(hash_after(std::move(engine), 20), expected);
}

TEST(Embed, RecordsARunWithRollbacksThatOrreryReplays) {
    const TemporaryFolder folder;
    Engine engine = balls();
    const embed::Snapshot before = engine.snapshot();
    engine.set_action("spawn", 1);
    engine.step(5);
    engine.record(folder / "a.orrec");
    engine.set_action("spawn", 0);
    engine.step(5);
    const embed::Snapshot during = engine.snapshot();
    engine.set("floor/transform.position.y=-1");
    engine.step(10);
    engine.restore(during);
    engine.set_action("spawn", 1);
    engine.step(20);
    const std::uint64_t last = engine.hash();
    engine.restore(before);
    engine.drop_future();
    engine.step(3);

    const Finished replayed = run_orrery({"replay", "--json", folder / "a.orrec"});
    EXPECT_EQ(replayed.status, 0) << replayed;
    EXPECT_EQ(replayed.text("hash"), hash_text(last));
    EXPECT_EQ(hash_after(Engine({.scene = folder / "a.orrec"}), 25), last);
}

TEST(Embed, RunsTwoEnginesOnTwoThreads) {
    const auto play = [](std::uint64_t seed) {
        return hash_after(Engine({.scene = "balls", .seed = seed, .threads = 2}), 200);
    };
    auto first = std::async(std::launch::async, play, 1);
    auto second = std::async(std::launch::async, play, 2);
    EXPECT_EQ(hash_text(first.get()), hash_of_run({"balls", "--seed", "1", "--ticks", "200"}));
    EXPECT_EQ(hash_text(second.get()), hash_of_run({"balls", "--seed", "2", "--ticks", "200"}));
}

TEST(Embed, KeepsItsHashesInAProgramThatRoundsUpwards) {
    const std::string expected = hash_of_run({"pyramid", "--ticks", "5"});
    std::fesetround(FE_UPWARD);
    const std::uint64_t hash = hash_after(Engine({.scene = "pyramid", .threads = 2}), 5);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(hash_text(hash), expected);
}

TEST(Embed, KeepsItsHashesInAProgramThatWritesADecimalComma) {
    const TemporaryFolder folder;
    folder.write("half.lua", "return { tick = function(self) self.vars.text = 'x' .. 0.5 end }");
    const std::string scene = folder.write("half.toml", "entity = [{ script.file = 'half.lua' }]");
    const std::string expected = hash_of_run({scene, "--ticks", "2"});
    const Finished made = run({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "comma"});
    setenv("LOCPATH", folder.path().c_str(), 1);
    const bool is_german = std::setlocale(LC_NUMERIC, "comma") != nullptr;
    unsetenv("LOCPATH");
    ASSERT_TRUE(is_german) << made;

    const std::uint64_t hash = hash_after(Engine({.scene = scene}), 2);
    EXPECT_EQ(std::to_string(0.5), "0,500000");
    std::setlocale(LC_NUMERIC, "C");
    EXPECT_EQ(hash_text(hash), expected);
}

TEST(Embed, NamesASystemThatFaultsAndGoesOnAfterARestore) {
    Engine engine({.scene_text = "[[entity]]\nname = 'dial'\ngauge = { from_tick = 3 }",
                   .plugins = {test_module("writes_nan")}});
    const embed::Snapshot start = engine.snapshot();
    EXPECT_THAT(error_of([&] { engine.step(5); }), ContainsRegex("writes_nan.*average"));
    EXPECT_THAT(error_of([&] { engine.step(); }), HasSubstr("abandoned"));
    engine.restore(start);
    engine.despawn("dial");
    engine.step(5);
    EXPECT_EQ(engine.tick(), 5);
}

TEST(Embed, NamesTheCauseOfBadOptions) {
    EXPECT_THAT(refusal_of({.scene = "bals"}), HasSubstr("did you mean \"balls\""));
    EXPECT_THAT(refusal_of({.scene = "mine.toml", .scene_text = "\nseed = ="}),
                HasSubstr("mine.toml:2"));
    EXPECT_THAT(refusal_of({.threads = 100000}), HasSubstr("threads: "));
    EXPECT_THAT(refusal_of({.plugins = {"spiner"}}), ContainsRegex("plugins: .*spinner"));
    EXPECT_THAT(refusal_of({.uses = {"physics"}}), HasSubstr("ROLE=MODULE"));
    EXPECT_THAT(refusal_of({.sets = {"physics.gravty=1"}}), HasSubstr("\"gravity\""));
    EXPECT_THAT(refusal_of({.assets = {"no/such/folder"}}), HasSubstr("no folder no/such/folder"));
    EXPECT_THAT(refusal_of({.roles = {"audo"}}), HasSubstr("\"audio\""));
    EXPECT_THAT(refusal_of({.modules = {nullptr}}), HasSubstr("null"));

    const orr_engine_options unsized{};
    orr_engine* engine = nullptr;
    Cause cause;
    EXPECT_EQ(orr_engine_create(&unsized, &engine, &cause), ORR_FAILED);
    EXPECT_THAT(message(cause), HasSubstr("struct_size"));
    EXPECT_EQ(orr_engine_step(engine, 1, nullptr), ORR_FAILED);
}

TEST(Embed, RefusesBadCallsAndChangesNothing) {
    Engine engine = balls();
    const embed::Snapshot own = engine.snapshot();
    const std::uint64_t hash = engine.hash();
    EXPECT_THAT(error_of([&] { engine.set_action("span", 1); }), HasSubstr("\"spawn\""));
    EXPECT_THAT(error_of([&] { engine.set("floor/collider.friction=-1"); }), HasSubstr("friction"));
    EXPECT_THAT(error_of([&] { (void)engine.get("flor/transform"); }), HasSubstr("\"floor\""));
    EXPECT_THAT(error_of([&] { (void)engine.number("floor/transform"); }),
                HasSubstr("not a number"));
    EXPECT_THAT(error_of([&] { engine.advance(-1s); }), HasSubstr("-1 seconds"));
    EXPECT_THAT(error_of([&] { engine.present(2, 0); }), HasSubstr("from 0 to 1"));
    EXPECT_THAT(error_of([&] { engine.restore(balls().snapshot()); }), HasSubstr("this engine's"));
    EXPECT_THAT(error_of([&] { engine.save("no/such/a.orsave"); }), HasSubstr("cannot write"));
    EXPECT_THAT(error_of([&] { engine.load("no/such/a.orsave"); }), HasSubstr("cannot read"));
    EXPECT_EQ(engine.hash(), hash);

    const ModuleDescriptor<Forgetful> forgetful("forgetful", "1.0.0");
    EXPECT_THAT(error_of([&] { (void)Engine({.modules = {forgetful.abi()}}).snapshot(); }),
                HasSubstr("\"forgetful\" is inexact"));
}

TEST(Embed, ServesAProgramThatLiesElsewhere) {
    const TemporaryFolder folder;
    std::filesystem::copy_file(program("embedding"), folder / "game");
    const Finished finished = run({folder / "game"});
    EXPECT_EQ(finished.status, 0) << finished;
    EXPECT_THAT(finished.output, ContainsRegex("tick 360: 50 balls.*replayed exactly"));
}

TEST(Embed, ExportsOnlyItsOwnFunctionsAndLinksNoRemoteServiceOrGraphics) {
    const std::string library = program("../lib/liborrery.so");
    std::istringstream symbols(run({"nm", "--dynamic", "--defined-only", "-j", library}).output);
    std::size_t count = 0;
    for (std::string symbol; symbols >> symbol; ++count) {
        EXPECT_THAT(symbol, testing::StartsWith("orr_"));
    }
    EXPECT_GT(count, 20);

    const std::string headers = run({"objdump", "-p", library}).output;
    EXPECT_THAT(headers, ContainsRegex("SONAME +liborrery.so.0"));
    EXPECT_THAT(headers, Not(ContainsRegex("NEEDED +lib(grpc|gpr|glfw|E?GL|openal)")));
}

} // namespace
} // namespace orrery::test
