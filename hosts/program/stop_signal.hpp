#pragma once

#include <orrery/error.hpp>

#include <string>

namespace orrery {

/// From now on SIGINT and SIGTERM only set a flag, so that modules stop in order. A second signal
/// of the same kind ends the process at once.
void catch_stop_signals();

/// Whether one has come.
bool stop_requested();

/// Work that a stop signal ended before it was done.
class Interrupted : public Error {
public:
    explicit Interrupted(const std::string& message);

    /// 128 plus the signal's number, as in a shell.
    [[nodiscard]] int exit_status() const { return exit_status_; }

private:
    int exit_status_;
};

} // namespace orrery
