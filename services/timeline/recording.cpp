#include "recording.hpp"

#include "recording_size.hpp"
#include "stored_command.hpp"

#include <algorithm>

namespace orrery {
namespace {

constexpr std::size_t most_reloads_listed = 1000;

void expect(bool condition, const char* what) {
    if (!condition) {
        throw Error(std::string("it is damaged: ") + what);
    }
}

} // namespace

TableHashes table_hashes_of(const Engine& engine) {
    TableHashes hashes;
    for (const TableInfo& table : engine.reader().tables()) {
        if (const auto hash = static_cast<std::uint32_t>(engine.control().hash_blocks(table.id));
            hash != 0) {
            hashes.emplace(table.name(), hash);
        }
    }
    return hashes;
}

Recording::Recording(std::string bytes)
    : bytes_(std::make_shared<const std::string>(std::move(bytes))) {
    RecordReader reader(*bytes_, FileKind::recording);
    RecordingSize size;
    size.set_file_bytes(bytes_->size());
    RecordRoom room = size.room();
    start_ = std::make_shared<const Save>(read_start(reader, room));
    size.count_start(room);

    for (stored::Record record;;) {
        const bool had_ended = whole_;
        const RecordReader::Mark mark = reader.mark();
        room = size.room();
        if (const std::optional<std::size_t> skipped = reader.skip_world()) {
            size.count_keyframe(*skipped);
            keyframes_[last_tick()] = mark;
        } else if (reader.next(record, room)) {
            size.count(record, room);
            add(record, mark);
        } else {
            return;
        }
        expect(!had_ended, "there is more after its end");
    }
}

Recording Recording::read(const std::filesystem::path& file) {
    std::string bytes = read_stored_file(file);
    Recording recording = about(file.string(), [&] { return Recording(std::move(bytes)); });
    recording.prefix_of_errors_ = file.string() + ": ";
    return recording;
}

void Recording::add(const stored::Record& record, RecordReader::Mark mark) {
    switch (record.kind_case()) {
    case stored::Record::kEntry:
        expect(record.entry().tick() == last_tick() + 1, "a command is not for the next tick");
        commands_.push_back(from_stored(record.entry()));
        break;
    case stored::Record::kTick:
        ticks_.push_back({record.tick().hash(), table_hashes_.add(record.tick())});
        break;
    case stored::Record::kWorld:
        keyframes_[last_tick()] = mark;
        break;
    case stored::Record::kDroppedFuture:
        drop_future(record.dropped_future());
        break;
    case stored::Record::kReload:
        if (const stored::Reload& reload = record.reload();
            reload.changes_results() && reloads_.size() < most_reloads_listed) {
            reloads_.push_back(
                {reload.tick(), {reload.names().begin(), reload.names().end()}, true});
        }
        break;
    case stored::Record::kEnd:
        whole_ = true;
        end_ = record.end();
        break;
    case stored::Record::KIND_NOT_SET:
        break;
    default:
        expect(false, "a record is out of place");
    }
}

void Recording::drop_future(const stored::DroppedFuture& dropped) {
    expect(dropped.tick() >= first_tick() && dropped.tick() <= last_tick() &&
               dropped.entries() <= commands_.size(),
           "it drops a future that it never had");
    ticks_.resize(dropped.tick() - first_tick());
    commands_.erase(commands_.begin() + static_cast<std::ptrdiff_t>(dropped.entries()),
                    commands_.end());
    keyframes_.erase(keyframes_.upper_bound(dropped.tick()), keyframes_.end());
    for (Journal::Reloaded& mark : reloads_) {
        mark.tick = std::min(mark.tick, dropped.tick());
    }
    expect(commands_.empty() || commands_.back().tick <= dropped.tick() + 1,
           "it keeps a command of a dropped future");
}

std::string Recording::failure() const {
    const std::string broken = end_.broken_assert() + end_.broken_expect();
    return broken.empty() ? fault()
                          : "tick " + std::to_string(last_tick()) + ": it is false that " + broken;
}

std::uint64_t Recording::hash_at(std::uint64_t tick) const {
    return tick == first_tick() ? start_->world.hash() : ticks_.at(tick - first_tick() - 1).world;
}

TableHashes Recording::table_hashes_at(std::uint64_t tick) const {
    if (tick != first_tick()) {
        return table_hashes_.at(ticks_.at(tick - first_tick() - 1).tables);
    }
    TableHashes hashes;
    for (const stored::World::Table& table : start_->world.tables()) {
        hashes[table.schema().name()] = static_cast<std::uint32_t>(table.hash());
    }
    return hashes;
}

std::shared_ptr<const stored::World> Recording::keyframe_at(std::uint64_t tick) const {
    if (tick == first_tick()) {
        return {start_, &start_->world};
    }
    const auto found = keyframes_.find(tick);
    if (found == keyframes_.end()) {
        return nullptr;
    }
    return about(prefix_of_errors_ + "the keyframe of tick " + std::to_string(tick), [&] {
        RecordReader reader(*bytes_, FileKind::recording);
        reader.go_to(found->second);
        RecordRoom room;
        stored::Record record = read_record(stored::Record::kWorld, reader, room);
        expect(record.world().tick() == tick && record.world().hash() == hash_at(tick),
               "it is of another tick");
        return std::make_shared<const stored::World>(std::move(*record.mutable_world()));
    });
}

std::shared_ptr<const stored::World> Recording::newest_world() const {
    return keyframe_at(keyframes_.empty() ? first_tick() : keyframes_.rbegin()->first);
}

EngineOptions Recording::engine_options(const std::filesystem::path& file) const {
    EngineOptions options = options_for_save(start_, file);
    options.script = commands_;
    options.script_is_future = true;
    return options;
}

} // namespace orrery
