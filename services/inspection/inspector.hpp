#pragma once

#include "server.hpp"
#include "watch.hpp"

#include "remote/client.hpp"
#include "session/session.hpp"
#include "timeline/save.hpp"

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace orrery {

/// Ends a call that is answered later.
template <class Reply> struct Answer {
    /// With null and the reply, or with the error.
    std::function<void(std::exception_ptr, Reply)> give;

    /// False once the client has gone.
    std::function<bool()> awaited;
};

/// What each call of the service does, on the simulation thread. inspector.proto documents them.
class Inspector {
public:
    Inspector(Session& session, Photographer photographer);

    [[nodiscard]] api::Status handle(const api::GetStatusRequest& request) const;
    api::Status handle(const api::PauseRequest& request) const;
    api::Status handle(const api::ResumeRequest& request) const;
    api::Status handle(const api::SetSpeedRequest& request) const;
    api::Status handle(const api::QuitRequest& request) const;
    void handle(const api::StepRequest& request, const Answer<api::Status>& answer) const;
    void handle(const api::SeekRequest& request, const Answer<api::Status>& answer) const;
    void handle(const api::WaitRequest& request, const Answer<api::Status>& answer);
    void handle(const api::WhyRequest& request, const Answer<api::WhyReply>& answer) const;

    [[nodiscard]] api::Values handle(const api::GetRequest& request) const;
    [[nodiscard]] api::QueryReply handle(const api::QueryRequest& request) const;
    [[nodiscard]] api::HitsReply handle(const api::CastRaysRequest& request) const;
    [[nodiscard]] api::HitsReply handle(const api::CastShapesRequest& request) const;
    [[nodiscard]] api::HitsReply handle(const api::OverlapRequest& request) const;
    [[nodiscard]] api::ProbeReply handle(const api::ProbeRequest& request) const;
    api::Values handle(const api::SetRequest& request) const;
    api::SpawnReply handle(const api::SpawnRequest& request) const;
    api::Status handle(const api::DespawnRequest& request) const;
    api::Status handle(const api::InputRequest& request) const;
    api::Values handle(const api::CallRequest& request) const;
    api::ReloadReply handle(const api::ReloadRequest& request) const;

    api::Breakpoints handle(const api::AddBreakpointRequest& request) const;
    api::Breakpoints handle(const api::DeleteBreakpointRequest& request) const;
    [[nodiscard]] api::Breakpoints handle(const api::ListBreakpointsRequest& request) const;

    [[nodiscard]] api::SchemaReply handle(const api::GetSchemaRequest& request) const;
    [[nodiscard]] api::ModulesReply handle(const api::GetModulesRequest& request) const;
    [[nodiscard]] api::ProfileReply handle(const api::GetProfileRequest& request) const;

    /// The parts of the streaming calls that need the world. A watch ends when its result is let
    /// go.
    std::shared_ptr<Watch> handle(const api::WatchRequest& request);
    [[nodiscard]] std::pair<api::Status, Save> handle(const api::SaveRequest& request) const;
    [[nodiscard]] std::pair<api::Status, std::string>
    handle(const api::ScreenshotRequest& request) const;
    api::Status handle(const std::shared_ptr<const Save>& save) const;

    void set_session(Session& session) { session_ = &session; }

    /// Updates the watches, and answers those who wait for a pause.
    void publish();

private:
    [[nodiscard]] api::Status status() const;
    [[nodiscard]] Engine& engine() const { return session_->engine(); }
    [[nodiscard]] Session::Done status_when_done(const Answer<api::Status>& answer) const;

    template <class Reply> [[nodiscard]] Reply with_status(Reply reply) const {
        *reply.mutable_status() = status();
        return reply;
    }

    Session* session_;
    Photographer photographer_;
    std::vector<std::weak_ptr<Watch>> watches_;
    std::vector<Answer<api::Status>> waiting_;
};

} // namespace orrery
