#include "world_process.hpp"

#include "kernel/files.hpp"
#include "reflection/json.hpp"
#include "verification/worker_link.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace orrery::sweep {
namespace {

/// It starts an answer, and no crash report.
constexpr char answer_mark = '=';

Error refusal_to(std::string_view deed) {
    return Error(fmt::format("cannot {}: {}", deed, std::generic_category().message(errno)));
}

/// From the JSON of a `CrashReport`; none if there is no whole one.
std::optional<Mishap> reported_ending(std::string_view said) {
    try {
        const Value report = parse_json(said.substr(0, said.find('\n')));
        const Value& fault = *report.find("fault");
        return Mishap::of_ending(fault.find("system") != nullptr
                                     ? text_in(fault, "module") + '.' + text_in(fault, "system")
                                     : "",
                                 text_in(report, "error"), number_in(fault, "tick"));
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Returns the status that the new process ended with.
int fork_and_wait(const std::function<void()>& body) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) {
        throw refusal_to("start a world's process");
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        Cause ignored;
        if (getppid() == parent) {
            guard(&ignored, body);
        }
        _exit(1);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

} // namespace

MemoryFile::MemoryFile() : descriptor_(memfd_create("orrery-sweep", MFD_CLOEXEC)) {
    if (descriptor_ < 0) {
        throw refusal_to("make a file in memory");
    }
}

MemoryFile::~MemoryFile() {
    close(descriptor_);
}

std::filesystem::path MemoryFile::path() const {
    return fmt::format("/proc/self/fd/{}", descriptor_);
}

Warden::Warden(std::chrono::milliseconds tick_limit, int answer_descriptor, int tick_descriptor)
    : tick_limit_(tick_limit), answer_descriptor_(answer_descriptor),
      shared_tick_(static_cast<std::uint64_t*>(
          mmap(nullptr, sizeof(std::uint64_t), PROT_WRITE, MAP_SHARED, tick_descriptor, 0))),
      crash_report_(-1, answer_descriptor), watchdog_(start_allowance * tick_limit) {}

void Warden::before_tick(std::uint64_t tick) {
    *shared_tick_ = tick;
    watchdog_->start_again(tick_limit_);
}

void Warden::answer(const std::string& line) {
    watchdog_.reset();
    const std::string marked = answer_mark + line;
    _exit(write(answer_descriptor_, marked.data(), marked.size()) == std::ssize(marked) ? 0 : 1);
}

std::variant<std::string, Mishap> in_own_process(std::chrono::milliseconds tick_limit,
                                                 const std::function<void(Warden&)>& body) {
    for (bool may_retry = true;; may_retry = false) {
        const MemoryFile answer;
        const MemoryFile progress;
        std::uint64_t tick = 0;
        if (ftruncate(progress.descriptor(), sizeof tick) != 0) {
            throw refusal_to("make a file in memory");
        }
        const int status = fork_and_wait([&] {
            Warden warden(tick_limit, answer.descriptor(), progress.descriptor());
            body(warden);
        });

        const std::string said = read_file(answer.path());
        if (status == 0 && said.starts_with(answer_mark)) {
            return said.substr(1);
        }
        if (std::optional<Mishap> mishap = reported_ending(said)) {
            return *mishap;
        }
        // It may have been killed for another's use of memory, or with the whole job.
        if (!may_retry || !WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL) {
            const bool knows_tick = pread(progress.descriptor(), &tick, sizeof tick, 0) > 0;
            return Mishap::of_ending("", describe_ending(status), knows_tick ? tick : 0);
        }
    }
}

} // namespace orrery::sweep
