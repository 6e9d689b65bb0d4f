#pragma once

#include "address.hpp"

#include <orrery/inspection/v1/inspector.pb.h>

#include <memory>

namespace orrery {

namespace api = inspection::v1;

/// Calls a host's inspection service. It keeps gRPC, which is slow to compile, in one file.
class Client {
public:
    explicit Client(const Address& address);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    /// Makes the call that takes this type of request. Throws the host's error, or a `Failure` if
    /// the host cannot be reached or its game faulted.
    template <class Reply> Reply call(const google::protobuf::Message& request) const {
        Reply reply;
        call(request, reply);
        return reply;
    }

private:
    struct Connection;

    void call(const google::protobuf::Message& request, google::protobuf::Message& reply) const;

    std::unique_ptr<Connection> connection_;
};

} // namespace orrery
