// Each verb of orrery-ctl, against a real host.
#include "kernel/files.hpp"
#include "reflection/json.hpp"
#include "tests/services/inspection/host.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* height = "ball/transform.position.y";

/// The first tick at which the ball has fallen that far.
std::string tick_of_fall(double metres) {
    return std::to_string(static_cast<int>(std::ceil(std::sqrt(2 * metres / 9.81) * 120)));
}

std::string headless_hash(const std::string& ticks) {
    return run_orrery({"run", DROP_SCENE, "--ticks", ticks, "--json"}).text("hash");
}

std::string member(const Value& object, std::string_view key) {
    const Value* found = object.find(key);
    return found != nullptr ? to_text(*found) : "no " + std::string(key);
}

class Verbs : public testing::Test {
protected:
    /// Runs a verb that must succeed.
    Finished ctl(const Arguments& words) const {
        const Finished finished = host.ctl(words);
        EXPECT_EQ(finished.status, 0) << finished;
        return finished;
    }

    /// The same, for what a person would read.
    [[nodiscard]] std::string text(Arguments words) const {
        words.insert(words.begin(), {program("orrery-ctl"), "--connect", host.address()});
        return run(words).output;
    }

    /// The error of a verb that must be refused and change nothing.
    [[nodiscard]] std::string refusal(const Arguments& words) const {
        const std::string before = ctl({"status"}).output;
        const Finished refused = host.ctl(words);
        EXPECT_EQ(refused.status, 2) << refused;
        EXPECT_EQ(ctl({"status"}).output, before);
        return refused.errors;
    }

    PausedHost host{{DROP_SCENE}};
    TemporaryFolder folder;
};

TEST_F(Verbs, EveryReplyHasTheTickTheHashPausedAndValues) {
    const std::string save = folder / "world.orsave";
    const std::vector<Arguments> lines{{"status"},      {"resume"},
                                       {"pause"},       {"step", "2"},
                                       {"back"},        {"seek", "1"},
                                       {"speed", "2"},  {"wait"},
                                       {"get", height}, {"set", "physics.sleep=false"},
                                       {"query"},       {"spawn"},
                                       {"why", height}, {"input", "spawn=1"},
                                       {"schema"},      {"watch", height, "--count", "1"},
                                       {"modules"},     {"break", "tick > 9"},
                                       {"breaks"},      {"delete", "1"},
                                       {"profile"},     {"despawn", "ball"},
                                       {"save", save},  {"load", save},
                                       {"quit"}};
    for (const Arguments& line : lines) {
        EXPECT_THAT(ctl(line).output,
                    ContainsRegex(R"(^\{"tick":[0-9]+,.*"hash":"0x[0-9a-f]{16}","paused":(true|)"
                                  R"(false),.*"values":\{)"))
            << line.front();
    }
}

TEST_F(Verbs, BadUsageIsRefusedWithTheMend) {
    EXPECT_THAT(refusal({"seek"}), HasSubstr("usage: seek TICK"));
    EXPECT_THAT(refusal({"step", "-1"}), HasSubstr("must be a whole number"));
    EXPECT_THAT(refusal({"step", "2", "--systems", "1"}), HasSubstr("\"2\" was not expected"));
    EXPECT_THAT(refusal({"speed", "fast"}), HasSubstr("the speed must be a number"));
    EXPECT_THAT(refusal({"speed", "0"}), HasSubstr("speed"));
    EXPECT_THAT(refusal({"input", "spawn"}), HasSubstr("has no \"=\""));
    EXPECT_THAT(refusal({"input", "spwan=1"}), HasSubstr("did you mean \"spawn\"?"));
    EXPECT_THAT(refusal({"spawn", "body", "colider"}), HasSubstr("did you mean \"collider\"?"));
    EXPECT_THAT(refusal({"despawn", "bal"}), HasSubstr("did you mean \"ball\"?"));
    EXPECT_THAT(refusal({"break", "ball/transfrom.position.y < 0"}), HasSubstr("transform"));
    EXPECT_THAT(refusal({"delete", "4"}), HasSubstr("4"));
    EXPECT_THAT(refusal({"watch", "ball/colider"}), HasSubstr("did you mean \"collider\"?"));
    EXPECT_THAT(refusal({"screenshot", "a.png", "--size", "9"}), HasSubstr("like 1280x720"));
    EXPECT_THAT(refusal({"save", folder / "no/world.orsave"}), HasSubstr("cannot write"));
    EXPECT_THAT(refusal({"load", folder / "none.orsave"}), HasSubstr("cannot read"));
}

