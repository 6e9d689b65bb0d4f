#pragma once

#include "remote/client.hpp"
#include "timeline/save.hpp"
#include "verification/comparison.hpp"

#include <string>

namespace orrery {

/// The run of a host that listens.
class RemoteRun final : public SteppedRun {
public:
    RemoteRun(const Address& address, const ClientOptions& options);

    /// As of the last reply.
    [[nodiscard]] const api::Status& status() const { return status_; }

    /// The whole world, for a host that does not stand still to be probed.
    [[nodiscard]] Save download() const;

    Moment finish_tick(std::uint64_t tick) override;
    Moment step_system() override;

    /// It throws if the world changes between two questions.
    WorldProbe probe() override;

private:
    [[nodiscard]] Moment moment() const;

    std::string name_;
    Client client_;
    api::Status status_;
};

} // namespace orrery
