#include "apiary.hpp"

#include "graphics/offscreen_context.hpp"
#include "graphics/pictures.hpp"
#include "graphics/png.hpp"
#include "support/sanitizer.hpp"
#include "timeline/history.hpp"
#include "timeline/recorder.hpp"
#include "timeline/recording.hpp"
#include "timeline/save.hpp"
#include "timeline/why.hpp"

#include "engine/module_search.hpp"

#include <orrery/image.hpp>

#include <gmock/gmock.h>
#include <malloc.h>

#include <fstream>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

std::vector<std::uint64_t> hashes_of(Engine& engine, std::uint64_t ticks) {
    std::vector<std::uint64_t> hashes;
    for (; ticks > 0; --ticks) {
        engine.step();
        hashes.push_back(engine.hash());
    }
    return hashes;
}

class Reloading : public testing::Test {
protected:
    void reload(const std::string& build) {
        folder.install(build);
        engine.reload({{"hive"}});
    }

    /// Expects the error, and that the engine then runs as one that was left alone.
    void expect_refusal(const std::function<void()>& attempt, const std::string& cause) {
        const HiveFolder other;
        Engine twin(other.options());
        step(twin, engine.tick());
        EXPECT_THAT(error_of(attempt), HasSubstr(cause));
        for (Engine* each : {&engine, &twin}) {
            each->submit(SpawnEntity{{{{"transform", Value::Table{}}, {"bee", Value::Table{}}}}});
            each->submit(DespawnEntity{"3v1"});
        }
        EXPECT_EQ(hashes_of(engine, 10), hashes_of(twin, 10));
    }

    HiveFolder folder;
    Engine engine{folder.options()};
};

TEST_F(Reloading, RunsTheNewCodeOnTheSameWorld) {
    step(engine, 10);
    const std::uint64_t hash = engine.hash();
    reload("faster");
    EXPECT_EQ(engine.hash(), hash);
    step(engine, 10);
    EXPECT_EQ(number_at(engine, "maya/bee.nectar"), 20 + 200);
}

TEST_F(Reloading, MigratesAddedReorderedAndRenamedFieldsByName) {
    step(engine, 10);
    engine.call("hive.feed", {{"bee", "maya"}});
    reload("reshaped");

    const HiveFolder other("reshaped");
    Engine twin(other.options());
    step(twin, 10);
    twin.call("hive.feed", {{"bee", "maya"}});
    EXPECT_EQ(number_at(engine, "maya/bee.honey"), 120);
    EXPECT_EQ(number_at(engine, "maya/bee.diary[2].tick"), 3);
    EXPECT_EQ(number_at(engine, "hive.warmth"), 35);
    EXPECT_EQ(engine.hash(), twin.hash());
    EXPECT_EQ(hashes_of(engine, 10), hashes_of(twin, 10));

    write_save(engine, folder / "after.orsave");
    const Engine loaded(options_for_save(std::make_shared<Save>(read_save(folder / "after.orsave")),
                                         folder / "after.orsave"));
    EXPECT_EQ(loaded.hash(), engine.hash());
}

TEST_F(Reloading, MigratesASaveFromBeforeIt) {
    step(engine, 10);
    const Save save = make_save(engine);
    reload("reshaped");
    const std::uint64_t hash = engine.hash();
    step(engine, 5);
    load_save(engine, save);
    EXPECT_EQ(engine.hash(), hash);
}

TEST_F(Reloading, RefusesToLoseAFieldAndTheOldBuildRunsOn) {
    step(engine, 10);
    expect_refusal([&] { reload("drops_field"); }, "table bee: its field \"pace\" is gone");
    reload("reshaped");
    EXPECT_EQ(number_at(engine, "maya/bee.honey"), 40);
}

TEST_F(Reloading, RefusesABuildThatFailsToStartAndTheOldOneRunsOn) {
    step(engine, 10);
    expect_refusal([&] { reload("fails_to_start"); }, "the bees have left");
    EXPECT_THAT(error_of([&] { (void)engine.get("queen.age"); }), HasSubstr("no table"));
}

TEST_F(Reloading, LivesThroughEveryStageOfAnOverwrite) {
    const std::string whole = read_file(test_module("hive_faster"));
    for (const std::size_t size :
         {std::size_t{0}, std::size_t{40}, whole.size() / 2, whole.size() - 1}) {
        folder.write("hive.so", whole.substr(0, size));
        EXPECT_THAT(error_of([&] { engine.reload({{"hive"}}); }), HasSubstr("hive.so: it"));
        folder.write("hive.so",
                     whole.substr(0, size / 2) + std::string(whole.size() - size / 2, '\0'));
        EXPECT_THAT(error_of([&] { engine.reload({{"hive"}}); }), HasSubstr("hive.so: it"));
        engine.step();
    }
    {
        std::ofstream writer(folder / "hive.so", std::ios::binary);
        writer << whole << std::flush;
        expect_refusal([&] { engine.reload({{"hive"}}); }, "it is still being written");
    }
    engine.reload({{"hive"}});
    engine.step();
    EXPECT_EQ(number_at(engine, "maya/bee.nectar"), 2 * 14 + 20);
}