TEST_F(Verbs, StatusShowsTheSpeedAndTheSpanOfHistory) {
    ctl({"step", "30"});
    ctl({"speed", "0.25"});
    EXPECT_EQ(ctl({"back", "12"}).text("hash"), headless_hash("18"));
    EXPECT_THAT(text({"status"}), HasSubstr("speed 0.25  history from tick 0 to 30"));
    EXPECT_EQ(ctl({"back"}).text("tick"), "17");
    EXPECT_EQ(ctl({"seek", "10", "--drop-future"}).text("last_tick"), "10");
}

TEST_F(Verbs, SeekingBackAndForwardGivesTheSameHashAndOtherInputAnother) {
    ctl({"step", "20"});
    ctl({"input", "spawn=1"});
    ctl({"step", "20"});
    ctl({"spawn", "body", "collider", "transform.position=[0, 9, 0]"});
    ctl({"despawn", "ball"});
    const std::string first = ctl({"step", "80"}).text("hash");

    EXPECT_EQ(ctl({"seek", "7"}).text("hash"), headless_hash("7"));
    EXPECT_EQ(ctl({"step", "113"}).text("hash"), first);

    ctl({"seek", "7"});
    ctl({"input", "spawn=1"});
    const std::string second = ctl({"step", "113"}).text("hash");
    EXPECT_NE(second, first);
    ctl({"seek", "0"});
    EXPECT_EQ(ctl({"seek", "120"}).text("hash"), second);
}

TEST_F(Verbs, ASpawnedEntityHasItsComponentsUntilItIsDespawned) {
    const std::string id =
        ctl({"spawn", "name=crate", "body", "collider.shape=box", "collider.friction=0.25"})
            .text("entity");
    EXPECT_EQ(id, "2v1");
    EXPECT_EQ(host.get("crate/collider.shape"), "\"box\"");
    EXPECT_EQ(host.get(id + "/collider.friction"), "0.25");
    EXPECT_EQ(host.get(id + "/body.kind"), "\"dynamic\"");

    EXPECT_EQ(ctl({"despawn", id}).text("entities"), "2");
    EXPECT_THAT(refusal({"get", "crate/body"}), HasSubstr("no entity \"crate\""));
}

TEST_F(Verbs, AnInputIsHeldUntilSetAgainAndBelongsToItsPlayer) {
    ctl({"input", "spawn=1", "--player", "1"});
    EXPECT_EQ(ctl({"step"}).text("entities"), "2");
    ctl({"input", "spawn=1"});
    EXPECT_EQ(ctl({"step", "5"}).text("entities"), "12");
    ctl({"input", "spawn=1"});
    EXPECT_EQ(ctl({"step"}).text("entities"), "12");
    ctl({"input", "spawn=0"});
    ctl({"step"});
    ctl({"input", "spawn=1"});
    EXPECT_EQ(ctl({"step"}).text("entities"), "22");
}

