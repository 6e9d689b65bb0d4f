// Saves and recordings that are damaged, cut or impossible.
#include "container.hpp"

#include "support/files.hpp"
#include "support/test_engine.hpp"
#include "timeline/recorder.hpp"
#include "timeline/recording.hpp"
#include "timeline/save.hpp"
#include "timeline/world_load.hpp"

#include <gmock/gmock.h>
#include <xxhash.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view scene = R"(
    actions.jump = []
    input = [{ tick = 3, action = "jump" }, { tick = 90, action = "jump" }]
    entity = [{ name = "floor", collider = { shape = "box", half_extents = [5, 0.5, 5] } },
              { name = "box", transform.position.y = 1.01, body = {}, collider.shape = "box" },
              { name = "flag", parent = "box" },
              { name = "gone" }]
)";

class Storage : public testing::Test {
protected:
    void SetUp() override {
        engine.submit(DespawnEntity{"gone"});
        step(engine, 20);
    }

    /// The error of loading a save after `damage` to one of its tables. Its checksums are right.
    std::string refusal_of(const std::string& table,
                           const std::function<void(stored::World::Table&)>& damage) {
        Save save = make_save(engine);
        damage(*std::ranges::find(*save.world.mutable_tables(), table,
                                  [](const auto& one) { return one.schema().name(); }));
        const std::uint64_t hash = engine.hash();
        std::string error = error_of([&] { load_save(engine, decode_save(encode_save(save))); });
        EXPECT_EQ(engine.hash(), hash);
        return error;
    }

    Engine engine{options_for(scene)};
};

TEST_F(Storage, ASaveHoldsTheEditsJustMadeAndTheScriptStillToCome) {
    set(engine, "box/velocity.linear.x=2");
    const auto save = std::make_shared<const Save>(decode_save(encode_save(make_save(engine))));
    Engine loaded(options_for_save(save, "memory"));
    EXPECT_EQ(open_as_data(save->world)->hash(), engine.hash());
    step(engine, 70);
    step(loaded, 70);
    EXPECT_EQ(loaded.hash(), engine.hash());
    EXPECT_EQ(number_at(loaded, "action[0].value"), 1);
}

TEST_F(Storage, ASaveWithAnyByteFlippedOrCutAtAnyLengthIsRefused) {
    const std::string whole = encode_save(make_save(engine));
    for (std::size_t at = 0; at < whole.size(); ++at) {
        for (const int flip : {0x01, 0x80, 0xff}) {
            std::string flipped = whole;
            flipped[at] = static_cast<char>(flipped[at] ^ flip);
            ASSERT_THAT(error_of([&] { decode_save(flipped); }), HasSubstr("damaged")) << at;
        }
        ASSERT_THAT(error_of([&] { decode_save(whole.substr(0, at)); }),
                    HasSubstr(at < 16 ? "missing" : "cut short"))
            << at;
    }
    EXPECT_THAT(error_of([&] { decode_save(whole + 'x'); }), HasSubstr("more after its end"));
}

TEST_F(Storage, ANewerFormatIsNamed) {
    std::string bytes = encode_save(make_save(engine));
    bytes[8] = 9;
    const auto check = static_cast<std::uint32_t>(XXH3_64bits(bytes.data(), 12));
    std::memcpy(&bytes[12], &check, sizeof check);
    EXPECT_THAT(error_of([&] { decode_save(bytes); }),
                HasSubstr("format version 9, and this Orrery reads up to version 1"));
}

TEST_F(Storage, FieldsAndRecordsOfALaterOrreryArePassedOver) {
    const std::string unknown_field = "\xf8\x07\x01";
    Save save = make_save(engine);
    ASSERT_TRUE(save.world.MergeFromString(unknown_field));
    std::string records = unsealed(encode_save(save));
    stored::Record end;
    end.mutable_end();
    records.insert(records.size() - framed(end).size(), framed(unknown_field));
    EXPECT_EQ(open_as_data(decode_save(sealed(FileKind::save, records)).world)->hash(),
              engine.hash());
    EXPECT_TRUE(Recording(sealed(FileKind::recording, records)).is_whole());
}

TEST_F(Storage, AKeyframeOfAnotherTickIsRefusedWithItsFileAndTick) {
    std::string records = unsealed(encode_save(make_save(engine)));
    stored::Record end;
    end.mutable_end();
    stored::Record tick;
    tick.mutable_tick();
    stored::Record keyframe;
    keyframe.mutable_world()->set_tick(99);
    records.insert(records.size() - framed(end).size(), framed(tick) + framed(keyframe));

    const TemporaryFolder folder;
    const std::string file = folder.write("run.orrec", sealed(FileKind::recording, records));
    const Recording recording = Recording::read(file);
    EXPECT_THAT(error_of([&] { (void)recording.keyframe_at(21); }),
                testing::StartsWith(file + ": the keyframe of tick 21: "));
}

