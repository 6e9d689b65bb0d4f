// Sound through pauses, slow motion, seeks and rollbacks.
#include "booth.hpp"

#include "support/files.hpp"
#include "support/sound_files.hpp"
#include "timeline/history.hpp"
#include "timeline/save.hpp"

#include <orrery/components/audio.hpp>

#include <gtest/gtest.h>

namespace orrery::test {
namespace {

/// It rises all the time, so that its frequency tells how far it has played.
const std::string sweep = "recipe:synth?frequency=200&slide=3200&seconds=4";

double sweep_at(double seconds) {
    return 200 * std::exp2(seconds);
}

/// The frequency 0.1 s from now.
double pitch_ahead(Booth& booth) {
    return booth.hear(18).after(0.05).frequency();
}

TEST(Pause, SilencesSoundsAndTailsAndThenGoesOnFromThere) {
    Booth booth("[[entity]]\nname = 'room'\nreverb_zone.decay = 10\n"
                "[[entity]]\ntransform = {}\nsound.file = '" +
                sweep + "'");
    EXPECT_GT(booth.hear(120).rms(), 0.1);
    booth.audio.set_speed(0);
    booth.wait(0);
    EXPECT_EQ(booth.wait(48000).after(0.03).peak(), 0);

    booth.engine.submit(DespawnEntity{"room"});
    booth.audio.set_speed(1);
    booth.wait(0);
    EXPECT_NEAR(pitch_ahead(booth), sweep_at(1.1), 1);
}

TEST(TimeScale, BendsThePitch) {
    Booth booth(tone_at("[0, 0, -1]"));
    for (const float speed : {0.5F, 2.0F}) {
        booth.audio.set_speed(speed);
        EXPECT_NEAR(booth.hear(48, speed).after(0.05).frequency(), 1000 * speed, 1);
    }
    EXPECT_EQ(booth.audio.counts().started, 1);
}

/// Plays the sweep once whenever the action "ring" goes down.
InlineModule bell() {
    return {"bell", [](Setup& setup) {
                setup.system("ring", Phase::logic,
                             [input = setup.input()](World world, Write<PlaySound> sounds) {
                                 if (input.action("ring").pressed()) {
                                     sounds.emit({.file = {world.store(sweep)}});
                                 }
                             });
            }};
}

const std::string ring_at_30 =
    "actions.ring = []\n[[input]]\ntick = 30\naction = 'ring'\nvalue = 1";

/// Seeks, and mixes as a host does when it resumes.
void seek(Booth& booth, History& history, std::uint64_t tick) {
    history.seek(tick);
    booth.wait(0);
}

TEST(Seek, PutsAOneShotWhereItWouldHaveBeenLongAfterItsEvent) {
    const InlineModule module = bell();
    Booth booth(module.in(options_for(ring_at_30)));
    History history(booth.engine);
    booth.hear(600);
    for (const std::uint64_t tick : {390, 150, 270}) {
        seek(booth, history, tick);
        EXPECT_NEAR(pitch_ahead(booth), sweep_at(static_cast<double>(tick - 30) / 120 + 0.1), 2)
            << tick;
    }
    seek(booth, history, 6);
    EXPECT_NEAR(booth.hear(48).after(0.02).onset(), 0.18, 0.002);
    seek(booth, history, 550);
    EXPECT_EQ(booth.hear(24).after(0.02).peak(), 0);
}

TEST(Seek, CountsALateSpawnAndChangesOfPitch) {
    Booth booth("");
    History history(booth.engine);
    booth.hear(60);
    booth.engine.submit(SpawnEntity{{{{"sound.file", sweep}}}});
    booth.hear(120);
    set(booth.engine, "0v1/sound.pitch=0.5");
    booth.hear(240);
    set(booth.engine, "0v1/sound.pitch=1");
    booth.hear(120);

    seek(booth, history, 480);
    EXPECT_NEAR(pitch_ahead(booth), sweep_at(1 + 1 + 0.5 + 0.1), 2);
    seek(booth, history, 300);
    EXPECT_NEAR(pitch_ahead(booth), 0.5 * sweep_at(1 + 0.5 + 0.05), 1);
    seek(booth, history, 20);
    EXPECT_EQ(booth.hear(24).after(0.02).peak(), 0);
    seek(booth, history, 120);
    EXPECT_NEAR(pitch_ahead(booth), sweep_at(0.5 + 0.1), 1);
}

TEST(Seek, UndoesAStopOrARestartAndTheSoundPlaysThrough) {
    for (const Command& change :
         {Command{DespawnEntity{"0v1"}}, Command{SetValues{{{"0v1/sound.start_tick", 120}}}}}) {
        for (const std::uint64_t tick : {60, 120}) {
            Booth booth("[[entity]]\nsound.file = '" + sweep + "'");
            History history(booth.engine);
            booth.hear(120);
            booth.engine.submit(change);
            booth.hear(30);
            seek(booth, history, tick);
            booth.engine.drop_future();
            booth.hear(180 - tick);
            EXPECT_NEAR(pitch_ahead(booth), sweep_at(1.6), 2) << name_of(change) << tick;
        }
    }
}

TEST(Seek, FindsTheLastPassOfASoundThatHasCeasedToLoop) {
    Booth booth("[[entity]]\nsound = { file = '" + sweep + "', loop = true }");
    History history(booth.engine);
    booth.hear(600);
    set(booth.engine, "0v1/sound.loop=false");
    booth.hear(120);
    seek(booth, history, 660);
    EXPECT_NEAR(pitch_ahead(booth), sweep_at(1.6), 2);
    EXPECT_EQ(booth.hear(360).after(2.5).peak(), 0);
}

TEST(Seek, FindsItsPlaceInAStreamThatHasLooped) {
    const TemporaryFolder folder;
    SoundFile::chirp(24, 44100).write(folder / "long.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS);
    Booth booth(
        EngineOptions{.scene = parse_scene("[[entity]]\nsound = { file = 'long.ogg', loop = true }",
                                           "test.toml", folder.path())});
    History history(booth.engine);
    step(booth.engine, std::uint64_t{40} * 120);
    seek(booth, history, std::uint64_t{34} * 120);
    EXPECT_NEAR(pitch_ahead(booth), 200 + 100 * 10.1, 1);
    seek(booth, history, std::uint64_t{3} * 120);
    EXPECT_NEAR(pitch_ahead(booth), 200 + 100 * 3.1, 1);
}

TEST(Load, ForgetsTheSoundsOfTheWorldBeforeAndPlacesThoseOfTheSave) {
    const TemporaryFolder folder;
    Engine other(options_for("[[entity]]\nsound = { file = '" + sweep + "', start_tick = 12 }"));
    step(other, 132);
    write_save(other, folder / "other.orsave");

    const InlineModule module = bell();
    Booth booth(module.in(options_for(ring_at_30)));
    booth.hear(132);
    load_save(booth.engine, read_save(folder / "other.orsave"));
    booth.wait(0);
    EXPECT_NEAR(pitch_ahead(booth), sweep_at(1.1), 1);
    EXPECT_EQ(booth.audio.counts().playing, 1);
}

TEST(Rollback, OverTheTickThatStartedASoundChangesNoSample) {
    const InlineModule module = bell();
    const std::string scene =
        ring_at_30 + "\n[[entity]]\nsound = { file = '" + tone + "&volume=0.1', start_tick = 33 }";
    const Signal plain = Booth(module.in(options_for(scene))).hear(60);

    Booth booth(module.in(options_for(scene)));
    std::vector snapshots{booth.engine.snapshot()};
    std::vector<float> samples;
    for (std::size_t tick = 0; tick < 60; ++tick) {
        const std::size_t depth = std::min<std::size_t>(tick, 8);
        booth.engine.restore(snapshots[tick - depth]);
        step(booth.engine, depth);
        std::ranges::copy(booth.hear(1).samples, std::back_inserter(samples));
        snapshots.push_back(booth.engine.snapshot());
    }
    EXPECT_GT(plain.rms(), 0.1);
    EXPECT_EQ(samples, plain.samples);
    EXPECT_EQ(booth.audio.counts().started, 2);
}

TEST(Rollback, StopsASoundWhoseCauseWasUndone) {
    const InlineModule module = bell();
    Booth booth(module.in(options_for("actions.ring = []")));
    booth.hear(20);
    const Engine::Snapshot before = booth.engine.snapshot();
    booth.hear(2);
    booth.engine.submit(SetAction{"ring", 0, 1});
    booth.engine.submit(SpawnEntity{{{{"sound.file", tone}}}});
    EXPECT_GT(booth.hear(6).rms(), 0.1);
    EXPECT_EQ(booth.audio.counts().playing, 2);

    booth.engine.restore(before);
    booth.engine.drop_future();
    step(booth.engine, 8);
    EXPECT_EQ(booth.hear(24).after(0.03).peak(), 0);
    EXPECT_EQ(booth.audio.counts().playing, 0);
}

TEST(Rollback, PlaysASoundOnceThoughItMovesItsCause) {
    const InlineModule module = bell();
    Booth booth(module.in(options_for("actions.ring = []")));
    booth.hear(20);
    const Engine::Snapshot before = booth.engine.snapshot();
    booth.engine.submit(SetAction{"ring", 0, 1});
    booth.hear(8);

    booth.engine.restore(before);
    booth.engine.drop_future();
    step(booth.engine, 2);
    booth.engine.submit(SetAction{"ring", 0, 1});
    step(booth.engine, 6);
    booth.hear(2);
    EXPECT_EQ(booth.audio.counts().started, 1);
    EXPECT_EQ(booth.audio.counts().playing, 1);
}

TEST(Rollback, PlaysASoundThatItDiscoversFromItsBeginning) {
    const InlineModule module = bell();
    Booth booth(module.in(options_for("actions.ring = []")));
    booth.hear(20);
    const Engine::Snapshot before = booth.engine.snapshot();
    booth.hear(8);

    booth.engine.restore(before);
    booth.engine.submit(SetAction{"ring", 0, 1});
    step(booth.engine, 8);
    booth.hear(1);
    EXPECT_NEAR(pitch_ahead(booth), sweep_at(0.1), 0.5);
}

} // namespace
} // namespace orrery::test
