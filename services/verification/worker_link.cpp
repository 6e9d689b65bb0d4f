#include "worker_link.hpp"

#include "kernel/location.hpp"

#include <orrery/error.hpp>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

namespace orrery {
namespace {

constexpr const char* gate_variable = "ORRERY_WORKER_TASK";
constexpr const char* folder_variable = "ORRERY_WORKER_FOLDER";
constexpr const char* home_variable = "ORRERY_WORKER_HOME";
constexpr int worker_descriptor = 3;

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    for (std::size_t i = 0; i < strings.size(); ++i) {
        pointers[i] = strings[i].data();
    }
    return pointers;
}

} // namespace

Link::~Link() {
    close(descriptor_);
}

void Link::send(Signal signal, std::string_view content) const {
    const auto size = static_cast<std::uint32_t>(content.size());
    std::string frame(1, static_cast<char>(signal));
    frame.append(reinterpret_cast<const char*>(&size), sizeof size).append(content);
    for (std::string_view rest = frame; !rest.empty();) {
        const ssize_t sent = ::send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return;
        }
        rest.remove_prefix(sent < 0 ? 0 : static_cast<std::size_t>(sent));
    }
}

bool Link::wait(std::chrono::milliseconds limit) const {
    pollfd watched{.fd = descriptor_, .events = POLLIN};
    return poll(&watched, 1, static_cast<int>(limit.count())) > 0;
}

std::optional<Envelope> Link::receive() const {
    std::array<char, 5> header{};
    if (!read_exactly(header.data(), header.size())) {
        return std::nullopt;
    }
    std::uint32_t size = 0;
    std::memcpy(&size, &header[1], sizeof size);
    Envelope envelope{static_cast<Signal>(header[0]), std::string(size, '\0')};
    return read_exactly(envelope.content.data(), size) ? std::optional(envelope) : std::nullopt;
}

bool Link::read_exactly(char* bytes, std::size_t count) const {
    while (count > 0) {
        const ssize_t got = read(descriptor_, bytes, count);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return false;
        }
        bytes += got < 0 ? 0 : got;
        count -= got < 0 ? 0 : static_cast<std::size_t>(got);
    }
    return true;
}

std::optional<WorkerTask> WorkerTask::of_this_process() {
    const char* gate = std::getenv(gate_variable);
    const char* folder = std::getenv(folder_variable);
    const char* home = std::getenv(home_variable);
    if (gate == nullptr || folder == nullptr || home == nullptr) {
        return std::nullopt;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return WorkerTask{gate, folder, home, worker_descriptor};
}

WorkerProcess::WorkerProcess(const std::vector<std::string>& arguments, const WorkerTask& task,
                             const std::vector<std::string>& environment) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Error("cannot make a socket: " + std::generic_category().message(errno));
    }
    link_.emplace(ends[0]);
    const Link theirs(ends[1]);

    std::vector<std::string> words = arguments;
    std::vector<std::string> variables{std::string(gate_variable) + '=' + task.gate,
                                       std::string(folder_variable) + '=' + task.folder.string(),
                                       std::string(home_variable) + '=' + task.home.string()};
    for (char** variable = environ; *variable != nullptr; ++variable) {
        variables.emplace_back(*variable);
    }
    variables.insert(variables.end(), environment.begin(), environment.end());

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], worker_descriptor);
    // A library such as MPI's leaves its own descriptors open across an exec.
    posix_spawn_file_actions_addclosefrom_np(&actions, worker_descriptor + 1);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const int problem = posix_spawn(&id_, program_file().c_str(), &actions, nullptr,
                                    pointers_to(words).data(), pointers_to(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    if (problem != 0) {
        throw Error("cannot start a second process: " + std::generic_category().message(problem));
    }
}

WorkerProcess::~WorkerProcess() {
    if (id_ != 0) {
        ending();
    }
}

std::string WorkerProcess::ending() {
    // One that is ending already keeps the status that it has.
    kill(id_, SIGKILL);
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return describe_ending(status);
}

std::string describe_ending(int status) {
    return WIFSIGNALED(status)
               ? std::string("crashed (") + strsignal(WTERMSIG(status)) + ')'
               : "ended the process with status " + std::to_string(WEXITSTATUS(status));
}

} // namespace orrery
