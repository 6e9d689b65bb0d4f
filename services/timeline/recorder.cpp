#include "recorder.hpp"

#include "manifest.hpp"
#include "save.hpp"
#include "stored_command.hpp"
#include "world_capture.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace orrery {
namespace {

Error write_failure(const std::filesystem::path& file) {
    return Error(
        fmt::format("cannot write {}: {}", file.string(), std::generic_category().message(errno)));
}

} // namespace

Recorder::Recorder(const Engine& engine, std::filesystem::path file,
                   const std::filesystem::path& home)
    : file_(std::move(file)), first_entry_(engine.journal().applied()), next_entry_(first_entry_),
      first_tick_(engine.tick()), last_tick_(first_tick_) {
    stored::World world = capture_world(engine);
    const auto folder = home.empty() ? std::filesystem::absolute(file_).parent_path() : home;
    RecordRoom room = size_.room();
    write_start({make_manifest(engine, folder), std::move(world)}, writer_, room);
    size_.count_start(room);

    stream_.reset(std::fopen(file_.c_str(), "wbe"));
    if (stream_ == nullptr) {
        throw write_failure(file_);
    }
    write_or_throw();
}

void Recorder::finish(Engine& engine, const std::string& fault) {
    stored::End end;
    end.set_fault(fault);
    finish(engine, end);
}

void Recorder::finish(Engine& engine, const stored::End& end) {
    if (stream_ != nullptr) {
        // After an edit or a seek the world is no longer that of the last tick recorded.
        if (engine.tick() == last_tick_ && engine.hash() == last_hash_ &&
            last_tick_ != last_keyframe_) {
            add_keyframe(engine);
        }
        stored::Record record;
        *record.mutable_end() = end;
        add(record);
        write(engine);
        stream_.reset();
    }
    if (!failure_.empty()) {
        throw Error(failure_);
    }
}

void Recorder::keep_aside(Log& log) const {
    std::error_code problem;
    if (last_tick_ == first_tick_ || !std::filesystem::is_regular_file(file_, problem)) {
        return;
    }
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name, problem); ++number) {
        name = fmt::format("{}.{}", file_.string(), number);
    }
    std::filesystem::rename(file_, name, problem);
    if (problem) {
        throw Error(
            fmt::format("cannot rename {} to {}: {}", file_.string(), name, problem.message()));
    }
    log.write(LogLevel::warning, "",
              fmt::format("{} starts again with the new world; the run so far is in {}",
                          file_.string(), name));
}

void Recorder::before_tick(Engine& engine) {
    add_entries(engine);
    write(engine);
}

void Recorder::after_command(Engine& engine, const Command& /*command*/) {
    before_tick(engine);
}

void Recorder::after_tick(Engine& engine) {
    if (engine.tick() <= last_tick_ || stream_ == nullptr) {
        return;
    }
    add_hashes(engine);
    if (last_tick_ % keyframe_interval == 0 && keyframes_fit_ &&
        bytes_written_ < most_stored_bytes / 2) {
        add_keyframe(engine);
    }
    write(engine);
}

void Recorder::future_dropped(Engine& engine) {
    last_tick_ = engine.tick();
    last_keyframe_ = last_keyframe_ <= last_tick_ ? last_keyframe_ : first_tick_;
    next_entry_ = engine.journal().applied();
    stored::Record record;
    record.mutable_dropped_future()->set_tick(last_tick_);
    record.mutable_dropped_future()->set_entries(next_entry_ - first_entry_);
    add(record);
    write(engine);
}

void Recorder::future_voided(Engine& engine) {
    if (engine.tick() < last_tick_) {
        future_dropped(engine);
    }
}

void Recorder::reloaded(Engine& engine, const Journal::Reloaded& mark) {
    stored::Record record;
    stored::Reload& reload = *record.mutable_reload();
    reload.set_tick(mark.tick);
    reload.mutable_names()->Assign(mark.names.begin(), mark.names.end());
    reload.set_changes_results(mark.changes_results);
    add(record);
    write(engine);
}

void Recorder::world_replaced(Engine& engine) {
    if (stream_ != nullptr) {
        engine.kernel().log.write(
            LogLevel::warning, "",
            fmt::format("{} ends at tick {}, because another world was loaded", file_.string(),
                        last_tick_));
        finish(engine);
    }
}

void Recorder::add(const stored::Record& record) {
    try {
        RecordRoom room = size_.room();
        writer_.add(record, room);
        size_.count(record, room);
    } catch (const Error& error) {
        overflow_ = error.what();
    }
}

void Recorder::add_entries(const Engine& engine) {
    for (const Journal::Entry& entry : engine.journal().entries(next_entry_)) {
        if (entry.tick > last_tick_ + 1) {
            return; // It is of a future that was voided, and is written when that comes again.
        }
        stored::Record record;
        to_stored(entry, *record.mutable_entry());
        add(record);
        ++next_entry_;
    }
}

void Recorder::add_hashes(const Engine& engine) {
    last_tick_ = engine.tick();
    last_hash_ = engine.hash();
    stored::Record record;
    stored::Tick& tick = *record.mutable_tick();
    tick.set_hash(last_hash_);

    const orr_state& state = engine.world().abi();
    for (orr_table id = 1; id <= state.table_count(&state); ++id) {
        if (id > table_hashes_.size()) {
            tick.add_new_tables(std::string(view(state.schema(&state, id)->name)));
            table_hashes_.push_back(0);
        }
        const auto hash = static_cast<std::uint32_t>(engine.control().hash_blocks(id));
        if (std::exchange(table_hashes_[id - 1], hash) != hash) {
            tick.add_tables(id - 1);
            tick.add_table_hashes(hash);
        }
    }
    add(record);
}

/// A replay does not need keyframes, so one that does not fit is left out.
void Recorder::add_keyframe(const Engine& engine) {
    try {
        stored::Record record;
        *record.mutable_world() = capture_world(engine);
        size_.count_keyframe(record.ByteSizeLong());
        RecordRoom room(most_stored_bytes - bytes_written_);
        writer_.add(record, room);
        last_keyframe_ = last_tick_;
    } catch (const Error&) {
        keyframes_fit_ = false;
    }
}

void Recorder::write(Engine& engine) {
    try {
        write_or_throw();
    } catch (const Error& error) {
        stream_.reset();
        failure_ = fmt::format("{}; the recording ends near tick {}", error.what(), last_tick_);
        engine.kernel().log.write(LogLevel::error, "", failure_);
    }
}

void Recorder::write_or_throw() {
    const std::string bytes = writer_.take();
    if (stream_ == nullptr) {
        return;
    }
    if (overflow_.empty() && bytes_written_ + bytes.size() > most_stored_bytes) {
        overflow_ = fmt::format("it would pass the limit of {} MiB", most_stored_mebibytes);
    }
    if (!overflow_.empty()) {
        throw Error(fmt::format("cannot write {}: {}", file_.string(), overflow_));
    }
    if (!bytes.empty() &&
        (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size() ||
         std::fflush(stream_.get()) != 0)) {
        throw write_failure(file_);
    }
    bytes_written_ += bytes.size();
    size_.set_file_bytes(bytes_written_);
}

} // namespace orrery
