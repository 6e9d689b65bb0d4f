#include "client.hpp"

#include "credentials.hpp"

#include "reflection/outcome.hpp"

#include <fmt/core.h>
#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <atomic>
#include <cstdlib>
#include <thread>

namespace orrery {
namespace {

using namespace std::chrono_literals;
using Message = Client::Message;

bool uses_tls(const Address& address, const ClientOptions& options) {
    return !address.is_local() || !options.trusted.empty();
}

/// The likely mend for what gRPC says of a connection that failed.
std::string advice_for(const std::string& detail, const Address& address, bool tls) {
    const auto says = [&](std::string_view words) {
        return detail.find(words) != std::string::npos;
    };
    if (says("not in peer certificate")) {
        return fmt::format("its certificate does not name {}; connect by a name that it has",
                           address.name);
    }
    if (says("certificate verify failed")) {
        return "its certificate is not trusted, or has expired; give it with --tls-ca";
    }
    if (says("wrong version number")) {
        return "it does not serve TLS; leave out --tls-ca";
    }
    if (!tls && says("failed to connect") && (says("Socket closed") || says("reset by peer"))) {
        return "it hung up; if it serves TLS, give its certificate with --tls-ca";
    }
    return "start one with --listen, or check the address";
}

/// "StepRequest" goes to "/orrery.inspection.v1.Inspector/Step".
std::string method_for(const Message& request) {
    const std::string& name = request.GetDescriptor()->name();
    return "/orrery.inspection.v1.Inspector/" + name.substr(0, name.rfind("Request"));
}

std::shared_ptr<grpc::Channel> connect(const Address& address, const ClientOptions& options) {
    prepare_grpc_library();
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, address.is_local() ? 0 : 1);
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetMaxReceiveMessageSize(256 << 20);
    const bool plain = !uses_tls(address, options);
    if (!plain && address.name != address.host) {
        arguments.SetSslTargetNameOverride(address.name);
    }
    return grpc::CreateCustomChannel(
        address.target(),
        plain ? grpc::InsecureChannelCredentials()
              : grpc::SslCredentials({.pem_root_certs = options.trusted}),
        arguments);
}

/// One call, whose operations are waited for one at a time.
class Call {
public:
    Call(const Address& address, const ClientOptions& options)
        : address_(&address), options_(&options) {
        if (!options.token.empty()) {
            context.AddMetadata("authorization", "Bearer " + options.token);
        }
    }

    /// Returns whether the operation went through.
    bool wait() {
        void* tag = nullptr;
        bool done = false;
        while (queue.AsyncNext(&tag, &done,
                               std::chrono::system_clock::now() + std::chrono::milliseconds(50)) ==
               grpc::CompletionQueue::TIMEOUT) {
            poll_cancel();
        }
        return done;
    }

    void poll_cancel() {
        if (options_->cancel && options_->cancel()) {
            cancelled_ = true;
            context.TryCancel();
        }
    }

    void check() const {
        if (cancelled_) {
            throw Client::Cancelled();
        }
        switch (status.error_code()) {
        case grpc::StatusCode::OK:
            return;
        case grpc::StatusCode::UNAVAILABLE:
        case grpc::StatusCode::CANCELLED:
            throw Failure(Outcome::unreachable,
                          fmt::format("cannot reach a host at {}; {} ({})", address_->text(),
                                      advice_for(status.error_message(), *address_,
                                                 uses_tls(*address_, *options_)),
                                      status.error_message()));
        case grpc::StatusCode::UNAUTHENTICATED:
            throw Error(status.error_message() + "; give it with --token-file");
        case grpc::StatusCode::ABORTED:
            throw Failure(Outcome::game_faulted, status.error_message());
        default:
            throw Error(status.error_message());
        }
    }

    grpc::ClientContext context;
    grpc::CompletionQueue queue;
    grpc::Status status;

private:
    const Address* address_;
    const ClientOptions* options_;
    bool cancelled_ = false;
};

} // namespace

struct Client::Connection {
    Connection(Address where, ClientOptions chosen)
        : address(std::move(where)), options(std::move(chosen)), stub(connect(address, options)) {}

    Call begin_call() {
        const auto deadline =
            std::chrono::steady_clock::now() + (has_called.exchange(true) ? 0ms : options.patience);
        while (address.is_local() && std::chrono::steady_clock::now() < deadline &&
               !address.has_listener()) {
            if (options.cancel && options.cancel()) {
                throw Cancelled();
            }
            std::this_thread::sleep_for(20ms);
        }
        return {address, options};
    }

    Address address;
    ClientOptions options;
    std::atomic<bool> has_called = false;
    grpc::TemplatedGenericStub<Message, Message> stub;
};

Client::Client(const Address& address, ClientOptions options)
    : connection_(std::make_unique<Connection>(address, std::move(options))) {}

Client::~Client() = default;

void Client::call(const Message& request, Message& reply) const {
    Call call = connection_->begin_call();
    const auto reader = connection_->stub.PrepareUnaryCall(&call.context, method_for(request),
                                                           request, &call.queue);
    reader->StartCall();
    reader->Finish(&reply, &call.status, &call);
    call.wait();
    call.check();
}

void Client::stream(const std::vector<const Message*>& requests, Message& reply,
                    const std::function<bool()>& received) const {
    Call call = connection_->begin_call();
    const auto stream =
        connection_->stub.PrepareCall(&call.context, method_for(*requests.at(0)), &call.queue);
    stream->StartCall(&call);
    bool open = call.wait();
    for (std::size_t i = 0; open && i < requests.size(); ++i) {
        stream->Write(*requests[i], &call);
        open = call.wait();
    }
    if (open) {
        stream->WritesDone(&call);
        call.wait();
    }

    bool wanted = true;
    while (wanted) {
        stream->Read(&reply, &call);
        if (!call.wait()) {
            break;
        }
        wanted = received();
        call.poll_cancel();
    }
    if (!wanted) {
        call.context.TryCancel();
    }
    stream->Finish(&call.status, &call);
    call.wait();
    if (wanted) {
        call.check();
    }
}

void prepare_grpc_library() {
    gpr_set_log_function([](gpr_log_func_args*) {});
    // This is never undone. Once a write has filled a socket, gRPC's shutdown waits up to ten
    // seconds for a poller of its own, and the end of the process releases the same things at once.
    grpc_init();
}

ClientOptions ClientOptions::from_files(std::string token_file, std::string trusted_file) {
    const auto or_environment = [](std::string& file, const char* variable) {
        const char* value = std::getenv(variable);
        file = file.empty() && value != nullptr ? value : file;
        return !file.empty();
    };
    ClientOptions options;
    if (or_environment(token_file, "ORRERY_TOKEN_FILE")) {
        options.token = read_token(token_file);
    }
    if (or_environment(trusted_file, "ORRERY_TLS_CA")) {
        options.trusted = read_certificates(trusted_file);
    }
    return options;
}

} // namespace orrery