TEST_F(Verbs, AWatchPrintsALineForEachChange) {
    Process watching({program("orrery-ctl"), "--connect", host.address(), "--json", "watch",
                      "entities", "floor/collider.friction", "--count", "3"});
    ASSERT_TRUE(eventually([&] { return !watching.output().empty(); }));
    ctl({"step", "4"});
    ctl({"set", "floor/collider.friction=0.25"});
    ctl({"despawn", "floor"});

    const Finished watched = watching.wait();
    EXPECT_EQ(watched.status, 0);
    std::vector<std::string> seen;
    std::istringstream lines(watched.output);
    for (std::string line; std::getline(lines, line);) {
        const Value update = parse_json(line);
        seen.push_back(member(update, "tick") + ' ' + to_json(*update.find("values")));
    }
    EXPECT_THAT(seen, testing::ElementsAre(R"(0 {"entities":2,"floor/collider.friction":0.5})",
                                           R"(4 {"entities":2,"floor/collider.friction":0.25})",
                                           R"(4 {"entities":1,"floor/collider.friction":null})"));
}

TEST_F(Verbs, WaitReturnsAtTheTickThatHitsABreakpoint) {
    const std::string id = ctl({"break", height, "<", "4"}).text("id");
    ctl({"speed", "10"});
    ctl({"resume"});
    const Finished waited = ctl({"wait"});
    EXPECT_EQ(waited.text("tick"), tick_of_fall(1));
    EXPECT_EQ(member(waited.json("hit"), "id"), id);
    EXPECT_THAT(text({"status"}), HasSubstr("position.y < 4) hit after physics."));
    EXPECT_THAT(text({"breaks"}), HasSubstr(id + "   1     ball/transform.position.y < 4"));
}

TEST_F(Verbs, ABreakpointEndsAStepUnlessItIsDeleted) {
    const std::string early = ctl({"break", "ball/transform.position.y < 4"}).text("id");
    ctl({"break", "ball/transform.position.y < 3"});
    ctl({"delete", early});
    EXPECT_EQ(ctl({"step", "500"}).text("tick"), tick_of_fall(2));
}

TEST_F(Verbs, WhyNamesTheSystemThatWroteAndLeavesTheWorldWhereItWas) {
    ctl({"step", "29"});
    const std::string before = host.get(height);
    const std::string status = ctl({"step"}).output;

    const Finished why = ctl({"why", height});
    EXPECT_EQ(why.text("tick"), "30");
    EXPECT_EQ(why.text("module"), "physics");
    EXPECT_EQ(why.text("before"), before);
    EXPECT_EQ(why.text("after"), host.get(height));
    EXPECT_EQ(ctl({"status"}).output, status);
    EXPECT_EQ(ctl({"step", "10"}).text("hash"), headless_hash("40"));
}

TEST_F(Verbs, WhyLooksFarBackForASpawn) {
    ctl({"step", "10"});
    ctl({"input", "spawn=1"});
    ctl({"step", "300"});
    EXPECT_THAT(text({"why", "entities"}),
                AllOf(HasSubstr("tick 11: balls.spawn changed entities"), HasSubstr("before  2\n"),
                      HasSubstr("after   12\n")));
    EXPECT_EQ(ctl({"why", "floor/collider"}).text("changed"), "false");
}

TEST_F(Verbs, WhyFindsAnEditAndAValueThatChangedBack) {
    ctl({"step", "10"});
    ctl({"set", "floor/collider.friction=0.25"});
    ctl({"step", "2"});
    EXPECT_THAT(text({"why", "floor/collider.friction"}), HasSubstr("tick 11: an edit (set)"));

    ctl({"set", "floor/collider.friction=0.5"});
    const std::string status = ctl({"step", "200"}).output;
    const Finished why = ctl({"why", "floor/collider.friction"});
    EXPECT_EQ(why.text("tick"), "13");
    EXPECT_EQ(why.text("present_tick"), "212");
    EXPECT_EQ(why.text("module") + '.' + why.text("system"), "journal.set");
    EXPECT_EQ(why.text("before") + ' ' + why.text("after"), "0.25 0.5");
    EXPECT_EQ(ctl({"status"}).output, status);
}

