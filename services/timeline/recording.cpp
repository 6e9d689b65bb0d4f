#include "recording.hpp"

#include "stored_command.hpp"

#include "kernel/files.hpp"

namespace orrery {
namespace {

constexpr std::size_t most_tables = 4096;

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

Recording::Recording(std::string_view bytes) {
    RecordReader reader(bytes, FileKind::recording);
    start_ = std::make_shared<const Save>(read_start(reader));
    for (stored::Record record; reader.next(record);) {
        expect(!whole_, "there is more after its end");
        add(record);
    }
}

Recording Recording::read(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    return about(file.string(), [&] { return Recording(bytes); });
}

void Recording::add(stored::Record& record) {
    switch (record.kind_case()) {
    case stored::Record::kEntry:
        expect(record.entry().tick() == last_tick() + 1, "a command is not for the next tick");
        commands_.push_back(from_stored(record.entry()));
        break;
    case stored::Record::kTick:
        add_tick(record.tick());
        break;
    case stored::Record::kWorld:
        expect(record.world().tick() == last_tick() &&
                   record.world().hash() == hash_at(last_tick()),
               "a keyframe is not of the last tick");
        keyframes_[last_tick()] = std::move(*record.mutable_world());
        break;
    case stored::Record::kDroppedFuture:
        drop_future(record.dropped_future());
        break;
    case stored::Record::kReload:
        if (const stored::Reload& reload = record.reload(); reload.changes_results()) {
            reloads_.push_back(
                {reload.tick(), {reload.names().begin(), reload.names().end()}, true});
        }
        break;
    case stored::Record::kEnd:
        whole_ = true;
        end_ = record.end();
        break;
    default:
        expect(false, "a record is of an unknown kind, or out of place");
    }
}

void Recording::add_tick(const stored::Tick& tick) {
    table_names_.insert(table_names_.end(), tick.new_tables().begin(), tick.new_tables().end());
    expect(table_names_.size() <= most_tables && tick.tables_size() == tick.table_hashes_size(),
           "a tick's tables do not add up");
    newest_table_hashes_.resize(table_names_.size());
    for (int i = 0; i < tick.tables_size(); ++i) {
        expect(tick.tables(i) < table_names_.size(), "a tick names an unknown table");
        newest_table_hashes_[tick.tables(i)] = tick.table_hashes(i);
    }
    ticks_.push_back({tick.hash(), newest_table_hashes_});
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
    TableHashes hashes;
    if (tick == first_tick()) {
        for (const stored::World::Table& table : start_->world.tables()) {
            hashes[table.schema().name()] = static_cast<std::uint32_t>(table.hash());
        }
        return hashes;
    }
    const std::vector<std::uint32_t>& tables = ticks_.at(tick - first_tick() - 1).tables;
    for (std::size_t i = 0; i < tables.size(); ++i) {
        if (tables[i] != 0) {
            hashes[table_names_[i]] = tables[i];
        }
    }
    return hashes;
}

const stored::World* Recording::keyframe_at(std::uint64_t tick) const {
    if (tick == first_tick()) {
        return &start_->world;
    }
    const auto found = keyframes_.find(tick);
    return found != keyframes_.end() ? &found->second : nullptr;
}

EngineOptions Recording::engine_options(const std::filesystem::path& file) const {
    EngineOptions options = options_for_save(start_, file);
    options.script = commands_;
    options.script_is_future = true;
    return options;
}

} // namespace orrery
