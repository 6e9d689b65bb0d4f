// Small files that stand for something huge, and runs that outgrow their files.
#include "container.hpp"

#include "protocol/parsed_weight.hpp"
#include "protocol/wire_value.hpp"
#include "support/files.hpp"
#include "support/test_engine.hpp"
#include "timeline/recorder.hpp"
#include "timeline/recording.hpp"
#include "timeline/stored_command.hpp"
#include "timeline/world_load.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view part, std::size_t times) {
    std::string whole;
    for (std::size_t i = 0; i < times; ++i) {
        whole += part;
    }
    return whole;
}

/// The tag and the size that come before a field's bytes.
std::string field_start(int number, std::size_t size) {
    std::string start(1, static_cast<char>(number * 8 + 2));
    for (; size >= 128; size /= 128) {
        start += static_cast<char>(128 + size % 128);
    }
    return start + static_cast<char>(size);
}

stored::World::Table& add_table(stored::World& world, const std::string& name) {
    stored::World::Table& table = *world.add_tables();
    table.mutable_schema()->set_name(name);
    table.mutable_schema()->set_kind(ORR_TABLE_ROWS);
    return table;
}

stored::Schema::Field& add_bytes(stored::World::Table& table, std::uint32_t count) {
    table.mutable_schema()->mutable_layout()->set_size(count);
    stored::Schema::Field& field = *table.mutable_schema()->mutable_layout()->add_fields();
    field.set_name("bytes");
    field.set_type(ORR_TYPE_U8);
    field.set_storage(ORR_STORAGE_FIXED);
    field.set_count(count);
    return field;
}

class Limits : public testing::Test {
protected:
    [[nodiscard]] std::string manifest_record() const {
        stored::Record record;
        *record.mutable_manifest() = save.manifest;
        return framed(record);
    }

    [[nodiscard]] Container recording_start() const {
        stored::Record record;
        *record.mutable_world() = save.world;
        return Container(FileKind::recording).add_records(manifest_record() + framed(record));
    }