TEST_F(Storage, ImpossibleContentIsRefusedAndTheRunningWorldIsAsItWas) {
    using Table = stored::World::Table;
    EXPECT_THAT(refusal_of("free_slot", [](Table& table) { table.set_runs(0, 1); }),
                HasSubstr("frees a slot that is in use"));
    EXPECT_THAT(refusal_of("free_slot",
                           [](Table& table) {
                               table.mutable_runs()->MergeFrom(
                                   google::protobuf::RepeatedField(table.runs()));
                               table.set_rows(table.rows() + table.rows());
                           }),
                HasSubstr("out of order"));
    EXPECT_THAT(refusal_of("parent", [](Table& table) { (*table.mutable_rows())[0] = 2; }),
                HasSubstr("cycle of parents"));
    EXPECT_THAT(refusal_of("body", [](Table& table) { table.set_runs(0, 4'000'000'000U); }),
                HasSubstr("out of range"));
    EXPECT_THAT(refusal_of("collider", [](Table& table) { table.mutable_rows()->pop_back(); }),
                HasSubstr("do not fill its bytes"));
    EXPECT_THAT(
        refusal_of("collider",
                   [](Table& table) { table.mutable_rows()->replace(4, 4, "\xff\xff\xff\xff"); }),
        HasSubstr("NaN"));
    EXPECT_THAT(refusal_of("collider", [](Table& table) { ++(*table.mutable_rows())[4]; }),
                HasSubstr("the hash that was stored"));
    EXPECT_THAT(
        refusal_of("body",
                   [](Table& table) {
                       table.mutable_schema()->mutable_layout()->mutable_fields(1)->set_offset(
                           9999);
                   }),
        HasSubstr("impossible type or place"));
}

TEST_F(Storage, AWorldThatIsChangedAtRandomAndSealedAgainIsRefusedOrRuns) {
    const Save original = make_save(engine);
    const std::string bytes = original.world.SerializeAsString();
    Random random(1, "mutations", 0, 0);
    const Engine::Snapshot sound = engine.snapshot();
    std::size_t loaded = 0;
    for (std::size_t round = 0; round < fuzz_operations(3000); ++round) {
        std::string changed = bytes;
        changed[random.below(static_cast<std::uint32_t>(bytes.size()))] =
            static_cast<char>(random.bits());
        Save save = original;
        const google::protobuf::LogSilencer quiet;
        if (!save.world.ParseFromString(changed)) {
            continue;
        }
        // Under another name a padding field forces a migration, after which no hash can be
        // compared.
        for (stored::World::Table& table : *save.world.mutable_tables()) {
            for (auto& field : *table.mutable_schema()->mutable_layout()->mutable_fields()) {
                field.set_name(field.type() == ORR_TYPE_PADDING ? "gap" : field.name());
            }
        }
        loaded += error_of([&] {
                      load_save(engine, save);
                      step(engine, 2);
                  }).empty()
                      ? 1
                      : 0;
        engine.restore(sound);
    }
    EXPECT_GT(loaded, 100);
}

TEST_F(Storage, ASaveCannotNameALibraryByPath) {
    Save save = make_save(engine);
    save.manifest.add_modules()->set_name(test_module("writes_nan"));
    EXPECT_THAT(error_of([&] {
                    const Engine loaded(
                        options_for_save(std::make_shared<const Save>(save), "made.orsave"));
                }),
                HasSubstr("is not a module's name"));
}

TEST_F(Storage, ARecordingCutAtAnyLengthHoldsItsWholeBlocksAndOneThatIsDamagedIsRefused) {
    const TemporaryFolder folder;
    Recorder recorder(engine, folder / "run.orrec");
    const Listening listening(engine, recorder);
    const std::size_t start = read_file(folder / "run.orrec").size();
    step(engine, 8);
    recorder.finish(engine);
    const std::string bytes = read_file(folder / "run.orrec");
    const Recording whole(bytes);
    ASSERT_TRUE(whole.is_whole());

    std::uint64_t reached = 20;
    for (std::size_t size = start; size < bytes.size(); ++size) {
        const Recording cut(bytes.substr(0, size));
        ASSERT_FALSE(cut.is_whole());
        ASSERT_GE(cut.last_tick(), std::exchange(reached, cut.last_tick()));
        ASSERT_EQ(cut.hash_at(reached), whole.hash_at(reached));

        std::string flipped = bytes;
        flipped[size] = static_cast<char>(~flipped[size]);
        ASSERT_THAT(error_of([&] { const Recording damaged(flipped); }), HasSubstr("damaged"));
    }
    EXPECT_EQ(reached, 28);
}

} // namespace
} // namespace orrery::test
