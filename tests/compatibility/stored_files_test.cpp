// The save and the recording of every format version must open for ever.
#include "support/process.hpp"
#include "timeline/recording.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

class StoredFiles : public testing::TestWithParam<std::uint32_t> {
protected:
    static std::string file(const std::string& ending) {
        return ORRERY_STORED_FILES "/format-" + std::to_string(GetParam()) + ending;
    }
};

TEST_P(StoredFiles, TheSaveOpensWholeAndRunsOn) {
    EXPECT_EQ(run_orrery({"info", file(".orsave"), "--json"}).text("format"),
              std::to_string(GetParam()));
    const Finished ran = run_orrery(
        {"run", file(".orsave"), "--ticks", "100", "--assert",
         "vane/parent.entity == 1v1 and vane/spin.radians_per_second == 2 and clock.seed == 5",
         "--expect", "tick == 250 and entities == 29 and crate/transform.position.y > 0.49"});
    EXPECT_EQ(ran.status, 0) << ran;
}

TEST_P(StoredFiles, TheRecordingOpensItsKeyframeRestoresAndItReplaysUnlessABehaviourChanged) {
    const Recording recording = Recording::read(file(".orrec"));
    EXPECT_EQ(recording.last_tick(), 150);
    EXPECT_EQ(recording.commands().size(), 2);
    Engine engine(recording.engine_options(file(".orrec")));
    load_save(engine, {recording.start()->manifest, *recording.keyframe_at(150)});
    EXPECT_EQ(engine.entity_count(), 19);

    const Finished replayed = run_orrery({"replay", file(".orrec"), "--json"});
    if (replayed.status != 0) {
        EXPECT_EQ(replayed.status, 1) << replayed;
        EXPECT_THAT(replayed.text("changed"), testing::HasSubstr("has behaviour"))
            << "results changed: raise the module's behaviour number, or before the first release, "
               "run ./dev renew\n"
            << replayed;
    }
}

INSTANTIATE_TEST_SUITE_P(Format, StoredFiles, testing::Range(1U, format_version + 1));

} // namespace
} // namespace orrery::test
