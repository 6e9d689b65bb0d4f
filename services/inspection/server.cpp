#include "server.hpp"

#include "inspector.hpp"
#include "mailbox.hpp"

#include <fmt/core.h>
#include <grpc/health/v1/health.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server_builder.h>
#include <orrery/inspection/v1/inspector.grpc.pb.h>

#include <future>

namespace orrery {
namespace {

using Context = grpc::ServerContext;
using grpc::Status;
using grpc::StatusCode;

/// How soon a waiting call notices that its client has gone or the host is stopping.
constexpr auto poll_interval = std::chrono::milliseconds(50);

Status status_of(const std::exception_ptr& error) {
    try {
        std::rethrow_exception(error);
    } catch (const std::future_error&) {
        return {StatusCode::UNAVAILABLE, "the host is stopping"};
    } catch (const Fault& fault) {
        return {StatusCode::ABORTED, fault.what()};
    } catch (const Absent& absent) {
        return {StatusCode::NOT_FOUND, absent.what()};
    } catch (const Error& refusal) {
        return {StatusCode::INVALID_ARGUMENT, refusal.what()};
    } catch (const std::exception& other) {
        return {StatusCode::INTERNAL, other.what()};
    }
}

class Service final : public api::Inspector::Service {
public:
    explicit Service(Session& session) : inspector_(session) {}

    Mailbox& mailbox() { return mailbox_; }

// The generated class names these functions, and they differ in nothing else.
#define ORRERY_UNARY_CALL(Name, Reply)                                                             \
    Status Name(Context* context, const api::Name##Request* request, api::Reply* reply) override { \
        return answer(*context, *request, *reply);                                                 \
    }
    ORRERY_UNARY_CALL(GetStatus, Status)
    ORRERY_UNARY_CALL(Pause, Status)
    ORRERY_UNARY_CALL(Resume, Status)
    ORRERY_UNARY_CALL(Step, Status)
    ORRERY_UNARY_CALL(Get, Values)
    ORRERY_UNARY_CALL(Set, Values)
    ORRERY_UNARY_CALL(Query, QueryReply)
    ORRERY_UNARY_CALL(Quit, Status)
#undef ORRERY_UNARY_CALL

private:
    /// The task owns all that it touches, because the call may end before the task does.
    template <class Request, class Reply>
    Status answer(Context& context, const Request& request, Reply& reply) {
        const auto promise = std::make_shared<std::promise<Reply>>();
        std::future<Reply> future = promise->get_future();
        mailbox_.post([this, request, promise] { handle(request, promise); });

        while (future.wait_for(poll_interval) == std::future_status::timeout) {
            if (context.IsCancelled() || mailbox_.closed()) {
                return {StatusCode::UNAVAILABLE, "the host is stopping"};
            }
        }
        try {
            reply = future.get();
            return Status::OK;
        } catch (...) {
            return status_of(std::current_exception());
        }
    }

    template <class Request, class Reply>
    void handle(const Request& request, const std::shared_ptr<std::promise<Reply>>& promise) {
        try {
            if constexpr (requires { inspector_.handle(request); }) {
                promise->set_value(inspector_.handle(request));
            } else {
                inspector_.handle(request, [promise](const std::exception_ptr& error, Reply reply) {
                    error ? promise->set_exception(error) : promise->set_value(std::move(reply));
                });
            }
        } catch (...) {
            promise->set_exception(std::current_exception());
        }
    }

    Inspector inspector_;
    Mailbox mailbox_;
};

void check_usable(const Address& address) {
    if (!address.is_local()) {
        throw Error(fmt::format("other machines could reach {}; use 127.0.0.1 or a Unix socket",
                                address.text()));
    }
    // gRPC would take a live socket over from its host.
    if (!address.socket.empty() && socket_is_live(address.socket)) {
        throw Error(
            fmt::format("{} is in use; stop its host, or pick another path", address.text()));
    }
}

/// These settings belong to the process.
void prepare_grpc() {
    static const bool prepared = [] {
        gpr_set_log_function([](gpr_log_func_args*) {});
        grpc::EnableDefaultHealthCheckService(true);
        grpc::reflection::InitProtoReflectionServerBuilderPlugin();
        return grpc::health::v1::HealthCheckRequest::descriptor() != nullptr;
    }();
    (void)prepared;
}

} // namespace

struct InspectionServer::Running {
    explicit Running(Session& session) : service(session) {}

    Service service;
    std::unique_ptr<grpc::Server> server;
};

InspectionServer::InspectionServer(Session& session, const std::string& address)
    : running_(std::make_unique<Running>(session)) {
    try {
        Address where = Address::parse(address);
        check_usable(where);
        prepare_grpc();

        grpc::ServerBuilder builder;
        int port = 0;
        builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
        builder.AddListeningPort(where.text(), grpc::InsecureServerCredentials(), &port);
        builder.RegisterService(&running_->service);
        running_->server = builder.BuildAndStart();
        if (running_->server == nullptr) {
            throw Error(fmt::format(
                "{} is in use or cannot be opened; {}", where.text(),
                where.socket.empty() ? "stop what listens there, or give port 0 to pick a free one"
                                     : "give a new path in a folder that you can write"));
        }
        running_->server->GetHealthCheckService()->SetServingStatus(
            api::Inspector::service_full_name(), true);
        where.port = static_cast<std::uint16_t>(port);
        address_ = where.text();
    } catch (const Error& error) {
        throw Error(fmt::format("--listen: {}", error.what()));
    }
}

InspectionServer::~InspectionServer() {
    running_->service.mailbox().close();
    running_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
}

void InspectionServer::serve(std::chrono::nanoseconds patience) {
    running_->service.mailbox().serve(patience);
}

} // namespace orrery
