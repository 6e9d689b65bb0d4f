#pragma once

#include <orrery/error.hpp>

#include <string>

namespace orrery {

/// How a program ends. The numbers are its exit statuses.
enum class Outcome : int {
    success = 0,
    check_failed = 1, ///< Or the things compared differ.
    bad_input = 2,
    game_faulted = 3,
    unreachable = 4
};

/// An error that is not one of bad input, as a plain `Error` is.
class Failure : public Error {
public:
    Failure(Outcome outcome, const std::string& message) : Error(message), outcome_(outcome) {}

    [[nodiscard]] Outcome outcome() const { return outcome_; }

private:
    Outcome outcome_;
};

} // namespace orrery
