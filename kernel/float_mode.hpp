#pragma once

#include <cstdint>
#include <string_view>

namespace orrery {

/// Remembers this thread's rounding, flush-to-zero and trap settings.
class FloatMode {
public:
    FloatMode();

    /// If the mode has changed, puts it back and throws an error that names `culprit`.
    void check(std::string_view culprit) const;

private:
    std::uint64_t bits_;
};

} // namespace orrery
