#include "remote_run.hpp"

#include <fmt/core.h>

namespace orrery {

RemoteRun::RemoteRun(const Address& address, const ClientOptions& options)
    : name_(address.text()), client_(address, options),
      status_(client_.call<api::Status>(api::GetStatusRequest())) {}

Save RemoteRun::download() const {
    const api::SaveRequest request;
    api::Chunk chunk;
    std::string bytes;
    client_.stream({&request}, chunk, [&] {
        bytes += chunk.data();
        return true;
    });
    return decode_save(bytes);
}

SteppedRun::Moment RemoteRun::finish_tick(std::uint64_t tick) {
    // A breakpoint ends a step early, so it may take several.
    while (status_.mid_tick() || status_.tick() < tick) {
        api::StepRequest request;
        request.set_ticks(tick - std::min(tick, status_.tick()) + (status_.mid_tick() ? 1 : 0));
        status_ = about(name_, [&] { return client_.call<api::Status>(request); });
    }
    status_.clear_last_system();
    status_.clear_last_command();
    return moment();
}

SteppedRun::Moment RemoteRun::step_system() {
    api::StepRequest request;
    request.set_systems(1);
    status_ = about(name_, [&] { return client_.call<api::Status>(request); });
    return moment();
}

WorldProbe RemoteRun::probe() {
    return [this](const v1::Question& question) {
        api::ProbeRequest request;
        *request.mutable_question() = question;
        const auto reply = client_.call<api::ProbeReply>(request);
        if (reply.status().hash() != status_.hash()) {
            throw Error(fmt::format(
                "{}: another client changed the world while it was being compared", name_));
        }
        return reply.finding();
    };
}

SteppedRun::Moment RemoteRun::moment() const {
    return {status_.tick(), status_.hash(), status_.mid_tick(), status_.last_system(),
            status_.last_command()};
}

} // namespace orrery
