#include "address.hpp"

#include <orrery/error.hpp>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <charconv>

namespace orrery {
namespace {

template <class SocketAddress> bool accepts(int family, const SocketAddress& address) {
    const int descriptor = ::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) {
        return false;
    }
    const bool accepted =
        connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    close(descriptor);
    return accepted;
}

/// gRPC would take anything else for a URI, or look it up as a name.
bool is_host_name(std::string_view host) {
    return (host.starts_with('[') && host.ends_with(']')) ||
           host.find_first_of(":/ ") == std::string_view::npos;
}

} // namespace

Address Address::parse(std::string_view text) {
    constexpr std::string_view scheme = "grpc://";
    text.remove_prefix(text.starts_with(scheme) ? scheme.size() : 0);
    Address address;
    if (text.starts_with("unix:")) {
        address.socket = text.substr(text.starts_with("unix:///") ? 7 : 5);
        if (address.socket.empty() || address.socket.size() >= sizeof sockaddr_un::sun_path) {
            throw Error(fmt::format(
                "the path of a Unix socket has from 1 to {} bytes, and \"{}\" has {}",
                sizeof sockaddr_un::sun_path - 1, address.socket, address.socket.size()));
        }
        return address;
    }

    const std::size_t colon = text.rfind(':');
    const std::string_view port = text.substr(colon + 1);
    const auto [end, problem] =
        std::from_chars(port.data(), port.data() + port.size(), address.port);
    if (colon == std::string_view::npos || problem != std::errc{} ||
        end != port.data() + port.size() || !is_host_name(text.substr(0, colon))) {
        throw Error(fmt::format(
            "\"{}\" is not an address; write HOST:PORT, as in 127.0.0.1:7450, or unix:PATH", text));
    }
    // gRPC would bind "localhost" to whichever loopback address is free, and so miss a port in use.
    const std::string_view host = text.substr(0, colon);
    address.host = host.empty() || host == "localhost" ? "127.0.0.1" : host;
    address.name = host.empty() ? address.host : host;
    return address;
}

std::string Address::text() const {
    return socket.empty() ? fmt::format("{}:{}", host, port) : "unix:" + socket;
}

std::string Address::target() const {
    std::string uri;
    for (const char letter : text()) {
        const bool is_special = letter == '%' || letter == '?' || letter == '#';
        uri += is_special && !socket.empty() ? fmt::format("%{:02X}", int{letter})
                                             : std::string(1, letter);
    }
    return uri;
}

bool Address::is_local() const {
    in_addr number{};
    return !socket.empty() || host == "[::1]" ||
           (inet_pton(AF_INET, host.c_str(), &number) == 1 && ntohl(number.s_addr) >> 24U == 127);
}

bool Address::has_listener() const {
    if (!socket.empty()) {
        sockaddr_un address{.sun_family = AF_UNIX};
        socket.copy(address.sun_path, sizeof address.sun_path - 1);
        return accepts(AF_UNIX, address);
    }
    sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port)};
    if (inet_pton(AF_INET, host.c_str(), &address.sin_addr) == 1) {
        return accepts(AF_INET, address);
    }
    return accepts(AF_INET6, sockaddr_in6{.sin6_family = AF_INET6,
                                          .sin6_port = htons(port),
                                          .sin6_addr = in6addr_loopback});
}

} // namespace orrery
