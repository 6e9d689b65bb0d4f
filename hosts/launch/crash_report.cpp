#include "crash_report.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <initializer_list>

namespace orrery {
namespace {

constexpr std::array<std::pair<int, std::string_view>, 5> crashes{
    {{SIGSEGV, "SIGSEGV, a bad address"},
     {SIGBUS, "SIGBUS, a bad address"},
     {SIGFPE, "SIGFPE, a bad division"},
     {SIGILL, "SIGILL, a bad instruction"},
     {SIGABRT, "SIGABRT, an abort"}}};

/// Signals belong to the process, not to an engine.
std::atomic<const Kernel*> watched = nullptr;
std::atomic<const std::function<void(const std::string&)>*> salvager = nullptr;
std::atomic<bool> as_json = false;

/// The handler runs here, so that it also works when the stack has overflowed.
std::array<std::byte, std::size_t{1} << 18U> spare_stack;

void write_parts(int descriptor, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        if (write(descriptor, part.data(), part.size()) < 0) {
            return;
        }
    }
}

[[noreturn]] void end_process(int /*signal*/) {
    _exit(static_cast<int>(Outcome::game_faulted));
}

void salvage(std::string_view tick, const System& system, std::string_view cause) {
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) {
        std::signal(number, end_process);
    }
    alarm(5);
    Cause ignored;
    guard(&ignored, [&] {
        (*salvager)(fmt::format("tick {}: system {} crashed ({})", tick, system.full_name, cause));
    });
}

/// Until the report is out, it calls nothing that allocates or locks.
void report_crash(int number) {
    const Kernel* kernel = watched;
    const System* system = kernel != nullptr ? kernel->running.load() : nullptr;
    if (system == nullptr) {
        std::raise(number);
        return;
    }
    std::array<char, 20> digits{};
    const std::string_view tick(
        digits.data(),
        std::to_chars(digits.begin(), digits.end(), kernel->running_tick.load()).ptr);
    const std::string_view cause =
        std::ranges::find(crashes, number, &std::pair<int, std::string_view>::first)->second;

    write_parts(STDERR_FILENO,
                {"tick ", tick, ": system ", system->full_name, " crashed (", cause, ")\n"});
    if (as_json) {
        write_parts(STDOUT_FILENO,
                    {R"({"ok":false,"error":"crashed ()", cause, R"x()","fault":{"tick":)x", tick,
                     R"(,"module":")", system->module, R"(","system":")", system->name, "\"}}\n"});
    }
    if (*salvager.load()) {
        salvage(tick, *system, cause);
    }
    end_process(number);
}

} // namespace

CrashReport::CrashReport(bool json) {
    as_json = json;
    const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
    sigaltstack(&stack, nullptr);

    struct sigaction action{};
    action.sa_handler = report_crash;
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND | SA_NODEFER);
    for (const auto& [number, name] : crashes) {
        sigaction(number, &action, nullptr);
    }
}

CrashReport::~CrashReport() {
    watched = nullptr;
}

EngineOptions CrashReport::watching(EngineOptions options) {
    options.listeners.push_back(this);
    return options;
}

void CrashReport::starting(Engine& engine) {
    salvager = &salvage_;
    watched = &engine.kernel();
}

} // namespace orrery
