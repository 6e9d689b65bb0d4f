#pragma once

#include "record_file.hpp"

#include <cstddef>
#include <cstdint>

namespace orrery {

/// What it costs to read a recording: the memory that is kept for its start, ticks and commands,
/// and the work of unpacking its keyframes. Its writer and its reader both count with this, so
/// that whatever was written can be read.
class RecordingSize {
public:
    static constexpr std::uint64_t most_keyframe_bytes = std::uint64_t{4} << 30U;

    /// From the weight of the manifest and the first world.
    explicit RecordingSize(std::size_t start_weight) : kept_(start_weight) {}

    /// Throws past a limit. `weight` is what the record took of its room.
    void count(const stored::Record& record, std::size_t weight);

    [[nodiscard]] std::uint64_t room_for_keyframes() const {
        return most_keyframe_bytes - keyframes_;
    }
    [[nodiscard]] bool has_many_keyframes() const { return keyframes_ > most_keyframe_bytes / 2; }

private:
    std::uint64_t kept_;
    std::uint64_t keyframes_ = 0;
};

} // namespace orrery
