// Ctrl-C, as a request to cancel what is under way.
#pragma once

#include <csignal>

namespace orrery::ctl {

/// While one lives, SIGINT does not end the process. It is noted, and breaks off a blocked write.
class InterruptScope {
public:
    InterruptScope();
    InterruptScope(const InterruptScope&) = delete;
    InterruptScope& operator=(const InterruptScope&) = delete;
    ~InterruptScope();

private:
    struct sigaction earlier_{};
};

/// True once for each interrupt, so that the calls that tidy up after it are not cancelled too.
bool take_interrupt();

/// Ends the process by SIGINT, which tells a calling shell to leave its loop as well.
[[noreturn]] void die_of_interrupt();

} // namespace orrery::ctl
