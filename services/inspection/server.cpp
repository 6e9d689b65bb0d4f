#include "server.hpp"

#include "service.hpp"

#include "remote/credentials.hpp"

#include <fmt/core.h>
#include <grpc/health/v1/health.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server_builder.h>

namespace orrery {
namespace {

/// Each call in progress, and so each watch, has a thread. Past this, gRPC refuses new ones.
constexpr int most_threads = 256;

void check_usable(const Address& address, const ServerOptions& options) {
    if (options.certificate_file.empty() != options.key_file.empty()) {
        throw Error("TLS needs both --tls-cert and --tls-key");
    }
    if (!address.is_local() && (options.certificate_file.empty() || options.token_file.empty())) {
        throw Error(fmt::format(
            "other machines could reach {}, so it needs --tls-cert, --tls-key and --token-file; "
            "or use 127.0.0.1 or a Unix socket",
            address.text()));
    }
    // gRPC would take a live socket over from its host.
    if (!address.socket.empty() && address.has_listener()) {
        throw Error(
            fmt::format("{} is in use; stop its host, or pick another path", address.text()));
    }
}

std::shared_ptr<grpc::ServerCredentials> credentials_for(const ServerOptions& options) {
    if (options.certificate_file.empty()) {
        return grpc::InsecureServerCredentials();
    }
    grpc::SslServerCredentialsOptions tls;
    tls.pem_key_cert_pairs.push_back(
        {read_private_key(options.key_file), read_certificates(options.certificate_file)});
    return grpc::SslServerCredentials(tls);
}

/// These settings belong to the process.
void prepare_grpc() {
    static const bool prepared = [] {
        prepare_grpc_library();
        grpc::EnableDefaultHealthCheckService(true);
        grpc::reflection::InitProtoReflectionServerBuilderPlugin();
        return grpc::health::v1::HealthCheckRequest::descriptor() != nullptr;
    }();
    (void)prepared;
}

/// gRPC does not say why.
Error cannot_listen(const Address& address, const ServerOptions& options) {
    if (!options.key_file.empty() && !(address.is_local() && address.has_listener())) {
        return Error(fmt::format("cannot serve TLS on {}; check that the key is the certificate's, "
                                 "and that the address is this machine's and free",
                                 address.text()));
    }
    return Error(fmt::format("{} is in use or cannot be opened; {}", address.text(),
                             address.socket.empty()
                                 ? "stop what listens there, or give port 0 to pick a free one"
                                 : "give a new path in a folder that you can write"));
}

/// Fills in the port that was picked.
std::unique_ptr<grpc::Server> listen(Address& address, const ServerOptions& options,
                                     Service& service) {
    check_usable(address, options);
    prepare_grpc();

    grpc::ServerBuilder builder;
    int port = 0;
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(most_threads));
    builder.AddListeningPort(address.target(), credentials_for(options), &port);
    builder.RegisterService(&service);
    std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
    if (server == nullptr) {
        throw cannot_listen(address, options);
    }
    server->GetHealthCheckService()->SetServingStatus(api::Inspector::service_full_name(), true);
    address.port = static_cast<std::uint16_t>(port);
    return server;
}

} // namespace

struct InspectionServer::Running {
    Running(Session& session, const ServerOptions& options, Photographer photographer)
        : inspector(session, std::move(photographer)),
          service(inspector, mailbox,
                  options.token_file.empty() ? "" : read_token(options.token_file),
                  options.read_only) {}

    Inspector inspector;
    Mailbox mailbox;
    Service service;
    std::unique_ptr<grpc::Server> server;
};

InspectionServer::InspectionServer(Session& session, const ServerOptions& options,
                                   Photographer photographer)
    : running_(std::make_unique<Running>(session, options, std::move(photographer))) {
    about("--listen", [&] {
        Address address = Address::parse(options.address);
        running_->server = listen(address, options, running_->service);
        address_ = address.text();
    });
    attach(session);
}

void InspectionServer::attach(Session& session) {
    running_->inspector.set_session(session);
    session.on_tick([this] { running_->inspector.publish(); });
}

InspectionServer::~InspectionServer() {
    running_->mailbox.close();
    running_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
}

void InspectionServer::serve(std::chrono::nanoseconds patience) {
    // The first tells of what the host did since the last call, such as a pause by a key or a
    // fault.
    running_->inspector.publish();
    if (running_->mailbox.serve(patience)) {
        running_->inspector.publish();
    }
}

} // namespace orrery
