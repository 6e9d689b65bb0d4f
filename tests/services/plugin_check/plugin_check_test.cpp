// `orrery check-plugin` and `orrery info`, on our modules and on plugins with one thing wrong.
#include "engine/module_search.hpp"
#include "support/process.hpp"
#include "support/sanitizer.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <set>

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::vector<std::string>;

struct Report : Finished {
    [[nodiscard]] Names with_status(std::string_view wanted) const {
        Names names;
        const Value checks = json("checks");
        for (const Value& check : *checks.as<Value::List>()) {
            if (*check.find("status")->as<std::string>() == wanted) {
                names.push_back(*check.find("name")->as<std::string>());
            }
        }
        return names;
    }

    [[nodiscard]] Value of(std::string_view name, std::string_view key) const {
        const Value checks = json("checks");
        for (const Value& check : *checks.as<Value::List>()) {
            if (*check.find("name")->as<std::string>() == name && check.find(key) != nullptr) {
                return *check.find(key);
            }
        }
        throw Error("no such check, or no such fact, in " + output);
    }

    [[nodiscard]] std::string said(std::string_view name, std::string_view key = "detail") const {
        return *of(name, key).as<std::string>();
    }
};

Report check(const std::string& plugin, const Arguments& more = {},
             const Arguments& environment = {}) {
    Arguments command{program("orrery"), "check-plugin", plugin, "--json", "--ticks", "20"};
    command.insert(command.end(), more.begin(), more.end());
    return {run(command, environment)};
}

std::set<std::string> our_modules() {
    std::set<std::string> names;
    for (const fs::directory_entry& file : fs::directory_iterator(module_folder())) {
        if (file.path().extension() == ".so") {
            names.insert(file.path().stem());
        }
    }
    return names;
}

/// What a module's kind or role spares it.
Names waived_for(const orr_module& module) {
    Names names;
    if (module.kind != ORR_MODULE_EXACT) {
        names = {"imports", "second_run", "threads", "save_load", "rollback", "derived"};
    }
    if (module.kind == ORR_MODULE_INEXACT ||
        (module.provides.count > 0 && view(module.provides.names[0]) == "orrery.state/1")) {
        names.emplace_back("reload");
    }
    return names;
}

class OurModule : public testing::TestWithParam<std::string> {};

TEST_P(OurModule, PassesEveryCheckThatItsKindDoesNotWaive) {
    const Report report = check(GetParam());
    ASSERT_EQ(report.status, 0) << report;
    EXPECT_EQ(report.text("ok"), "true");
    const Library library(module_folder() / (GetParam() + ".so"));
    EXPECT_EQ(report.with_status("skipped"), waived_for(library.descriptor())) << report;
}

INSTANTIATE_TEST_SUITE_P(CheckPlugin, OurModule, testing::ValuesIn(our_modules()),
                         [](const auto& instance) { return instance.param; });

struct Flaw {
    std::string module;
    Names failing; ///< Every check that fails. The first gives the reason.
    Names reason;

    friend std::ostream& operator<<(std::ostream& stream, const Flaw& flaw) {
        return stream << flaw.module;
    }
};

