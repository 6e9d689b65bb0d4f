#pragma once

#include "reflection/value.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::plugin_check {

/// The names of the checks, beside the gates of `verify` and the conformance suites.
namespace check {
inline constexpr std::string_view descriptor = "descriptor";
inline constexpr std::string_view exports = "exports";
inline constexpr std::string_view imports = "imports";
inline constexpr std::string_view start = "start";
inline constexpr std::string_view run = "run";
inline constexpr std::string_view float_mode = "float_mode";
inline constexpr std::string_view unload = "unload";
inline constexpr std::string_view restart = "restart";
inline constexpr std::string_view two_instances = "two_instances";
inline constexpr std::string_view reload = "reload";
} // namespace check

enum class Status : std::uint8_t {
    passed,
    failed,
    waived, ///< The rule is not one for this module.
    blocked ///< It could not be tried, and nor can the checks that build on it.
};

struct Finding {
    Status status = Status::passed;

    /// Why it failed or was not tried; of a pass, anything worth adding to the check's claim.
    std::string detail;

    /// A table of what a program may want to know too, such as "divergence"; or null.
    Value facts;

    /// If empty, the check that the worker was started for.
    std::string check;

    /// The same, said of another check.
    [[nodiscard]] Finding of(std::string_view name) const {
        return {status, detail, facts, std::string(name)};
    }
};

using Findings = std::vector<Finding>;

} // namespace orrery::plugin_check