TEST_F(Verbs, InsideATickEditsAndSavesAreRefused) {
    const Finished inside = ctl({"step", "--systems", "1"});
    EXPECT_EQ(inside.text("mid_tick"), "true");
    EXPECT_THAT(text({"status"}), HasSubstr(inside.text("next_system") + " is next"));
    EXPECT_EQ(host.get(height), "5");

    EXPECT_THAT(refusal({"set", "physics.sleep=false"}), HasSubstr("tick"));
    EXPECT_THAT(refusal({"spawn"}), HasSubstr("tick"));
    EXPECT_THAT(refusal({"save", folder / "world.orsave"}), HasSubstr("tick"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

    const Finished finished = ctl({"step"});
    EXPECT_EQ(finished.text("mid_tick"), "false");
    EXPECT_EQ(finished.text("hash"), headless_hash("1"));
}

TEST_F(Verbs, ASaveLoadsInAnotherHostAndGoesOnAlike) {
    ctl({"step", "60"});
    const Finished saved = ctl({"save", folder / "world.orsave"});
    EXPECT_EQ(saved.text("hash"), headless_hash("60"));

    const PausedHost other({DROP_SCENE});
    EXPECT_EQ(other.ctl({"load", folder / "world.orsave"}).text("hash"), saved.text("hash"));
    EXPECT_EQ(other.ctl({"step", "90"}).text("hash"), headless_hash("150"));
}

TEST_F(Verbs, ACorruptSaveIsRefusedAndTheWorldIsAsItWas) {
    ctl({"save", folder / "world.orsave"});
    ctl({"step", "5"});
    const std::string whole = read_file(folder / "world.orsave");
    std::string flipped = whole;
    flipped[whole.size() / 2] ^= 1;
    for (const std::string& content : {flipped, whole.substr(0, whole.size() - 1), std::string()}) {
        EXPECT_THAT(refusal({"load", folder.write("bad.orsave", content)}), HasSubstr("save"));
    }
    EXPECT_EQ(ctl({"step", "5"}).text("hash"), headless_hash("10"));
}

TEST_F(Verbs, AScreenshotIsAPngOfTheSizeAskedFor) {
    EXPECT_EQ(ctl({"screenshot", folder / "view.png", "--size", "96x64"}).text("hash"),
              headless_hash("0"));
    using namespace std::string_literals;
    const std::string png = read_file(folder / "view.png");
    EXPECT_THAT(png, testing::StartsWith("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x60\0\0\0\x40"s));
    EXPECT_THAT(png, testing::EndsWith("IEND\xae\x42\x60\x82"));
}

TEST_F(Verbs, SchemaAndModulesDescribeTheEngine) {
    EXPECT_THAT(text({"schema"}), AllOf(ContainsRegex("\ncollider +component +2 +shape, "),
                                        ContainsRegex("\nballs +singleton +1 +count\n"),
                                        HasSubstr("actions: spawn")));
    EXPECT_THAT(text({"schema", "collider"}), ContainsRegex("\n  density +float +1000"));
    EXPECT_THAT(ctl({"schema", "balls"}).output,
                HasSubstr(R"({"name":"count","type":"uint32","default":40,)"));
    EXPECT_THAT(
        text({"modules"}),
        ContainsRegex("\nballs +1.0.0 +[0-9]+ +exact +fill \\(startup\\)\n +spawn \\(logic\\)"));
}

TEST_F(Verbs, AProfileCountsEachSystemsCallsAndItsTraceHasASpanForEach) {
    ctl({"step", "25"});
    EXPECT_THAT(text({"profile", "--trace", folder / "trace.json"}),
                ContainsRegex("\nphysics\\.[a-z_]+ +25 [^\n]*%\n  [a-z_]+ +25 "));

    const Value trace = parse_json(read_file(folder / "trace.json"));
    int spans = 0;
    double end = 0;
    for (const Value& event : *trace.find("traceEvents")->as<Value::List>()) {
        if (member(event, "name") == "\"balls.spawn\"") {
            EXPECT_EQ(member(event, "ph"), "\"X\"");
            EXPECT_GE(event.find("ts")->number(), end);
            end = *event.find("ts")->number() + *event.find("dur")->number();
            ++spans;
        }
    }
    EXPECT_EQ(spans, 25);
}

} // namespace
} // namespace orrery::test
