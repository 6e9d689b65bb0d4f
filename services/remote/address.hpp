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
    std::string name; ///< The host as it was written, which its certificate must name.

    /// Takes "HOST:PORT", "[IPV6]:PORT", ":PORT" for loopback, and "unix:PATH", each with or
    /// without "grpc://". Throws for all else.
    static Address parse(std::string_view text);

    [[nodiscard]] std::string text() const;

    /// For gRPC, which reads a socket's path as part of a URI.
    [[nodiscard]] std::string target() const;

    /// Whether only this machine can reach it.
    [[nodiscard]] bool is_local() const;

    /// For a local address: whether something accepts connections there now.
    [[nodiscard]] bool has_listener() const;
};

} // namespace orrery
