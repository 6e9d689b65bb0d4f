#include "inspector.hpp"

#include "query.hpp"

#include "protocol/wire_value.hpp"

namespace orrery {

api::Status Inspector::status() const {
    api::Status status;
    status.set_tick(engine().tick());
    status.set_hash(hash_text(engine().hash()));
    status.set_entities(engine().entity_count());
    status.set_paused(session_->paused());
    if (session_->fault()) {
        status.set_fault(session_->fault()->what());
    }
    return status;
}

api::Status Inspector::handle(const api::GetStatusRequest& /*request*/) const {
    return status();
}

api::Status Inspector::handle(const api::PauseRequest& /*request*/) const {
    session_->pause();
    return status();
}

api::Status Inspector::handle(const api::ResumeRequest& /*request*/) const {
    session_->resume();
    return status();
}

api::Status Inspector::handle(const api::QuitRequest& /*request*/) const {
    session_->quit();
    return status();
}

void Inspector::handle(const api::StepRequest& request, const Answer<api::Status>& answer) const {
    session_->request_steps(request.has_ticks() ? request.ticks() : 1,
                            [this, answer](const std::exception_ptr& error) {
                                answer(error, error ? api::Status() : status());
                            });
}

api::Values Inspector::handle(const api::GetRequest& request) const {
    api::Values reply;
    for (const std::string& path : request.paths()) {
        add_member(*reply.mutable_values(), path, engine().get(path));
    }
    *reply.mutable_status() = status();
    return reply;
}

api::Values Inspector::handle(const api::SetRequest& request) const {
    SetValues command;
    for (const api::Assignment& assignment : request.assignments()) {
        command.assignments.push_back(
            {assignment.path(), assignment.has_text()
                                    ? parse_assignment("value=" + assignment.text()).value
                                    : from_wire(assignment.value())});
    }
    engine().submit(command);

    api::Values reply;
    for (const auto& [path, value] : command.assignments) {
        try {
            add_member(*reply.mutable_values(), path, engine().get(path));
        } catch (const Error&) {
            // It can be written but not read back: euler_degrees, or the old name of an entity.
            add_member(*reply.mutable_values(), path, value);
        }
    }
    *reply.mutable_status() = status();
    return reply;
}

api::QueryReply Inspector::handle(const api::QueryRequest& request) const {
    api::QueryReply reply = run_query(engine().reader(), request);
    *reply.mutable_status() = status();
    return reply;
}

} // namespace orrery
