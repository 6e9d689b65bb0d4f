#include "files.hpp"

#include <orrery/error.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

namespace orrery {
namespace {

namespace fs = std::filesystem;

Error failure(const fs::path& file, int cause) {
    return Error(
        fmt::format("cannot write {}: {}", file.string(), std::generic_category().message(cause)));
}

/// Returns zero, or the cause of the failure.
int write_whole(const fs::path& file, std::string_view content, bool durably) {
    const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno;
    }
    int cause = 0;
    while (cause == 0 && !content.empty()) {
        const ssize_t written = write(descriptor, content.data(), content.size());
        cause = written < 0 && errno != EINTR ? errno : 0;
        content.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
    if (cause == 0 && durably && fsync(descriptor) != 0) {
        cause = errno;
    }
    return close(descriptor) != 0 && cause == 0 ? errno : cause;
}

} // namespace

std::string read_file(const fs::path& file, std::uint32_t most_mebibytes) {
    const auto unreadable = [&](std::error_code cause) {
        return Error(fmt::format("cannot read {}: {}", file.string(), cause.message()));
    };
    std::error_code cause;
    const std::uintmax_t size = fs::file_size(file, cause);
    if (cause) {
        throw unreadable(cause);
    }
    if (size > std::uint64_t{most_mebibytes} << 20U) {
        throw Error(fmt::format("cannot read {}: it has {} bytes, and the limit is {} MiB",
                                file.string(), size, most_mebibytes));
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"),
                                                                 &std::fclose);
    if (stream == nullptr) {
        throw unreadable({errno, std::generic_category()});
    }
    std::string content;
    try {
        content.resize(size);
    } catch (const std::bad_alloc&) {
        throw unreadable(std::make_error_code(std::errc::not_enough_memory));
    }
    if (std::fread(content.data(), 1, size, stream.get()) != size) {
        throw unreadable(std::make_error_code(std::errc::io_error));
    }
    return content;
}

void replace_file(const fs::path& file, std::string_view content) {
    std::error_code problem;
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (fs::is_other(file, problem)) {
        if (const int cause = write_whole(file, content, false); cause != 0) {
            throw failure(file, cause);
        }
        return;
    }

    const fs::path target = fs::is_symlink(file, problem) ? fs::weakly_canonical(file) : file;
    const fs::path draft = fmt::format("{}.{}.part", target.string(), getpid());
    int cause = write_whole(draft, content, true);
    if (cause == 0) {
        fs::rename(draft, target, problem);
        cause = problem.value();
    }
    if (cause != 0) {
        fs::remove(draft, problem);
        throw failure(file, cause);
    }
}

void check_writable(const fs::path& file) {
    std::error_code ignored;
    if (fs::is_directory(file, ignored)) {
        throw failure(file, EISDIR);
    }
    const fs::path place = fs::is_other(file, ignored) ? file : fs::absolute(file).parent_path();
    if (access(place.c_str(), W_OK) != 0) {
        throw failure(file, errno);
    }
}

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    return !a.empty() && !b.empty() &&
           std::filesystem::weakly_canonical(std::filesystem::absolute(a)) ==
               std::filesystem::weakly_canonical(std::filesystem::absolute(b));
}

std::string in_lower_case(std::string name) {
    for (char& letter : name) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return name;
}

FileStamp stamp_of(const std::filesystem::path& file) {
    struct stat facts{};
    if (stat(file.c_str(), &facts) != 0) {
        return {};
    }
    return {facts.st_ino, static_cast<std::uint64_t>(facts.st_size),
            facts.st_ctim.tv_sec * 1'000'000'000 + facts.st_ctim.tv_nsec};
}

ScratchFolder::ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "orrery-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw failure(pattern, errno);
    }
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

} // namespace orrery
