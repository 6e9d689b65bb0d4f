#include "inspector.hpp"

#include "catalogue.hpp"
#include "physics_queries.hpp"
#include "query.hpp"
#include "requests.hpp"

#include "engine/command_log.hpp"
#include "protocol/wire_value.hpp"
#include "timeline/history.hpp"
#include "timeline/why.hpp"
#include "verification/probe.hpp"

#include <fmt/core.h>

#include <cmath>

namespace orrery {
namespace {

constexpr std::uint32_t most_systems = 10000;
constexpr int most_components = 64;

/// Of the values of one Get. Our clients take four times as much.
constexpr std::size_t most_value_bytes = std::size_t{64} << 20U;

SetValues values_of(const google::protobuf::RepeatedPtrField<api::Assignment>& assignments) {
    check_count("assignments", assignments.size());
    SetValues values;
    for (const api::Assignment& assignment : assignments) {
        values.assignments.push_back({assignment.path(), value_of(assignment)});
    }
    return values;
}

api::WhyReply reply_of(const WhySearch& search, std::uint64_t first_tick) {
    const ValueChange change = search.found().value_or(
        ValueChange{.tick = first_tick, .before = search.value(), .after = search.value()});
    api::WhyReply reply;
    reply.set_changed(search.found().has_value());
    reply.set_tick(change.tick);
    reply.set_module(change.module);
    reply.set_system(change.system);
    to_wire(change.before, *reply.mutable_before());
    to_wire(change.after, *reply.mutable_after());
    return reply;
}

} // namespace

Inspector::Inspector(Session& session, Photographer photographer)
    : session_(&session), photographer_(std::move(photographer)) {}

api::Status Inspector::status() const {
    api::Status status;
    status.set_tick(engine().tick());
    status.set_hash(hash_text(engine().hash()));
    status.set_entities(engine().entity_count());
    status.set_paused(session_->paused());
    status.set_speed(session_->clock().speed());
    status.set_first_tick(session_->history().first_tick());
    status.set_last_tick(session_->history().last_tick());
    status.set_mid_tick(engine().mid_tick());
    if (engine().mid_tick()) {
        status.set_next_system(engine().next_system()->full_name);
    }
    if (session_->fault()) {
        status.set_fault(as_utf8(session_->fault()->what()));
    }
    if (const std::optional<Breakpoints::Hit>& hit = session_->breakpoints().hit()) {
        api::BreakpointHit& copy = *status.mutable_hit();
        copy.set_id(hit->id);
        copy.set_expression(hit->expression);
        copy.set_module(hit->module);
        copy.set_system(hit->system);
        copy.set_explanation(as_utf8(hit->explanation));
    }
    return status;
}

Session::Done Inspector::status_when_done(const Answer<api::Status>& answer) const {
    return [this, answer](const std::exception_ptr& error) {
        answer.give(error, error ? api::Status() : status());
    };
}

void Inspector::publish() {
    std::erase_if(watches_, [this](const std::weak_ptr<Watch>& weak) {
        const std::shared_ptr<Watch> watch = weak.lock();
        if (watch != nullptr) {
            watch->publish(engine().reader(), [this] { return status(); });
        }
        return watch == nullptr;
    });
    const bool at_rest = session_->paused() && !session_->stepping();
    std::erase_if(waiting_, [&](const Answer<api::Status>& answer) {
        if (at_rest) {
            answer.give(nullptr, status());
        }
        return at_rest || !answer.awaited();
    });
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

api::Status Inspector::handle(const api::SetSpeedRequest& request) const {
    session_->set_speed(request.speed());
    return status();
}

api::Status Inspector::handle(const api::QuitRequest& /*request*/) const {
    session_->quit();
    return status();
}

void Inspector::handle(const api::StepRequest& request, const Answer<api::Status>& answer) const {
    if (!request.has_systems()) {
        session_->request_steps(request.has_ticks() ? request.ticks() : 1,
                                status_when_done(answer));
        return;
    }
    if (request.systems() == 0 || request.systems() > most_systems) {
        throw Error(fmt::format("one step runs from 1 to {} systems; step by ticks", most_systems));
    }
    CommandLog commands;
    const Listening listening(engine(), commands);
    const System* last = session_->step_system();
    for (std::uint32_t run = 1;
         run < request.systems() && !session_->breakpoints().hit() && !session_->finished();
         ++run) {
        last = session_->step_system();
    }
    api::Status reply = status();
    reply.set_last_system(last != nullptr ? last->full_name : "");
    reply.set_last_command(commands.summary());
    answer.give(nullptr, reply);
}

void Inspector::handle(const api::SeekRequest& request, const Answer<api::Status>& answer) const {
    if (!request.has_back() && !request.has_tick()) {
        throw Error("a seek needs \"tick\" or \"back\"");
    }
    if (request.has_back() && request.back() > engine().tick()) {
        throw Error(
            fmt::format("cannot go back {} ticks from tick {}", request.back(), engine().tick()));
    }
    session_->seek(request.has_back() ? engine().tick() - request.back() : request.tick(),
                   status_when_done(answer));
    if (request.drop_future()) {
        engine().drop_future();
    }
}

void Inspector::handle(const api::WaitRequest& /*request*/, const Answer<api::Status>& answer) {
    waiting_.push_back(answer);
}

void Inspector::handle(const api::WhyRequest& request, const Answer<api::WhyReply>& answer) const {
    engine().check_unreserved("search the past");
    const auto search =
        std::make_shared<WhySearch>(engine(), session_->history(), parse_path(request.path()));
    session_->run_in_slices([this, search, answer, path = request.path()] {
        try {
            if (answer.awaited() && !search->advance()) {
                return false;
            }
            if (!search->found() && search->value().is_null()) {
                (void)engine().get(path); // It never led anywhere, and this throws why.
            }
            answer.give(nullptr,
                        with_status(reply_of(*search, session_->history().first_faithful_tick())));
        } catch (const Error&) {
            answer.give(std::current_exception(), {});
        }
        return true;
    });
}

api::Values Inspector::handle(const api::GetRequest& request) const {
    check_count("paths", request.paths_size());
    api::Values reply;
    std::size_t bytes = 0;
    for (const std::string& path : request.paths()) {
        add_member(*reply.mutable_values(), path, engine().get(path));
        bytes += reply.values().rbegin()->ByteSizeLong();
        if (bytes > most_value_bytes) {
            throw Error(fmt::format("the values take more than the limit of {} MiB; ask for less",
                                    most_value_bytes >> 20U));
        }
    }
    return with_status(std::move(reply));
}

api::QueryReply Inspector::handle(const api::QueryRequest& request) const {
    check_count("components", request.components_size(), most_components);
    return with_status(run_query(engine().reader(), request));
}

api::HitsReply Inspector::handle(const api::CastRaysRequest& request) const {
    return with_status(ask_physics(engine(), request));
}

api::HitsReply Inspector::handle(const api::CastShapesRequest& request) const {
    return with_status(ask_physics(engine(), request));
}

api::HitsReply Inspector::handle(const api::OverlapRequest& request) const {
    return with_status(ask_physics(engine(), request));
}

api::ProbeReply Inspector::handle(const api::ProbeRequest& request) const {
    api::ProbeReply reply;
    *reply.mutable_finding() = answer(engine(), request.question());
    return with_status(std::move(reply));
}

api::Values Inspector::handle(const api::SetRequest& request) const {
    const SetValues command = values_of(request.assignments());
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
    return with_status(std::move(reply));
}

api::SpawnReply Inspector::handle(const api::SpawnRequest& request) const {
    api::SpawnReply reply;
    reply.set_entity(to_string(engine().submit(SpawnEntity{values_of(request.components())})));
    return with_status(std::move(reply));
}

api::Status Inspector::handle(const api::DespawnRequest& request) const {
    engine().submit(DespawnEntity{request.entity()});
    return status();
}

api::Status Inspector::handle(const api::InputRequest& request) const {
    check_count("actions", request.actions_size());
    // All are checked before any is applied, so that a refusal changes nothing.
    for (const api::InputRequest::Action& action : request.actions()) {
        engine().scene().check_action(action.name());
        if (!std::isfinite(action.value())) {
            throw Error(fmt::format("the value of {} must be a finite number", action.name()));
        }
    }
    for (const api::InputRequest::Action& action : request.actions()) {
        session_->set_action({action.name(), request.player(), action.value()});
    }
    return status();
}

api::Values Inspector::handle(const api::CallRequest& request) const {
    const Value result =
        engine().call(CallCommand{request.command(), values_of(request.arguments())});
    api::Values reply;
    for (const auto& [field, value] : *result.as<Value::Table>()) {
        add_member(*reply.mutable_values(), field, value);
    }
    return with_status(std::move(reply));
}

api::ReloadReply Inspector::handle(const api::ReloadRequest& request) const {
    if (request.modules().empty()) {
        throw Error("name a module to reload");
    }
    check_count("modules", request.modules_size());
    api::ReloadReply reply;
    for (const std::string& module :
         session_->reload({{request.modules().begin(), request.modules().end()}})) {
        reply.add_restarted(module);
    }
    return with_status(std::move(reply));
}

api::Breakpoints Inspector::handle(const api::AddBreakpointRequest& request) const {
    session_->breakpoints().add(engine(), request.expression());
    return handle(api::ListBreakpointsRequest());
}

api::Breakpoints Inspector::handle(const api::DeleteBreakpointRequest& request) const {
    session_->breakpoints().remove(request.id());
    return handle(api::ListBreakpointsRequest());
}

api::Breakpoints Inspector::handle(const api::ListBreakpointsRequest& /*request*/) const {
    api::Breakpoints reply;
    for (const Breakpoints::Breakpoint& breakpoint : session_->breakpoints().all()) {
        api::Breakpoints::Breakpoint& entry = *reply.add_breakpoints();
        entry.set_id(breakpoint.id);
        entry.set_expression(breakpoint.expression.text());
        entry.set_hits(breakpoint.hits);
    }
    return with_status(std::move(reply));
}

api::SchemaReply Inspector::handle(const api::GetSchemaRequest& request) const {
    check_count("tables", request.tables_size());
    return with_status(describe_schema(engine(), request));
}

api::ModulesReply Inspector::handle(const api::GetModulesRequest& /*request*/) const {
    return with_status(describe_modules(engine()));
}

api::ProfileReply Inspector::handle(const api::GetProfileRequest& request) const {
    return with_status(describe_profile(engine().kernel().profile, request));
}

std::shared_ptr<Watch> Inspector::handle(const api::WatchRequest& request) {
    auto watch = std::make_shared<Watch>(engine().reader(), request);
    watches_.push_back(watch);
    return watch;
}

std::pair<api::Status, Save> Inspector::handle(const api::SaveRequest& /*request*/) const {
    return {status(), make_save(engine())};
}

std::pair<api::Status, std::string> Inspector::handle(const api::ScreenshotRequest& request) const {
    engine().check_between_ticks("take a screenshot");
    return {status(), photographer_(engine(), request.width(), request.height())};
}

api::Status Inspector::handle(const std::shared_ptr<const Save>& save) const {
    engine().check_between_ticks("load a save");
    about("the save", [&] { session_->load(*save); });
    return status();
}

} // namespace orrery
