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

namespace orrery {

namespace stored = storage::v1;

inline constexpr std::uint32_t format_version = 1;

enum class FileKind : std::uint8_t { save, recording, mismatch };

/// What the first bytes say the file is; none if it is none of these.
std::optional<FileKind> kind_of(std::string_view bytes);

/// The same for a file on disk, or else what the ending of its name says.
std::optional<FileKind> kind_of_file(const std::filesystem::path& file);

class RecordWriter {
public:
    explicit RecordWriter(FileKind kind);

    void add(const stored::Record& record);

    /// The next bytes of the file. They end with a whole block and a whole record.
    std::string take();

private:
    std::shared_ptr<ZSTD_CCtx_s> compressor_;
    std::string header_;
    std::string records_;
    std::uint64_t blocks_ = 0;
};

/// It allocates no more than what the bytes that passed their checksums hold.
class RecordReader {
public:
    /// Throws unless the bytes start as this kind of file, of a version that it can read. It
    /// refuses to unpack more than `most_bytes` in all.
    RecordReader(std::string_view bytes, FileKind kind, std::size_t most_bytes = SIZE_MAX);

    [[nodiscard]] std::uint32_t version() const { return version_; }

    /// Returns false at the end of the last whole record. Throws if the file is damaged.
    bool next(stored::Record& record);

    /// Once `next` has returned false: whether part of a block or of a record was left.
    [[nodiscard]] bool was_cut() const { return !rest_.empty() || position_ < records_.size(); }

private:
    bool has_bytes(std::size_t count);
    bool read_block();

    std::uint32_t version_ = 0;
    std::size_t allowance_;
    std::string_view rest_;
    std::string records_;
    std::size_t position_ = 0;
    std::uint64_t blocks_ = 0;
};

} // namespace orrery
