#include "stop_signal.hpp"

#include <atomic>
#include <csignal>

namespace orrery {
namespace {

/// Signals belong to the process, not to an engine.
std::atomic<int> received = 0;

} // namespace

void catch_stop_signals() {
    struct sigaction action{};
    action.sa_handler = [](int number) { received = number; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool stop_requested() {
    return received != 0;
}

Interrupted::Interrupted(const std::string& message)
    : Error(message), exit_status_(128 + received) {}

} // namespace orrery