const std::vector<Flaw> flaws{
    {"casts_const_away", {"access", "save_load"}, {"casts_const_away.cheat", "gauge.count"}},
    {"crashes", {"run"}, {"crashed (Segmentation fault) in system crashes.dive at tick 1"}},
    {"hidden_counter",
     {"rollback", "save_load", "reload"},
     {"hidden_counter.count", "gauge.count"}},
    {"stale_cache", {"derived", "save_load", "reload"}, {"stale_cache.age", "gauge.count"}},
    {"thread_sum", {"threads"}, {"thread_sum.sum", "gauge.level"}},
    {"undeclared_write", {"access"}, {"undeclared_write.meddle", "gauge"}},
    {"writes_nan", {"finite"}, {"writes_nan.average", "gauge.level"}},

    {"no_entry", {"descriptor"}, {"does not export orrery_module"}},
    {"unversioned_need", {"descriptor"}, {"\"test.oracle\" needs a name and a major version"}},
    {"exports_more", {"exports"}, {"also exports stray_helper;"}},
    {"imports_sin", {"imports"}, {"imports sinf: ", "<orrery/math.hpp>", "imports rand: "}},
    {"throws_at_start", {"start"}, {"the fuse has blown"}},
    {"exits", {"run"}, {"ended the process with status 0 in system exits.count at tick 3"}},
    {"rounds_down", {"float_mode"}, {"while it loaded", "-ffast-math"}},
    {"rounds_up", {"float_mode"}, {"system rounds_up.count at tick 3"}},
    {"pinned", {"unload"}, {"still in memory"}},
    {"leaks_a_file", {"restart"}, {"leaks open files: at least 1 "}},
    {"leaks_memory", {"restart"}, {"leaks bytes"}},
    {"shares_a_global",
     {"two_instances", "save_load", "rollback", "restart"},
     {"shares_a_global.count", "tally.count"}},
    {"deaf_input", {"conformance.input"}, {"to be ..phr., but it is ......"}}};

class FlawedPlugin : public testing::TestWithParam<Flaw> {};

TEST_P(FlawedPlugin, FailsTheRightChecksAndSaysWhyAndWhatToDo) {
    const Flaw& flaw = GetParam();
    const Report report = check(test_module(flaw.module));
    ASSERT_EQ(report.status, 1) << report;
    EXPECT_EQ(report.text("ok"), "false");
    EXPECT_THAT(report.with_status("failed"), testing::UnorderedElementsAreArray(flaw.failing));
    for (const std::string& words : flaw.reason) {
        EXPECT_THAT(report.said(flaw.failing.front()), HasSubstr(words));
    }
    EXPECT_THAT(report.said(flaw.failing.front(), "advice"), testing::EndsWith("."));
}

INSTANTIATE_TEST_SUITE_P(CheckPlugin, FlawedPlugin, testing::ValuesIn(flaws),
                         [](const auto& instance) { return instance.param.module; });

std::string blame_in(const Report& report, std::string_view name) {
    std::string text;
    for (const char* key : {"tick", "module", "system", "entity", "field"}) {
        text += to_text(*report.of(name, "divergence").find(key)) + ' ';
    }
    return text;
}

// Whether these two also fail the other gates is up to the clock and the allocator.
TEST(CheckPlugin, FindsAClockAmongTheImportsAndInASecondRun) {
    const Report report = check(test_module("wall_clock"));
    EXPECT_THAT(report.with_status("failed"), testing::IsSupersetOf({"imports", "second_run"}));
    EXPECT_THAT(report.said("imports"), HasSubstr("imports time: a clock"));
    EXPECT_EQ(blame_in(report, "second_run"), R"(1 "wall_clock" "stamp" "gauge_0" "gauge.count" )");
}

TEST(CheckPlugin, FindsAnOrderOfAddressesInASecondRunAndDoesNotBlameGlobalsForIt) {
    reuse_freed_memory();
    const Report report = check(test_module("pointer_order"));
    EXPECT_EQ(blame_in(report, "second_run"),
              R"(1 "pointer_order" "walk" "gauge_0" "gauge.count" )");
    EXPECT_THAT(report.with_status("skipped"),
                testing::IsSupersetOf({"restart", "two_instances", "reload"}));
    EXPECT_EQ(report.said("reload"), "second_run failed");
}

TEST(CheckPlugin, PassesTheFlawedModuleWhenItIsBuiltWithNoFlaw) {
    const Report report = check(test_module("tallies"));
    EXPECT_EQ(report.status, 0) << report;
    EXPECT_THAT(report.with_status("ok"),
                ElementsAre("descriptor", "exports", "imports", "start", "run", "float_mode",
                            "second_run", "threads", "save_load", "rollback", "derived", "access",
                            "finite", "unload", "restart", "two_instances", "reload"));
}

