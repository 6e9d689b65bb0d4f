#pragma once

#include "engine/session.hpp"
#include "remote/client.hpp"

#include <exception>
#include <functional>

namespace orrery {

/// Ends a call that is answered later: with null and its reply, or with its error.
template <class Reply> using Answer = std::function<void(std::exception_ptr, Reply)>;

/// What each call of the service does, on the simulation thread. inspector.proto documents them.
class Inspector {
public:
    explicit Inspector(Session& session) : session_(&session) {}

    api::Status handle(const api::GetStatusRequest& request) const;
    api::Status handle(const api::PauseRequest& request) const;
    api::Status handle(const api::ResumeRequest& request) const;
    api::Status handle(const api::QuitRequest& request) const;
    api::Values handle(const api::GetRequest& request) const;
    api::Values handle(const api::SetRequest& request) const;
    api::QueryReply handle(const api::QueryRequest& request) const;

    void handle(const api::StepRequest& request, const Answer<api::Status>& answer) const;

private:
    [[nodiscard]] api::Status status() const;
    [[nodiscard]] Engine& engine() const { return session_->engine(); }

    Session* session_;
};

} // namespace orrery
