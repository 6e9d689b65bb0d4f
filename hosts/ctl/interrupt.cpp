#include "interrupt.hpp"

#include <atomic>
#include <cstdlib>

namespace orrery::ctl {
namespace {

/// Signals belong to the process.
std::atomic<bool> interrupted = false;

} // namespace

InterruptScope::InterruptScope() {
    interrupted = false;
    struct sigaction action{};
    action.sa_handler = [](int /*number*/) { interrupted = true; };
    sigaction(SIGINT, &action, &earlier_);
}

InterruptScope::~InterruptScope() {
    sigaction(SIGINT, &earlier_, nullptr);
}

bool take_interrupt() {
    return interrupted.exchange(false);
}

void die_of_interrupt() {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
    std::_Exit(128 + SIGINT);
}

} // namespace orrery::ctl