TEST_F(Reloading, NamesWhatItCannotReload) {
    EXPECT_THAT(error_of([&] { engine.reload({{"hvie"}}); }), HasSubstr("did you mean \"hive\""));
    EXPECT_THAT(error_of([&] { engine.reload({{"state"}}); }), HasSubstr("swapped only at start"));
    folder.write("hive.so", read_file(test_module("updraft")));
    EXPECT_THAT(error_of([&] { engine.reload({{"hive"}}); }),
                HasSubstr("now holds the module \"updraft\""));
#ifndef __clang__ // Only GCC makes unique symbols.
    folder.install("unique");
    EXPECT_THAT(error_of([&] { engine.reload({{"hive"}}); }), HasSubstr("-fno-gnu-unique"));
#endif
    std::filesystem::remove(folder / "hive.so");
    expect_refusal([&] { engine.reload({{"hive"}}); }, "hive.so");
}

TEST_F(Reloading, LetsASeekRunTheSameInputThroughTheNewCode) {
    for (const std::string build : {"faster", "reshaped"}) {
        const auto play = [](Engine& target) {
            step(target, 70);
            target.submit(SetAction{"rest", 0, 1});
            step(target, 30);
            target.call("hive.feed", {{"bee", "maya"}});
            target.submit(SetAction{"rest", 0, 0});
            step(target, 60);
        };
        const HiveFolder own;
        Engine reloaded(own.options());
        History history(reloaded);
        play(reloaded);
        own.install(build);
        reloaded.reload({{"hive"}});
        const std::uint64_t at_reload = reloaded.hash();
        step(reloaded, 20);
        history.seek(160);
        EXPECT_EQ(reloaded.hash(), at_reload) << build;

        Engine twin(own.options());
        play(twin);
        history.seek(10);
        history.seek(160);
        EXPECT_EQ(reloaded.hash(), twin.hash()) << build;
        history.seek(120);
        step(reloaded, 40);
        EXPECT_EQ(reloaded.hash(), twin.hash()) << build;
    }
}

TEST_F(Reloading, LeavesOutAnOldEditThatTheNewCodeCannotTake) {
    History history(engine);
    step(engine, 10);
    set(engine, "maya/bee.nectar=500");
    step(engine, 40);
    set(engine, "maya/bee.nectar=900");
    reload("reshaped");
    step(engine, 5);
    history.seek(51);
    EXPECT_EQ(number_at(engine, "maya/bee.honey"), 902);
    history.seek(15);
    EXPECT_EQ(number_at(engine, "maya/bee.honey"), 30);
}

TEST_F(Reloading, KeepsWhyFromReplayingTicksThatOtherCodeMade) {
    History history(engine);
    step(engine, 60);
    engine.call("hive.feed", {{"bee", "maya"}});
    step(engine, 10);
    reload("faster");
    step(engine, 10);
    const std::uint64_t hash = engine.hash();
    WhySearch search(engine, history, parse_path("hive.gifts"));
    while (!search.advance()) {
    }
    EXPECT_FALSE(search.found());
    history.seek(75);
    step(engine, 5);
    EXPECT_EQ(engine.hash(), hash);
}

TEST_F(Reloading, IsMarkedInARecordingThatFollowsTheNewFuture) {
    History history(engine);
    Recorder recorder(engine, folder / "run.orrec");
    const Listening listening(engine, recorder);
    step(engine, 70);
    engine.submit(SetAction{"rest", 0, 1});
    step(engine, 30);
    reload("faster");
    history.seek(0);
    const std::vector hashes = hashes_of(engine, 100);
    recorder.finish(engine);

    const Recording recording = Recording::read(folder / "run.orrec");
    ASSERT_EQ(recording.reloads().size(), 1);
    EXPECT_EQ(recording.reloads()[0].tick, 0);
    EXPECT_EQ(recording.commands().size(), 1);
    EXPECT_EQ(recording.hash_at(100), hashes.back());
    Engine replayed(recording.engine_options(folder / "run.orrec"));
    EXPECT_EQ(hashes_of(replayed, 100), hashes);
}

std::size_t mapping_count() {
    std::ifstream maps("/proc/self/maps");
    std::size_t count = 0;
    for (std::string line; std::getline(maps, line);) {
        // A sanitizer's heap maps more memory as it goes, so there only files count.
        count += !is_sanitized() || line.find('/') != std::string::npos ? 1 : 0;
    }
    return count;
}

