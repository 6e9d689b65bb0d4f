#include "crash_report.hpp"

#include <fmt/format.h>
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
    {{SIGSEGV, "crashed (SIGSEGV, a bad address)"},
     {SIGBUS, "crashed (SIGBUS, a bad address)"},
     {SIGFPE, "crashed (SIGFPE, a bad division)"},
     {SIGILL, "crashed (SIGILL, a bad instruction)"},
     {SIGABRT, "crashed (SIGABRT, an abort)"}}};

/// Signals belong to the process, not to an engine.
std::atomic<const Kernel*> watched_kernel = nullptr;
std::atomic<const std::function<void(const std::string&)>*> salvager = nullptr;
std::atomic<int> text_descriptor = -1;
std::atomic<int> json_descriptor = -1;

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

void salvage(std::initializer_list<std::string_view> line) {
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) {
        std::signal(number, end_process);
    }
    alarm(5);
    Cause ignored;
    guard(&ignored, [&] { (*salvager)(fmt::format("{}", fmt::join(line, ""))); });
}

/// Until the report is out, it calls nothing that allocates or locks.
[[noreturn]] void report_end(const Kernel* kernel, const System* system, std::string_view deed) {
    std::array<char, 20> digits{};
    const std::uint64_t number = kernel != nullptr ? kernel->running_tick.load() : 0;
    const std::string_view tick(digits.data(),
                                std::to_chars(digits.begin(), digits.end(), number).ptr);
    const std::string_view none;
    const std::initializer_list<std::string_view> line{"tick ",
                                                       tick,
                                                       system != nullptr ? ": system "
                                                                         : ": the engine",
                                                       system != nullptr ? system->full_name : none,
                                                       " ",
                                                       deed};

    write_parts(text_descriptor, line);
    write_parts(text_descriptor, {"\n"});
    write_parts(json_descriptor, {R"({"ok":false,"error":")", deed, R"(","fault":{"tick":)", tick});
    if (system != nullptr) {
        write_parts(json_descriptor,
                    {R"(,"module":")", system->module, R"(","system":")", system->name, "\""});
    }
    write_parts(json_descriptor, {"}}\n"});
    if (kernel != nullptr && *salvager.load()) {
        salvage(line);
    }
    end_process(0);
}

void report_crash(int number) {
    const Kernel* kernel = watched_kernel;
    const System* system = kernel != nullptr ? kernel->running.load() : nullptr;
    if (system == nullptr) {
        std::raise(number);
        return;
    }
    report_end(
        kernel, system,
        std::ranges::find(crashes, number, &std::pair<int, std::string_view>::first)->second);
}

} // namespace

CrashReport::CrashReport(bool json) : CrashReport(STDERR_FILENO, json ? STDOUT_FILENO : -1) {}

CrashReport::CrashReport(int text_outlet, int json_outlet) {
    text_descriptor = text_outlet;
    json_descriptor = json_outlet;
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
    watched_kernel = nullptr;
}

EngineOptions CrashReport::watching(EngineOptions options) {
    options.listeners.push_back(this);
    return options;
}

void CrashReport::report_hang() {
    const Kernel* kernel = watched_kernel;
    report_end(kernel, kernel != nullptr ? kernel->running.load() : nullptr,
               "hung (the tick did not end within its limit)");
}

void CrashReport::starting(Engine& engine) {
    salvager = &salvage_;
    watched_kernel = &engine.kernel();
}

} // namespace orrery
