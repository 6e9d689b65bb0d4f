#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

/// Where a host listens.
struct Address {
    std::string socket; ///< The path of a Unix socket; if it is empty, the others count.
    std::string host;
    std::uint16_t port = 0;

    /// Takes "HOST:PORT", "[IPV6]:PORT", ":PORT" for loopback, and "unix:PATH". Throws for all
    /// else.
    static Address parse(std::string_view text);

    [[nodiscard]] std::string text() const;

    /// Whether only this machine can reach it.
    [[nodiscard]] bool is_local() const;
};

/// Whether something accepts connections on that Unix socket now.
bool socket_is_live(const std::string& path);

} // namespace orrery
