#pragma once

#include "engine/fault.hpp"
#include "verification/checks.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery::sweep {

namespace kind {
inline constexpr std::string_view assertion = "assertion";
inline constexpr std::string_view script_error = "script_error";
inline constexpr std::string_view nan = "nan";
inline constexpr std::string_view fault = "fault"; ///< Any other system failed or broke a rule.
inline constexpr std::string_view crash = "crash";
inline constexpr std::string_view hang = "hang";
inline constexpr std::string_view error = "error"; ///< `orrery run` would call it bad input.
} // namespace kind

/// How one world failed.
struct Mishap {
    std::string kind;

    /// The message without what varies from one case of a bug to the next: the tick, the entity,
    /// the numbers. Two mishaps with one cause count as the same failure.
    std::string cause;

    std::string message;
    std::uint64_t tick = 0;

    static Mishap of_check(const CheckResult& result, std::uint64_t tick);
    static Mishap of_fault(const Fault& fault);
    static Mishap of_error(const std::string& message, std::uint64_t tick);

    /// `system` is a full name, or empty if none was running. `deed` starts with a verb.
    static Mishap of_ending(const std::string& system, const std::string& deed, std::uint64_t tick);
};

} // namespace orrery::sweep
