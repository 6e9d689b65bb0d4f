#include "recording_size.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

// These are part of the format's limits, so they are numbers and not sizes of types. A command is
// held by the recording and again by the engine that plays it.
constexpr std::size_t bytes_a_tick = 32;
constexpr std::size_t bytes_a_table_hash = 12;
constexpr std::size_t bytes_an_input = 160;
constexpr std::size_t bytes_a_keyframe = 128;

/// A run's hashes do not pack, so its records weigh about ten times its file.
constexpr std::uint64_t most_work_a_byte = 128;

std::size_t bytes_kept_of(const stored::Record& record, std::size_t weight) {
    if (record.has_tick() && record.tick().new_tables().empty()) {
        return bytes_a_tick +
               bytes_a_table_hash * static_cast<std::size_t>(record.tick().tables_size());
    }
    if (record.entry().has_input()) {
        return bytes_an_input + 2 * record.entry().input().action().size();
    }
    return 2 * weight;
}

} // namespace

RecordRoom RecordingSize::room() const {
    RecordRoom left;
    left.take(kept_);
    return left;
}

void RecordingSize::count_start(const RecordRoom& room) {
    add(room.used(), room.used());
}

void RecordingSize::count(const stored::Record& record, const RecordRoom& room) {
    const std::size_t tables = tables_ + static_cast<std::size_t>(record.tick().new_tables_size());
    if (tables > most_stored_tables) {
        throw Error(
            fmt::format("it has {} tables, and the limit is {}", tables, most_stored_tables));
    }
    const std::size_t weight = room.used() - kept_;
    add(bytes_kept_of(record, weight), weight);
    tables_ = tables;
}

/// Only the blocks at its ends are unpacked.
void RecordingSize::count_keyframe(std::size_t bytes) {
    add(bytes_a_keyframe, bytes_a_keyframe + std::min(bytes, largest_block));
}

void RecordingSize::add(std::size_t kept, std::size_t work) {
    if (kept_ + kept > most_stored_bytes) {
        throw Error(fmt::format("its start, ticks and commands take more than the limit of {} MiB",
                                most_stored_mebibytes));
    }
    if (work_ + work > most_stored_bytes + most_work_a_byte * file_bytes_) {
        throw Error(
            fmt::format("unpacked, it takes more than the limit of {} MiB and {} times its size",
                        most_stored_mebibytes, most_work_a_byte));
    }
    kept_ += kept;
    work_ += work;
}

} // namespace orrery
