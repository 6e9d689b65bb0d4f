#pragma once

#include "support/process.hpp"

#include <string>
#include <string_view>

namespace orrery::test {

/// A program on a pseudo-terminal, typed at as a person would. It is killed if it outlives this.
class Terminal {
public:
    /// `environment` holds "NAME=VALUE" additions.
    Terminal(const Arguments& command, const Arguments& environment);
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    void type(std::string_view keys) const;

    /// What the program showed from the end of the last call up to and with `text`. Throws if that
    /// does not come.
    std::string read_until(std::string_view text);

    /// Waits until the program takes keys one by one, as a line editor does, or no longer does.
    void wait_until_editing(bool editing) const;

    /// The exit status, or 128 plus the signal that ended it.
    int wait();

private:
    int descriptor_ = -1;
    int id_ = 0;
    std::string unread_;
};

} // namespace orrery::test
