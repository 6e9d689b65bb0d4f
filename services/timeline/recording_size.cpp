#include "recording_size.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

namespace orrery {
namespace {

// These are part of the format's limits, so they are numbers and not sizes of types. A command is
// held by the recording and again by the engine that plays it.
constexpr std::size_t bytes_a_tick = 32;
constexpr std::size_t bytes_a_table_hash = 12;
constexpr std::size_t bytes_an_input = 160;
constexpr std::size_t bytes_a_keyframe = 128;

std::size_t bytes_kept_of(const stored::Record& record, std::size_t weight) {
    if (record.has_tick() && record.tick().new_tables().empty()) {
        return bytes_a_tick +
               bytes_a_table_hash * static_cast<std::size_t>(record.tick().tables_size());
    }
    if (record.entry().has_input()) {
        return bytes_an_input + 2 * record.entry().input().action().size();
    }
    return record.has_world() ? bytes_a_keyframe : 2 * weight;
}

/// A keyframe's, and whatever else is far heavier than what is kept of it, such as unknown fields.
std::size_t bytes_passed_over(std::size_t weight, std::size_t kept) {
    return weight > 16 * kept ? weight : 0;
}

} // namespace

void RecordingSize::count(const stored::Record& record, std::size_t weight) {
    const std::size_t kept = bytes_kept_of(record, weight);
    if (kept_ + kept > most_stored_bytes) {
        throw Error(fmt::format("its start, ticks and commands take more than the limit of {} MiB",
                                most_stored_mebibytes));
    }
    const bool is_keyframe = record.has_world();
    const std::size_t passed_over = is_keyframe ? weight : bytes_passed_over(weight, kept);
    if (passed_over > room_for_keyframes()) {
        throw Error(fmt::format("unpacked, its keyframes take more than the limit of {} GiB",
                                most_keyframe_bytes >> 30U));
    }
    kept_ += kept;
    keyframes_ += passed_over;
}

} // namespace orrery
