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

/// Returns what `body` does. An error of bad input gets "SUBJECT: " in front of its message.
template <class Body> auto about(const std::string& subject, const Body& body) {
    try {
        return body();
    } catch (const Failure&) {
        throw;
    } catch (const Error& error) {
        throw Error(subject + ": " + error.what());
    }
}

} // namespace orrery
