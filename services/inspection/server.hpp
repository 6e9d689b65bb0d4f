#pragma once

#include "session/session.hpp"

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace orrery {

/// Draws the world as the bytes of a PNG file. A size of zero means the usual one.
using Photographer = std::function<std::string(Engine&, std::uint32_t width, std::uint32_t height)>;

/// Where the service listens, and who may do what.
struct ServerOptions {
    std::string address;
    bool read_only = false;

    /// The names of files. An address that other machines can reach needs all three.
    std::string token_file;
    std::string certificate_file;
    std::string key_file;
};

/// Serves `orrery.inspection.v1.Inspector`, with reflection and health. gRPC's threads do all the
/// waiting on clients; the simulation thread only computes replies, when it calls `serve`.
class InspectionServer {
public:
    /// The session must keep history, and make no tick once this has gone. Throws if the address is
    /// malformed, in use, or open to other machines without TLS and a token.
    InspectionServer(Session& session, const ServerOptions& options, Photographer photographer);
    InspectionServer(const InspectionServer&) = delete;
    InspectionServer& operator=(const InspectionServer&) = delete;
    ~InspectionServer();

    /// Serves another session from now on. The last one makes no more ticks.
    void attach(Session& session);

    /// With the port that was picked.
    [[nodiscard]] const std::string& address() const { return address_; }

    /// Between ticks. Answers the requests that are waiting; if there are none, waits up to
    /// `patience`.
    void serve(std::chrono::nanoseconds patience);

private:
    struct Running;

    std::unique_ptr<Running> running_;
    std::string address_;
};

} // namespace orrery
