// The container of saves and recordings: records in checksummed zstd blocks. See docs/formats.md.
#pragma once

#include <orrery/storage/v1/storage.pb.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s; // NOLINT(readability-identifier-naming)
struct ZSTD_DCtx_s; // NOLINT(readability-identifier-naming)

namespace orrery {

namespace stored = storage::v1;

inline constexpr std::uint32_t format_version = 1;

/// The most that a file may take on disk, and the most that what is read from it may weigh. See
/// `parsed_weight`.
inline constexpr std::uint32_t most_stored_mebibytes = 512;
inline constexpr std::size_t most_stored_bytes = std::size_t{most_stored_mebibytes} << 20U;

inline constexpr std::size_t most_stored_tables = 4096;

/// Once it is unpacked.
inline constexpr std::size_t largest_block = std::size_t{1} << 20U;

enum class FileKind : std::uint8_t { save, recording, mismatch };

/// What the first bytes say the file is; none if it is none of these.
std::optional<FileKind> kind_of(std::string_view bytes);

/// The same for a file on disk, or else what the ending of its name says.
std::optional<FileKind> kind_of_file(const std::filesystem::path& file);

/// The whole of such a file. Throws if it is too large.
std::string read_stored_file(const std::filesystem::path& file);

/// How much more may be read or written, by weight. A writer keeps to a reader's limit, so that it
/// makes no file that would be refused.
class RecordRoom {
public:
    explicit RecordRoom(std::size_t limit = most_stored_bytes) : limit_(limit) {}

    [[nodiscard]] std::size_t used() const { return used_; }
    [[nodiscard]] std::size_t left() const { return limit_ - used_; }

    /// Both throw, with nothing taken, if there is no room.
    void check(std::size_t weight) const;
    void take(std::size_t weight);

private:
    std::size_t limit_;
    std::size_t used_ = 0;
};

class RecordWriter {
public:
    explicit RecordWriter(FileKind kind);

    /// If it throws, nothing was added.
    void add(const stored::Record& record, RecordRoom& room);

    /// The next bytes of the file. They end with a whole block and a whole record.
    std::string take();

private:
    std::shared_ptr<ZSTD_CCtx_s> compressor_;
    std::string header_;
    std::string records_;
    std::uint64_t blocks_ = 0;
};

class RecordReader {
public:
    /// Where a record starts.
    struct Mark {
        std::size_t offset = 0;  ///< Of its block, in the file.
        std::uint64_t block = 0; ///< That block's number.
        std::size_t skipped = 0; ///< The block's unpacked bytes that come before it.
    };

    /// Throws unless the bytes start as this kind of file, of a version that it can read.
    RecordReader(std::string_view bytes, FileKind kind);

    [[nodiscard]] std::uint32_t version() const { return version_; }

    /// Returns false at the end of the last whole record. Throws if the file is damaged, or if the
    /// record does not fit the room, which it finds out before it unpacks or parses that much.
    bool next(stored::Record& record, RecordRoom& room);

    /// If the next record is a whole world, passes over it and returns its size. Its checksums are
    /// checked, but a block that holds nothing else is not unpacked.
    std::optional<std::size_t> skip_world();

    /// Once `next` has returned false: whether part of a block or of a record was left.
    [[nodiscard]] bool was_cut() const {
        return offset_ < bytes_.size() || position_ < records_.size();
    }

    /// Of the next record.
    [[nodiscard]] Mark mark() const;
    void go_to(Mark mark);

private:
    struct Block {
        std::string_view packed;
        std::size_t raw_size = 0;
    };

    bool has_bytes(std::size_t count);

    /// None if it is cut.
    std::optional<Block> take_block();
    void unpack(Block block);

    std::shared_ptr<ZSTD_DCtx_s> decompressor_;
    std::string_view bytes_;
    std::uint32_t version_ = 0;

    /// The next block, and the last one that was read, to its end.
    std::size_t offset_ = 0;
    std::uint64_t blocks_ = 0;
    Mark last_block_;

    std::string records_;
    std::size_t position_ = 0;
};

} // namespace orrery