TEST(CheckPlugin, NamesTheSystemThatHangs) {
    const Report report = check(test_module("hangs"), {"--time-limit", "3"});
    EXPECT_THAT(report.with_status("failed"), ElementsAre("run"));
    EXPECT_THAT(report.said("run"), HasSubstr("hung in system hangs.count at tick 3"));
}

TEST(CheckPlugin, StopsOnASignalAndLeavesNoFiles) {
    const TemporaryFolder temporary;
    Process checker({program("orrery"), "check-plugin", test_module("hangs")},
                    {"TMPDIR=" + temporary.path().string()});
    ASSERT_TRUE(eventually([&] { return !fs::is_empty(temporary.path()); }));
    checker.signal(SIGTERM);
    EXPECT_EQ(checker.wait().status, 128 + SIGTERM);
    EXPECT_TRUE(fs::is_empty(temporary.path()));
}

TEST(CheckPlugin, SkipsWhatAKindWaivesAndSaysWhy) {
    const Report report = check(test_module("inexact_sine"));
    EXPECT_EQ(report.status, 0) << report;
    EXPECT_THAT(report.with_status("skipped"),
                ElementsAre("imports", "second_run", "threads", "save_load", "rollback", "derived",
                            "reload"));
    EXPECT_THAT(report.said("rollback"), HasSubstr("an inexact module"));

    const Report beside = check("spinner", {"--plugin", test_module("inexact_sine")});
    EXPECT_EQ(beside.status, 0) << beside;
    EXPECT_THAT(beside.said("rollback"), HasSubstr("\"inexact_sine\", which is inexact"));
}

TEST(CheckPlugin, SkipsWhatNeedsOpenGlWhereThereIsNone) {
    const Report report = check("renderer", {}, {"__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null"});
    EXPECT_EQ(report.status, 0) << report;
    EXPECT_THAT(report.with_status("ok"), ElementsAre("descriptor", "exports"));
    EXPECT_THAT(report.said("conformance.renderer"), HasSubstr("OpenGL"));
}

TEST(CheckPlugin, RunsTheSceneGivenElseTheOneBesideThePlugin) {
    const TemporaryFolder folder;
    const std::string plugin = folder / "hidden_counter.so";
    fs::copy_file(test_module("hidden_counter"), plugin);
    const auto scene = [&](std::string_view name, const std::string& tick) {
        return folder.write(name, "plugins = ['hidden_counter']\n[[entity]]\nname = 'victim'\n"
                                  "gauge.from_tick = " +
                                      tick);
    };
    scene("hidden_counter.toml", "15");
    EXPECT_EQ(blame_in(check(plugin), "reload"),
              R"(15 "hidden_counter" "count" "victim" "gauge.count" )");
    const Report too_short = check(plugin, {"--scene", scene("late.toml", "1000")});
    EXPECT_THAT(too_short.with_status("failed"), IsEmpty());
}

TEST(CheckPlugin, GivesTheSceneThatItMadeSoThatVerifyCanShowTheSame) {
    const TemporaryFolder folder;
    const Report report = check(test_module("stale_cache"));
    const Finished verified = run_orrery(
        {"verify", folder.write("made.toml", report.said("run", "made_scene")), "--plugin",
         test_module("stale_cache"), "--record", folder / "failure.orrec", "--json"});
    EXPECT_EQ(verified.text("divergence"), to_text(report.of("derived", "divergence")));
}

TEST(CheckPlugin, PrintsALineForEachCheckAndThenTheFailures) {
    const Finished finished = run_orrery({"check-plugin", test_module("imports_sin")});
    EXPECT_THAT(finished.output,
                AllOf(testing::ContainsRegex("ok +exports +it exports"),
                      testing::ContainsRegex("FAIL +imports"),
                      HasSubstr("\nimports: it imports sinf"),
                      HasSubstr("imports_sin.so: 16 passed, 1 failed, 0 skipped")));
}