TEST_F(Reloading, TwoHundredTimesLeaksNoMemoryMappingOrFile) {
    const auto reload_often = [&](int times) {
        for (int time = 0; time < times; ++time) {
            reload(time % 2 == 0 ? "faster" : "first");
            engine.reload({{"physics"}});
            engine.step();
        }
    };
    const auto open_files = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
    };
    step(engine, 10000); // The profile keeps its newest spans, and is full by now.
    reload_often(60);    // So are the journal's marks.
    const std::size_t mappings = mapping_count();
    const auto files = open_files();
    const std::size_t bytes = mallinfo2().uordblks;
    reload_often(200);
    EXPECT_EQ(mapping_count(), mappings);
    EXPECT_EQ(open_files(), files);
    EXPECT_LT(mallinfo2().uordblks, bytes + 4096);
}

EngineOptions seen_and_heard(const std::filesystem::path& scene, OffscreenContext& context) {
    return with_renderer(
        {.scene = read_scene(scene), .roles = {"audio"}, .threads = 1, .copies_modules = true},
        context.abi());
}

Picture picture_of(const Engine& engine) {
    return Renderer(*engine.find<orr_renderer>()).capture({64, 36});
}

TEST(ReloadingOurs, UnchangedLeavesEveryLaterHashAndThePicture) {
    OffscreenContext context;
    for (const char* scene : {"gallery", "door"}) {
        Engine plain({.scene = read_scene(find_scene(scene)), .threads = 1});
        Engine engine(seen_and_heard(find_scene(scene), context));
        std::vector<std::string> names;
        for (const auto& module : engine.modules().all()) {
            names.emplace_back(module->name());
        }
        std::erase(names, "state");
        ASSERT_THAT(names, IsSupersetOf({"physics", "animation", "audio", "renderer", "input"}));
        for (const std::string& name : names) {
            engine.reload({{name}});
            ASSERT_EQ(hashes_of(engine, 15), hashes_of(plain, 15)) << name << " in " << scene;
        }
        const Picture before = picture_of(engine);
        engine.reload({names});
        EXPECT_TRUE(picture_of(engine).pixels == before.pixels) << scene;
    }
}

TEST(ReloadingOurs, RestartsThoseThatHoldItsInterfacesAndNoOthers) {
    OffscreenContext context;
    Engine engine(seen_and_heard(find_scene("door"), context));
    EXPECT_THAT(engine.reload({{"physics"}}),
                testing::UnorderedElementsAre("physics", "character", "audio", "renderer"));
    EXPECT_THAT(engine.reload({{"renderer"}}), ElementsAre("renderer"));
}

TEST(ReloadingAssets, GivesTheOldFileBackToAModuleThatRefusesTheNew) {
    const TemporaryFolder folder;
    folder.write("dot.png", encode_png({{1, 1}, {1, 2, 3}}));
    const InlineModule picky("picky", [](orrery::Setup& setup) {
        if (setup.resources().acquire<orr_rgba_image>("dot.png")->width != 1) {
            throw Error("it is too wide");
        }
    });
    Engine engine(
        picky.in({.scene = parse_scene("plugins = ['image']", "test.toml", folder.path())}));
    folder.write("dot.png", encode_png({{2, 1}, {1, 2, 3, 4, 5, 6}}));
    EXPECT_THAT(error_of([&] { engine.reload({.files = {folder / "dot.png"}}); }),
                HasSubstr("too wide"));
    EXPECT_NE(engine.modules().find("picky"), nullptr);
    engine.step();
}

TEST(Rollback, ThatFailsTooStopsTheWorldAndSaysWhy) {
    const HiveFolder folder;
    int starts = 0;
    const InlineModule once("once", [&](orrery::Setup&) {
        if (++starts > 1) {
            throw Error("never again");
        }
    });
    Engine engine(once.in(folder.options()));
    EXPECT_THAT(error_of([&] { engine.reload({{"input"}}); }), HasSubstr("could not start again"));
    EXPECT_THAT(error_of([&] { engine.step(); }), HasSubstr("never again"));
}

TEST(ReloadingAssets, ShowsTheNewFileAndKeepsTheOldIfItIsBroken) {
    const TemporaryFolder folder;
    const auto paint = [&](std::uint8_t red, std::uint8_t green) {
        folder.write("dot.png", encode_png({{1, 1}, {red, green, 0}}));
    };
    paint(255, 0);
    OffscreenContext context;
    Engine engine(seen_and_heard(
        folder.write("dot.toml", "[[entity]]\nhud = { image = 'dot.png', size = [9999, 9999] }"),
        context));
    const auto is_red = [&] {
        const Picture picture = picture_of(engine);
        return picture.pixels[3000] > picture.pixels[3001] + 100;
    };
    EXPECT_TRUE(is_red());

    const Reload reload{.files = {folder / "dot.png"}};
    folder.write("dot.png", "half a picture");
    EXPECT_THAT(error_of([&] { engine.reload(reload); }), HasSubstr("dot.png: "));
    EXPECT_TRUE(is_red());
    paint(0, 255);
    EXPECT_THAT(engine.reload(reload), ElementsAre("renderer"));
    EXPECT_FALSE(is_red());
    EXPECT_FALSE(engine.journal().reloads().back().changes_results);
}

} // namespace
} // namespace orrery::test
