#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {
class Client;
}

namespace orrery::ctl {

struct Completion {
    /// Where the text that a choice replaces begins in the line.
    std::size_t begin = 0;

    /// In order. Each ends as the line would go on: with a space, a "/", a "." or a "=".
    std::vector<std::string> choices;
};

/// The ways in which the last word of `line` could go on. The host is asked afresh each time, as
/// its entities come and go; what it cannot tell gives no choices.
Completion complete(const Client& host, std::string_view line);

} // namespace orrery::ctl
