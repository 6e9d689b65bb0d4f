#pragma once

#include "engine/session.hpp"

#include <chrono>
#include <memory>
#include <string>

namespace orrery {

/// Serves `orrery.inspection.v1.Inspector`, with reflection and health. gRPC's threads do all the
/// waiting on clients; the simulation thread only computes replies, when it calls `serve`.
class InspectionServer {
public:
    /// Throws if the address is malformed, in use, or reachable from other machines.
    InspectionServer(Session& session, const std::string& address);
    InspectionServer(const InspectionServer&) = delete;
    InspectionServer& operator=(const InspectionServer&) = delete;
    ~InspectionServer();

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
