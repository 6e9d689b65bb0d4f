// Modules that are made of files, the files that a run links to, and folders that are games.
#include "support/process.hpp"
#include "support/test_engine.hpp"

#include "timeline/manifest.hpp"
#include "timeline/opening.hpp"
#include "timeline/save.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// A game whose rules are in a ".tally" file: see tests/modules/tally_maker.cpp.
class MadeModule : public testing::Test {
protected:
    MadeModule() {
        fs::create_directory(folder / "pond");
        fs::copy_file(test_module("tally_maker"), folder / "pond/tally_maker.so");
        write("lib/more.tally", "10");
        write("code/rules.tally", "1 lib/more.tally");
        use("code/rules.tally");
    }

    void write(const std::string& name, std::string_view content) const {
        folder.write("pond/" + name, content);
    }

    void use(const std::string& plugin, const std::string& rest = "") const {
        write("game.toml", "plugins = ['tally_maker', '" + plugin + "']\n" + rest);
    }

    Engine& open(const std::string& name = "pond") {
        EngineOptions options = open_start(folder / name).engine;
        options.threads = 1;
        options.copies_modules = true;
        return engine.emplace(std::move(options));
    }

    double count_after_a_step() {
        engine->step();
        return number_at(*engine, "tally.count");
    }

    [[nodiscard]] bool runs(std::string_view module) const {
        return engine->modules().find(module) != nullptr;
    }

    [[nodiscard]] std::vector<std::string> hashed_files() const {
        const stored::Manifest manifest = make_manifest(*engine, {});
        std::vector<std::string> names;
        for (const stored::Manifest::Asset& asset : manifest.assets()) {
            names.push_back(asset.name());
        }
        return names;
    }

    TemporaryFolder folder;
    std::optional<Engine> engine;
};

TEST_F(MadeModule, ReadsItsOtherFilesFromTheScenesFolder) {
    open();
    EXPECT_EQ(count_after_a_step(), 11);
    EXPECT_EQ(title_of(engine->scene()), "pond");
}

TEST_F(MadeModule, IsFoundByItsNameAlone) {
    write("simple.tally", "4");
    write("simple.txt", "Notes that are no module.");
    use("simple");
    open();
    EXPECT_EQ(count_after_a_step(), 4);
}

TEST_F(MadeModule, OutsideTheScenesFolderBringsItsOwnAsARoot) {
    folder.write("elsewhere/far.tally", "lib/near.tally");
    folder.write("elsewhere/lib/near.tally", "3");
    use("../elsewhere/far.tally");
    open();
    EXPECT_EQ(count_after_a_step(), 3);
    EXPECT_THAT(hashed_files(), ElementsAre("lib/near.tally"));

    write_save(*engine, folder / "pond/far.orsave");
    open("pond/far.orsave");
    EXPECT_EQ(count_after_a_step(), 6);
}

TEST_F(MadeModule, ThatCannotBeMadeNamesItsFileAndTheCause) {
    write("code/rules.tally", "lib/absent.tally");
    EXPECT_THAT(error_of([&] { open(); }),
                testing::ContainsRegex("game.toml:1: .*rules.tally: cannot read absent.tally"));
}

TEST_F(MadeModule, ReloadsWithItsTableMigratedAndRunsOnIfTheFileIsBroken) {
    open();
    ASSERT_EQ(count_after_a_step(), 11);
    write("lib/more.tally", "wide 100");
    EXPECT_THAT(engine->reload({{"rules"}}), ElementsAre("rules"));
    EXPECT_EQ(count_after_a_step(), 112);
    EXPECT_EQ(number_at(*engine, "tally.spare"), 7);

    write("lib/more.tally", "absent.tally");
    EXPECT_THAT(error_of([&] { engine->reload({{"rules"}}); }), HasSubstr("cannot read"));
    EXPECT_EQ(count_after_a_step(), 213);
}

TEST_F(MadeModule, IsMadeAgainByEachNewBuildOfItsMaker) {
    const auto shares_code = [&] {
        return engine->modules().find("rules")->library().maker()->shares_code_with(
            engine->modules().find("tally_maker")->library());
    };
    open();
    EXPECT_TRUE(shares_code());
    write("tally_maker.so", read_file(test_module("tally_maker")));
    EXPECT_THAT(engine->reload({{"tally_maker"}}), ElementsAre("rules", "tally_maker"));
    EXPECT_TRUE(shares_code());
    EXPECT_EQ(count_after_a_step(), 11);
}

TEST_F(MadeModule, IsFoundAgainByASaveThatMovedWithTheProject) {
    write("rules.tally", "5000");
    step(open(), 2);
    write_save(*engine, folder / "pond/two.orsave");
    const Save save = read_save(folder / "pond/two.orsave");
    fs::rename(folder / "pond", folder / "moved");

    open("moved/two.orsave");
    EXPECT_EQ(count_after_a_step(), 33);
    EXPECT_THAT(changes_since(save.manifest, *engine), testing::IsEmpty());

    folder.write("moved/code/rules.tally", "2 lib/more.tally");
    const std::vector<Drift> changes = changes_since(save.manifest, open("moved/two.orsave"));
    ASSERT_EQ(changes.size(), 1);
    EXPECT_EQ(describe(changes[0]), "module \"rules\" has changed");
    EXPECT_TRUE(changes[0].matters);

    fs::remove(folder / "moved/code/rules.tally");
    EXPECT_THAT(error_of([&] { open("moved/two.orsave"); }),
                HasSubstr("no root holds code/rules.tally"));
}

