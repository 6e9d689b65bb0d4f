#include "client.hpp"

#include "reflection/outcome.hpp"

#include <fmt/core.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

namespace orrery {
namespace {

using google::protobuf::Message;

/// "StepRequest" goes to "/orrery.inspection.v1.Inspector/Step".
std::string method_for(const Message& request) {
    const std::string& name = request.GetDescriptor()->name();
    return "/orrery.inspection.v1.Inspector/" + name.substr(0, name.rfind("Request"));
}

std::shared_ptr<grpc::Channel> connect(const Address& address) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, address.is_local() ? 0 : 1);
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetMaxReceiveMessageSize(256 << 20);
    return grpc::CreateCustomChannel(address.text(), grpc::InsecureChannelCredentials(), arguments);
}

} // namespace

struct Client::Connection {
    Address address;
    grpc::TemplatedGenericStub<Message, Message> stub;

    void check(const grpc::Status& status) const {
        switch (status.error_code()) {
        case grpc::StatusCode::OK:
            return;
        case grpc::StatusCode::UNAVAILABLE:
        case grpc::StatusCode::CANCELLED:
            throw Failure(Outcome::unreachable,
                          fmt::format("cannot reach a host at {}; start one with --listen, or give "
                                      "its address to --connect ({})",
                                      address.text(), status.error_message()));
        case grpc::StatusCode::ABORTED:
            throw Failure(Outcome::game_faulted, status.error_message());
        default:
            throw Error(status.error_message());
        }
    }
};

Client::Client(const Address& address)
    : connection_(new Connection{address,
                                 grpc::TemplatedGenericStub<Message, Message>(connect(address))}) {}

Client::~Client() = default;

void Client::call(const Message& request, Message& reply) const {
    grpc::ClientContext context;
    grpc::CompletionQueue queue;
    grpc::Status status;
    const auto reader =
        connection_->stub.PrepareUnaryCall(&context, method_for(request), request, &queue);
    reader->StartCall();
    reader->Finish(&reply, &status, &status);

    void* tag = nullptr;
    bool finished = false;
    queue.Next(&tag, &finished);
    connection_->check(status);
}

} // namespace orrery
