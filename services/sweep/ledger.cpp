#include "ledger.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace orrery::sweep {

Ledger::Ledger(const std::filesystem::path& folder) : file_(folder / "unfinished.jsonl") {
    std::error_code problem;
    made_folder_ = std::filesystem::create_directories(folder, problem);
    if (problem) {
        throw Error(fmt::format("cannot make the folder {}: {}; name another with --out",
                                folder.string(), problem.message()));
    }
    descriptor_ = open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
        fail();
    }
    // A cluster's file system may have no locks, which is no reason to refuse.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor_);
        throw Error(
            fmt::format("another sweep is using {}; name another with --out", folder.string()));
    }
    std::ifstream earlier(file_);
    for (std::string line; !has_results() && std::getline(earlier, line);) {
        ++lines_;
    }
}

Ledger::~Ledger() {
    std::error_code ignored;
    if (!has_results()) {
        std::filesystem::remove(file_, ignored);
    }
    close(descriptor_);
    if (made_folder_) {
        rmdir(file_.parent_path().c_str());
    }
}

void Ledger::read(const std::function<void(const Finding&)>& take) {
    std::ifstream earlier(file_);
    std::uint64_t bytes = 0;
    std::uint64_t lines = 0;
    for (std::string line; std::getline(earlier, line) && !earlier.eof(); ++lines) {
        Finding finding;
        try {
            finding = decode_finding(line);
        } catch (const Error&) {
            break;
        }
        if (std::holds_alternative<Identity>(finding) != (lines == 0)) {
            break;
        }
        take(finding);
        bytes += line.size() + 1;
    }
    cut_to(bytes);
    lines_ = lines;
}

void Ledger::add(std::string_view line) {
    const std::string whole = std::string(line) + '\n';
    for (std::string_view rest = whole; !rest.empty();) {
        const ssize_t written = write(descriptor_, rest.data(), rest.size());
        if (written < 0) {
            fail();
        }
        rest.remove_prefix(static_cast<std::size_t>(written));
    }
    ++lines_;
}

void Ledger::clear() {
    cut_to(0);
    lines_ = 0;
}

void Ledger::cut_to(std::uint64_t bytes) {
    if (ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) {
        fail();
    }
}

void Ledger::fail() const {
    throw Error(
        fmt::format("cannot write {}: {}", file_.string(), std::generic_category().message(errno)));
}

} // namespace orrery::sweep
