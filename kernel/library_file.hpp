// Keeps the dynamic loader away from files that would crash it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace orrery {

/// Throws if the file is an ELF library that ends early, or whose end is not yet filled in. The
/// error names `original`, of which the file may be a copy.
void check_library_is_whole(const std::filesystem::path& file,
                            const std::filesystem::path& original);

/// Whether some process has the file open for writing, as far as this one may know.
bool is_being_written(const std::filesystem::path& file);

/// A library's content under a name of its own, which is removed again. The loader takes it for
/// another library, and what it has mapped stays as it is when a compiler overwrites the original.
class LibraryCopy {
public:
    LibraryCopy(const std::filesystem::path& original, std::string_view content);
    LibraryCopy(const LibraryCopy&) = delete;
    LibraryCopy& operator=(const LibraryCopy&) = delete;
    ~LibraryCopy();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    bool write_in(const std::filesystem::path& folder, const std::string& name,
                  std::string_view content);

    std::filesystem::path path_;
};

} // namespace orrery
