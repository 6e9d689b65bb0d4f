// Reads and writes whole files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace orrery {

/// The whole of a regular file. Throws an error that names it and the cause, which may be that it
/// is larger than `most_mebibytes`.
std::string read_file(const std::filesystem::path& file, std::uint32_t most_mebibytes = UINT32_MAX);

/// Writes beside `file` and renames into place, so that a reader, a full disk or a kill never
/// leaves part of it. Throws an error that names the file and the cause.
void replace_file(const std::filesystem::path& file, std::string_view content);

/// Throws the same error now, before a long run, if `file` could not be written.
void check_writable(const std::filesystem::path& file);

/// Whether two paths lead to one file, which need not exist. An empty path leads to none.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Only the letters of ASCII change, whatever the locale.
std::string in_lower_case(std::string name);

/// Differs once a file has been written or replaced. All zeros if there is no such file.
struct FileStamp {
    std::uint64_t node = 0;
    std::uint64_t size = 0;
    std::int64_t changed_nanoseconds = 0;

    friend bool operator==(FileStamp, FileStamp) = default;
};

FileStamp stamp_of(const std::filesystem::path& file);

/// A new folder among the temporary files, which is removed with all it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace orrery
