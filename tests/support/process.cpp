#include "process.hpp"

#include "kernel/files.hpp"
#include "reflection/json.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <thread>
#include <utility>

namespace orrery::test {
namespace {

std::vector<char*> pointers_to(Arguments& strings) {
    std::vector<char*> pointers;
    for (std::string& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace

Value Finished::json(std::string_view key) const {
    const Value object = parse_json(output);
    if (object.find(key) == nullptr) {
        throw std::runtime_error("no \"" + std::string(key) + "\" in " + output + errors);
    }
    return *object.find(key);
}

std::string Finished::text(std::string_view key) const {
    const Value value = json(key);
    return value.as<std::string>() != nullptr ? *value.as<std::string>() : to_text(value);
}

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
    return stream << "status " << finished.status << '\n' << finished.output << finished.errors;
}

Process::Process(const Arguments& command, const Arguments& environment, std::string_view input) {
    Arguments arguments = command;
    Arguments variables = environment;
    for (char** variable = environ; *variable != nullptr; ++variable) {
        variables.emplace_back(*variable);
    }

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, folder_.write("input", input).c_str(),
                                     O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, folder_.write("output", "").c_str(),
                                     O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, folder_.write("errors", "").c_str(),
                                     O_WRONLY, 0);
    const int problem = posix_spawnp(&id_, command.front().c_str(), &actions, nullptr,
                                     pointers_to(arguments).data(), pointers_to(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    if (problem != 0) {
        throw std::runtime_error("cannot start " + command.front() + ": " + std::strerror(problem));
    }
}

Process::~Process() {
    if (id_ != 0) {
        signal(SIGKILL);
        waitpid(id_, nullptr, 0);
    }
}

std::string Process::output() const {
    return read_file(folder_ / "output");
}

std::string Process::errors() const {
    return read_file(folder_ / "errors");
}

std::string Process::address() const {
    constexpr std::string_view mark = "listening on ";
    std::string log;
    const bool listening = eventually([&] {
        log = errors();
        return log.find('\n', log.find(mark)) != std::string::npos;
    });
    if (!listening) {
        throw std::runtime_error("the host is not listening: " + log);
    }
    const std::size_t start = log.find(mark) + mark.size();
    return log.substr(start, log.find('\n', start) - start);
}

void Process::signal(int number) const {
    if (id_ != 0) {
        kill(id_, number);
    }
}

Finished Process::wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output(), errors()};
}

Finished run(const Arguments& command, const Arguments& environment) {
    return Process(command, environment).wait();
}

Finished run_orrery(Arguments arguments) {
    arguments.insert(arguments.begin(), program("orrery"));
    return run(arguments);
}

Finished run_ctl(const std::string& address, Arguments arguments) {
    arguments.insert(arguments.begin(), {program("orrery-ctl"), "--connect", address, "--json"});
    return run(arguments);
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
}

} // namespace orrery::test
