// What a test needs only under `./dev sanitize`.
#pragma once

#include <cstdlib>
#include <string>

namespace orrery::test {

inline bool is_sanitized() {
    return std::getenv("ASAN_OPTIONS") != nullptr;
}

/// From now on, programs that this one starts reuse freed memory at once, as they do with the C
/// library's heap. AddressSanitizer holds it back, and then a shuffled heap changes no address.
inline void reuse_freed_memory() {
    if (const char* options = std::getenv("ASAN_OPTIONS")) {
        const std::string more = ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0";
        setenv("ASAN_OPTIONS", (options + more).c_str(), 1);
    }
}

} // namespace orrery::test
