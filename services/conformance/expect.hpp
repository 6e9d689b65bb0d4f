// What the cases of a suite are written with. Each `expect` throws an `Error` that gives what was
// expected and what was found; `what` names the thing looked at, such as "the ball's height".
#pragma once

#include "suite.hpp"

#include <orrery/error.hpp>

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace orrery::conformance {

/// `claim` is what should hold, such as "the ray hits something".
void expect(bool holds, std::string_view claim);

template <class Found, class Expected>
void expect_equal(const Found& found, const Expected& expected, std::string_view what) {
    if (!(found == expected)) {
        throw Error(fmt::format("expected {} to be {}, but it is {}", what, expected, found));
    }
}

/// A NaN is near nothing, and between nothing.
void expect_near(double found, double expected, double tolerance, std::string_view what);
void expect_between(double found, double least, double most, std::string_view what);

/// Expects `body` to throw, and returns the message. `deed` is what it tries.
std::string expect_refusal(const std::function<void()>& body, std::string_view deed);

void step(Engine& engine, std::uint64_t ticks);

/// The number at a path.
double number_at(const Engine& engine, std::string_view path);

/// Submits "PATH=VALUE".
void set(Engine& engine, std::string_view assignment);

/// Runs `body` in a scope that may write every table, past the journal.
void edit(const Engine& engine, const std::function<void()>& body);

} // namespace orrery::conformance
