#include "library_file.hpp"

#include <orrery/error.hpp>

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

namespace orrery {
namespace {

namespace fs = std::filesystem;

template <class T> bool read_at(std::ifstream& stream, std::uint64_t offset, T& value) {
    return static_cast<bool>(stream.seekg(static_cast<std::streamoff>(offset))
                                 .read(reinterpret_cast<char*>(&value), sizeof value));
}

bool read_header(std::ifstream& stream, Elf64_Ehdr& header) {
    return read_at(stream, 0, header) && std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_ident[EI_CLASS] == ELFCLASS64;
}

bool allows_code(const fs::path& folder) {
    struct statvfs facts{};
    return statvfs(folder.c_str(), &facts) == 0 && (facts.f_flag & ST_NOEXEC) == 0;
}

} // namespace

void check_library_is_whole(const fs::path& file, const fs::path& original) {
    std::ifstream stream(file, std::ios::binary);
    Elf64_Ehdr header{};
    if (!read_header(stream, header) || header.e_shnum == 0) {
        return; // The loader gives its own reasons for these.
    }
    // The table of sections is the last thing in the file.
    Elf64_Shdr last{};
    if (!read_at(stream, header.e_shoff + (header.e_shnum - 1U) * sizeof last, last) ||
        last.sh_type == SHT_NULL) {
        throw Error(
            fmt::format("{}: it is cut short; wait until it has been written, or build it again",
                        original.string()));
    }
}

/// The kernel refuses a lease for reading while there is a writer. A writer that comes during the
/// lease sends a signal, which is made one that is ignored by default.
bool is_being_written(const fs::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    const bool refused = fcntl(descriptor, F_SETSIG, SIGURG) == 0 &&
                         fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    close(descriptor);
    return refused;
}

LibraryCopy::LibraryCopy(const fs::path& original, std::string_view content) {
    std::error_code ignored;
    std::array folders{fs::temp_directory_path(ignored), fs::absolute(original).parent_path()};
    // A library that finds others through $ORIGIN must stay beside them.
    if (content.find("$ORIGIN") != std::string_view::npos) {
        std::swap(folders[0], folders[1]);
    }
    for (const fs::path& folder : folders) {
        if (allows_code(folder) && write_in(folder, original.filename(), content)) {
            return;
        }
    }
    throw Error(fmt::format("{}: no copy of it can be made to load, in {} or in {}; set TMPDIR",
                            original.string(), folders[0].string(), folders[1].string()));
}

bool LibraryCopy::write_in(const fs::path& folder, const std::string& name,
                           std::string_view content) {
    std::string pattern = folder / (name + ".XXXXXX");
    const int descriptor = mkostemp(pattern.data(), O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    const bool written = write(descriptor, content.data(), content.size()) == std::ssize(content);
    if (close(descriptor) != 0 || !written) {
        unlink(pattern.c_str());
        return false;
    }
    path_ = pattern;
    return true;
}

LibraryCopy::~LibraryCopy() {
    unlink(path_.c_str());
}

} // namespace orrery
