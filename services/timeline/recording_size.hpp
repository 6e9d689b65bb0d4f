#pragma once

#include "record_file.hpp"

#include <cstddef>
#include <cstdint>

namespace orrery {

/// What it costs to open a recording: the memory that is kept for its start, ticks and commands,
/// and the work of unpacking them. Its writer and its reader both count with this, so that whatever
/// was written can be read.
class RecordingSize {
public:
    /// For the next record that is not a keyframe.
    [[nodiscard]] RecordRoom room() const;

    /// A larger file may take more work. Its writer gives what it has written so far.
    void set_file_bytes(std::size_t bytes) { file_bytes_ = bytes; }

    /// `room` is the one from `room`, once the records have taken their weight from it. Past a
    /// limit these throw, and count nothing.
    void count_start(const RecordRoom& room);
    void count(const stored::Record& record, const RecordRoom& room);
    void count_keyframe(std::size_t bytes);

private:
    void add(std::size_t kept, std::size_t work);

    std::size_t kept_ = 0;
    std::uint64_t work_ = 0;
    std::size_t tables_ = 0;
    std::uint64_t file_bytes_ = 0;
};

} // namespace orrery