    static std::string refusal_of_save(const Container& file) {
        EXPECT_LT(file.bytes().size(), 100'000);
        return error_of([&] { decode_save(file.bytes()); });
    }

    static std::string refusal_of_recording(const Container& file) {
        EXPECT_LT(file.bytes().size(), 1'000'000);
        return error_of([&] { const Recording recording(file.bytes()); });
    }

    [[nodiscard]] std::string refusal_after(const std::function<void(Save&)>& change) const {
        Save changed = save;
        change(changed);
        return error_of([&] { open_as_data(decode_save(encode_save(changed)).world); });
    }

    Engine engine{options_for("entity = [{ name = 'one', transform = {} }]")};
    Save save = make_save(engine);
    TemporaryFolder folder;
};

TEST_F(Limits, AFileThatFollowsTheDocumentIsReadWhateverTheSizeOfItsBlocks) {
    const std::string records = unsealed(encode_save(save));
    for (const std::size_t block_bytes : {1U, 7U, 1U << 20U}) {
        EXPECT_EQ(
            open_as_data(decode_save(sealed(FileKind::save, records, block_bytes)).world)->hash(),
            engine.hash());
    }
}

TEST_F(Limits, ARecordOfTooManyBytesIsRefusedBeforeItIsUnpacked) {
    Container file(FileKind::save);
    file.add_records(manifest_record() + little_endian(std::uint32_t{513} << 20U));
    EXPECT_EQ(refusal_of_save(file), "unpacked, it takes more than the limit of 512 MiB");
}

TEST_F(Limits, AFileOfTooManyBytesIsNotRead) {
    const std::string file = folder.write("large.orsave", encode_save(save));
    std::filesystem::resize_file(file, most_stored_bytes + 1);
    EXPECT_THAT(error_of([&] { read_save(file); }), HasSubstr("the limit is 512 MiB"));
    EXPECT_THAT(error_of([&] { Recording::read(file); }), HasSubstr("the limit is 512 MiB"));
}

TEST_F(Limits, MillionsOfEmptyMessagesAreRefusedBeforeTheyAreParsed) {
    constexpr std::size_t blocks = 16;
    const std::string start = field_start(stored::Record::kWorldFieldNumber, blocks << 20U);
    Container file(FileKind::save);
    file.add_records(manifest_record() +
                     little_endian(static_cast<std::uint32_t>(start.size() + (blocks << 20U))) +
                     start);
    file.add_block(repeated(field_start(stored::World::kTablesFieldNumber, 0), 1U << 19U), blocks);
    EXPECT_THAT(refusal_of_save(file), HasSubstr("the limit of 512 MiB"));
}

TEST_F(Limits, MessagesThatNestTooDeepAreRefused) {
    const auto nested = [](int depth) {
        std::string value;
        for (int level = 0; level < depth; ++level) {
            value.insert(0, field_start(v1::List::kItemsFieldNumber, value.size()));
            value.insert(0, field_start(v1::Value::kListFieldNumber, value.size()));
        }
        return parsed_weight(value, *v1::Value::descriptor(), SIZE_MAX);
    };
    EXPECT_TRUE(nested(100));
    EXPECT_FALSE(nested(101));
}

TEST_F(Limits, TheWeightOfAMessageIsAtLeastWhatItTakesOnceParsed) {
    stored::Record world;
    *world.mutable_world() = save.world;
    stored::Record edit;
    to_stored({1, SetValues{{{"a", Value::List(1000)}, {"b", Value::List(1000, Value("x"))}}}},
              *edit.mutable_entry());
    stored::Record tick;
    tick.mutable_tick()->mutable_tables()->Resize(1000, 1);
    for (const stored::Record* record : {&world, &edit, &tick}) {
        const std::string bytes = record->SerializeAsString();
        stored::Record parsed;
        ASSERT_TRUE(parsed.ParseFromString(bytes));
        const std::size_t weight = *parsed_weight(bytes, *stored::Record::descriptor(), SIZE_MAX);
        EXPECT_GE(weight, parsed.SpaceUsedLong());
        EXPECT_LE(weight, 5 * parsed.SpaceUsedLong());
    }
}

TEST_F(Limits, AWriterMakesNoSaveThatAReaderWithItsRoomWouldRefuse) {
    int written = 0;
    for (std::size_t limit = 0; limit < 200'000; limit += 1000) {
        std::string bytes;
        if (error_of([&] { bytes = encode_save(save, RecordRoom(limit)); }).empty()) {
            ++written;
            ASSERT_EQ(error_of([&] { decode_save(bytes, RecordRoom(limit)); }), "");
        } else {
            ASSERT_THAT(error_of([&] { decode_save(encode_save(save), RecordRoom(limit)); }),
                        HasSubstr("the limit of"));
        }
    }
    EXPECT_THAT(written, testing::AllOf(testing::Gt(0), testing::Lt(199)));
}

TEST_F(Limits, AManifestThatListsTooMuchIsRefused) {
    EXPECT_THAT(refusal_after([](Save& bad) {
                    while (bad.manifest.modules_size() < 1025) {
                        bad.manifest.add_modules();
                    }
                }),
                HasSubstr("1025 modules, and the limit is 1024"));
    EXPECT_THAT(refusal_after([](Save& bad) {
                    stored::Manifest::Action& action = *bad.manifest.add_actions();
                    while (action.bindings_size() < 65'537) {
                        action.add_bindings("key:a");
                    }
                }),
                HasSubstr("65537 bindings, and the limit is 65536"));
    EXPECT_THAT(refusal_after([](Save& bad) {
                    bad.manifest.add_assets()->set_name("large.glb");
                    bad.manifest.add_assets()->set_name("large.glb");
                }),
                HasSubstr("the asset \"large.glb\" twice"));
}

TEST_F(Limits, TablesThatCostFarMoreThanTheirBytesAreRefused) {
    EXPECT_THAT(refusal_after([](Save& bad) {
                    while (bad.world.tables_size() < 4097) {
                        add_table(bad.world, "t" + std::to_string(bad.world.tables_size()));
                    }
                }),
                HasSubstr("4097 tables, and the limit is 4096"));
    EXPECT_THAT(refusal_after([](Save& bad) {
                    stored::World::Table& tags = add_table(bad.world, "tags");
                    tags.add_runs(0);
                    tags.add_runs(ORR_MAX_ROWS);
                }),
                HasSubstr("rows without fields, and the limit is 16777216"));
    EXPECT_THAT(refusal_after([](Save& bad) {
                    add_bytes(add_table(bad.world, "wide"), 1024).set_name(repeated("a", 20'000));
                }),
                HasSubstr("schemas take more than the limit of 16 MiB"));
    EXPECT_THAT(
        refusal_after([](Save& bad) {
            add_bytes(add_table(bad.world, "picky"), 1).set_enumerators(repeated("a,", 1024));
        }),
        HasSubstr("1025 choices, and the limit is 1024"));
}

TEST_F(Limits, RowsThatAreScatteredOverTooManyPagesAreRefused) {
    EXPECT_THAT(refusal_after([](Save& bad) {
                    stored::World::Table& table = add_table(bad.world, "sparse");
                    add_bytes(table, 1024);
                    for (std::uint32_t row = 0; row < 16'000; ++row) {
                        table.add_runs(64 * row);
                        table.add_runs(1);
                    }
                    table.mutable_rows()->resize(std::size_t{16'000} * 1024);
                }),
                HasSubstr("the limit of 512 MiB beyond their bytes"));
}

TEST_F(Limits, ATickThatNoRunCouldReachIsRefused) {
    EXPECT_THAT(refusal_after([](Save& bad) { bad.world.set_tick(UINT64_MAX); }),
                HasSubstr("its tick is past the limit"));
}

TEST_F(Limits, ASmallRecordingOfMillionsOfTicksIsRefused) {
    stored::Record tick;
    tick.mutable_tick();
    EXPECT_THAT(
        refusal_of_recording(recording_start().add_block(repeated(framed(tick), 100'000), 1000)),
        HasSubstr("the limit of 512 MiB and 128 times its size"));
}

TEST_F(Limits, ASmallRecordingOfManyLargeKeyframesIsRefused) {
    const std::string keyframe =
        framed(field_start(stored::Record::kWorldFieldNumber, 0) + std::string(500'000, '\0'));
    EXPECT_THAT(refusal_of_recording(recording_start().add_block(keyframe + keyframe, 5000)),
                HasSubstr("the limit of 512 MiB and 128 times its size"));
}

TEST_F(Limits, AKeyframeIsUnpackedOnlyOnceItIsAskedFor) {
    stored::Record tick;
    tick.mutable_tick()->set_hash(7);
    Container file = recording_start();
    file.add_records(framed(tick) + little_endian(2 + (std::uint32_t{4000} << 20U)) +
                     field_start(stored::Record::kWorldFieldNumber, 0));
    file.add_block(std::string(largest_block, '\0'), 4000).add_records(framed(tick));

    const Recording recording(file.bytes());
    EXPECT_EQ(recording.last_tick(), 2);
    EXPECT_EQ(recording.keyframe_count(), 1);
    EXPECT_THAT(error_of([&] { (void)recording.keyframe_at(1); }), HasSubstr("limit of 512 MiB"));
}

TEST_F(Limits, KeyframesAndTableHashesAreFoundWhereverTheBlocksEnd) {
    Recorder recorder(engine, folder / "run.orrec");
    const Listening listening(engine, recorder);
    set(engine, "one/velocity.linear.x=1");
    std::vector<TableHashes> tables{{}};
    while (engine.tick() < 2600) {
        engine.step();
        tables.push_back(table_hashes_of(engine));
    }
    recorder.finish(engine);

    const std::string records = unsealed(read_file(folder / "run.orrec"));
    for (const std::size_t block_bytes : {97U, 1000U, 1U << 20U}) {
        const Recording recording(sealed(FileKind::recording, records, block_bytes));
        EXPECT_EQ(recording.keyframe_count(), 6);
        for (const std::uint64_t tick : {1U, 500U, 2047U, 2048U, 2049U, 2500U, 2600U}) {
            EXPECT_EQ(recording.table_hashes_at(tick), tables[tick]);
        }
        EXPECT_EQ(open_as_data(*recording.keyframe_at(1500))->hash(), recording.hash_at(1500));
        EXPECT_EQ(open_as_data(*recording.newest_world())->hash(), engine.hash());
    }
}

TEST_F(Limits, ARecordingEndsAtItsLimitAndStillOpensWhileTheRunGoesOn) {
    Recorder recorder(engine, folder / "run.orrec");
    const Listening listening(engine, recorder);
    const Journal::Reloaded heavy{.names = {std::string(std::size_t{10} << 20U, 'x')}};
    while (engine.tick() < 30) {
        engine.step();
        recorder.reloaded(engine, heavy);
    }
    EXPECT_THAT(error_of([&] { recorder.finish(engine); }),
                HasSubstr("the limit of 512 MiB; the recording ends near tick 26"));
    EXPECT_EQ(Recording::read(folder / "run.orrec").last_tick(), 26);
}

TEST(StrayBytes, AreKeptInAFileAndSpelledOutInAReply) {
    const Value::Table members{{"caf\xe9", "\xc3\xa9\xff"}, {"plain", "\xed\xa0\x80"}};
    const auto through_the_wire = [&](Fidelity fidelity) {
        v1::Value sent;
        to_wire(members, sent, fidelity);
        v1::Value received;
        EXPECT_TRUE(received.ParseFromString(sent.SerializeAsString()));
        return from_wire(received);
    };
    EXPECT_TRUE(identical(through_the_wire(Fidelity::exact), members));
    EXPECT_TRUE(
        identical(through_the_wire(Fidelity::readable),
                  Value::Table{{"caf\\xe9", "\xc3\xa9\\xff"}, {"plain", "\\xed\\xa0\\x80"}}));
}

} // namespace
} // namespace orrery::test
