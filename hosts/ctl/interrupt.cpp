#include "interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace orrery::ctl {
namespace {

/// Signals belong to the process.
std::atomic<bool> interrupted = false;

} // namespace

InterruptScope::InterruptScope() {
    struct sigaction action{};
    action.sa_handler = [](int /*number*/) { interrupted = true; };
    sigaction(SIGINT, &action, &earlier_);
}

InterruptScope::~InterruptScope() {
    sigaction(SIGINT, &earlier_, nullptr);
}

bool take_interrupt() {
    const bool taken = interrupted.exchange(false);
    if (taken && isatty(STDERR_FILENO) != 0) {
        std::fputc('\n', stderr); // It ends the line on which the terminal showed "^C".
    }
    return taken;
}

void die_of_interrupt() {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
    std::_Exit(128 + SIGINT);
}

} // namespace orrery::ctl