TEST(CheckPlugin, TakesAMistakeOnTheCommandLineForBadInput) {
    const TemporaryFolder folder;
    const std::vector<std::pair<Report, std::string>> mistakes{
        {check("spiner"), "did you mean \"spinner\""},
        {check(folder / "none.so"), "there is no file"},
        {check("spinner", {"--scene", folder.write("bad.toml", "seed = =")}), "bad.toml:1"},
        {check("spinner", {"--plugin", "nobody"}), "--plugin: there is no module \"nobody\""},
        {check("spinner", {"--use", "physics"}), "ROLE=MODULE"}};
    for (const auto& [report, words] : mistakes) {
        EXPECT_EQ(report.status, 2) << report;
        EXPECT_THAT(report.errors, HasSubstr(words));
    }
}

TEST(CheckPlugin, FailsAFileThatIsNoLibraryOrHalfOfOne) {
    const TemporaryFolder folder;
    const std::string whole = read_file(test_module("tallies"));
    for (const std::string& content : {std::string("text"), whole.substr(0, 1500)}) {
        const Report report = check(folder.write("broken.so", content));
        EXPECT_THAT(report.with_status("failed"), ElementsAre("descriptor")) << report;
    }
}

/// Expects `run` and `check-plugin` each to refuse a plugin, in words that hold both sides.
void expect_refused(const std::string& plugin, const Arguments& more, const std::string& failing,
                    const std::string& one_side, const std::string& other_side) {
    const auto names_both = AllOf(HasSubstr(one_side), HasSubstr(other_side));
    Arguments command{"run", "balls", "--plugin", test_module(plugin)};
    command.insert(command.end(), more.begin(), more.end());
    const Finished ran = run_orrery(command);
    EXPECT_EQ(ran.status, 2) << ran;
    EXPECT_THAT(ran.errors, names_both);

    const Report report = check(test_module(plugin), more);
    EXPECT_EQ(report.status, 1) << report;
    EXPECT_THAT(report.with_status("failed"), ElementsAre(failing));
    EXPECT_THAT(report.said(failing), names_both);
}

TEST(Refusal, OfANewerAbiGivesBothVersions) {
    expect_refused("future_abi", {}, "descriptor", "future_abi.so: it was built for ABI version 99",
                   "this engine has version 1");
}

TEST(Refusal, OfAMissingInterfaceNamesItAndTheModule) {
    expect_refused("needs_oracle", {}, "start", "\"needs_oracle\"", "test.oracle/1");
}

TEST(Refusal, OfAMissingSharedLibraryNamesItAndTheModule) {
    expect_refused("links_absent", {}, "descriptor", "links_absent.so", "exports_more.so");
}

TEST(Refusal, OfTwoLayoutsForOneTableNamesBothModules) {
    expect_refused("tallies_in_doubles", {"--plugin", test_module("tallies")}, "start",
                   "\"tallies_in_doubles\"", "\"tallies\"");
}

TEST(PluginInfo, GivesTheDescriptorAndTheTables) {
    const Finished info = run_orrery({"info", test_module("deaf_input"), "--json"});
    EXPECT_EQ(info.output,
              R"({"kind":"plugin","name":"deaf_input","version":"2.5.0","behaviour":7,)"
              R"("module_kind":"exact","abi":1,"provides":["orrery.input/1"],)"
              R"("needs":["orrery.state/1","orrery.state/1"],"can_use":[],"file_types":[],)"
              R"("tables":[{"name":"tally","kind":"singleton","local":false,"bytes":8,)"
              R"("fields":[{"name":"count","type":"uint64"}]}]})"
              "\n");
    EXPECT_THAT(
        run_orrery({"info", module_folder() / "sound_file.so"}).output,
        AllOf(testing::ContainsRegex("module_kind +presentation"), HasSubstr(".wav, .ogg")));
}

TEST(PluginInfo, DoesNotStartTheModuleAndRefusesALibraryThatIsNone) {
    EXPECT_EQ(run_orrery({"info", test_module("throws_at_start")}).status, 0);
    const Finished refused = run_orrery({"info", test_module("no_entry")});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("not an Orrery module"));
}

} // namespace
} // namespace orrery::test