TEST_F(MadeModule, PassesVerifyAndIsWatchedThroughTheFilesThatItTakesIn) {
    const Finished verified = run_orrery({"verify", folder / "pond", "--ticks", "20"});
    EXPECT_EQ(verified.status, 0) << verified;

    const Process host({program("orrery"), "run", folder / "pond", "--watch", "--paused",
                        "--listen", "unix:" + folder / "host.sock"});
    const std::string address = host.address();
    write("lib/more.tally", "20");
    ASSERT_TRUE(eventually([&] {
        return host.errors().find("reloaded rules") != std::string::npos;
    })) << host.errors();
    run_ctl(address, {"step"});
    EXPECT_EQ(run_ctl(address, {"get", "tally.count"}).json("values").find("tally.count")->number(),
              21);
}

TEST_F(MadeModule, OfOneOfOurMakersIsDescribedCheckedAndRunWithNothingElseNamed) {
    write("lib/speed.lua", "return { step = 3 }");
    write("code/counting.lua", R"(
        local speed = require "lib.speed"
        local function count(entity, counter) counter.total = counter.total + speed.step end
        return {
          components = { counter = { total = 0 } },
          systems = { count = { query = { "counter" }, each = count } },
        })");
    write("game.toml", "[[entity]]\nname = 'one'\ncounter = {}");
    const std::string file = folder / "pond/code/counting.lua";

    const Finished ran =
        run_orrery({"run", folder / "pond", "--plugin", file, "--ticks", "2", "--expect",
                    "one/counter.total == 6", "--record", folder / "run.orrec"});
    EXPECT_EQ(ran.status, 0) << ran;
    const Finished replayed = run_orrery({"replay", folder / "run.orrec"});
    EXPECT_EQ(replayed.status, 0) << replayed;
    EXPECT_THAT(run_orrery({"info", file}).output, HasSubstr("counter: component"));

    const Finished checked = run_orrery({"check-plugin", file, "--ticks", "4"});
    EXPECT_EQ(checked.status, 0) << checked;
    EXPECT_THAT(checked.output, HasSubstr("4 ticks of game.toml"));
    EXPECT_THAT(checked.output, HasSubstr("0 failed, 3 skipped"));
}

using LinkedFiles = MadeModule;

TEST_F(LinkedFiles, AreFollowedThroughScenesAndStartWhatTheyNeed) {
    write("code/rules.tally", "levels/one.toml notes.toml absent.glb swarm ../outside.glsl");
    folder.write("outside.glsl", "");
    write("notes.toml", "no_scene = true");
    write("unused.glsl", "");
    write("levels/one.toml", "[[entity]]\ncharacter = {}\nshader.file = 'near.glsl'\n"
                             "[[entity]]\nsound.file = 'recipe:synth?frequency=100'");
    write("levels/near.glsl", "");
    open();

    EXPECT_THAT(hashed_files(), ElementsAre("levels/near.glsl", "levels/one.toml", "notes.toml"));
    EXPECT_TRUE(runs("character") && runs("glsl") && runs("synth"));
    EXPECT_FALSE(runs("gltf") || runs("swarm"));

    // No save lists a presentation module, so only the links can bring this one back.
    write_save(*engine, folder / "pond/start.orsave");
    open("pond/start.orsave");
    EXPECT_TRUE(runs("synth"));
}

TEST_F(LinkedFiles, OfAFileThatARowNamesAreFollowedAgainAfterItsReload) {
    write("code/rules.tally", "1");
    write("things/list.tally", "beside.bin top.bin things/list.tally");
    write("things/beside.bin", "");
    write("top.bin", "");
    write("new.glsl", "");
    use("code/rules.tally", "[[entity]]\nmodel.file = 'things/list.tally'");
    open();
    EXPECT_THAT(hashed_files(), ElementsAre("things/beside.bin", "things/list.tally", "top.bin"));
    EXPECT_FALSE(runs("glsl"));

    write("things/list.tally", "new.glsl");
    engine->reload({.files = {folder / "pond/things/list.tally"}});
    EXPECT_THAT(hashed_files(), ElementsAre("new.glsl", "things/list.tally"));
    EXPECT_TRUE(runs("glsl"));
}

TEST(GameFolder, WithoutItsSceneSaysWhatIsMissing) {
    const TemporaryFolder folder;
    EXPECT_THAT(error_of([&] { find_scene(folder.path()); }), HasSubstr("it has no game.toml"));
}

} // namespace
} // namespace orrery::test
