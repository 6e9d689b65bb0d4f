// What all our programs have in common: results on standard output, errors on standard error, and
// the exit status.
#pragma once

#include "reflection/outcome.hpp"
#include "reflection/value.hpp"

#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

class Output {
public:
    explicit Output(bool json) : json_(json) {}

    [[nodiscard]] bool json() const { return json_; }

    /// Prints `object` as one line of JSON, or else `text`.
    void print(const Value& object, std::string_view text) const;

    /// Says what went wrong, and returns the exit status for it.
    Outcome report(const std::exception& error) const;

private:
    bool json_;
};

/// Lays out rows of cells as columns.
std::string as_columns(const std::vector<std::vector<std::string>>& rows);

/// The whole of a `main`: runs `body`, reports what it throws, and returns the exit status.
int run_program(int count, const char* const* arguments,
                const std::function<Outcome(const Output&)>& body);

} // namespace orrery
