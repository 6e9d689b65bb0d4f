#pragma once

#include "address.hpp"

#include <orrery/error.hpp>
#include <orrery/inspection/v1/inspector.pb.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace orrery {

namespace api = inspection::v1;

struct ClientOptions {
    /// Reads a token and the certificates to trust. A name that is left empty comes from
    /// ORRERY_TOKEN_FILE or ORRERY_TLS_CA, if that is set.
    static ClientOptions from_files(std::string token_file, std::string trusted_file);

    std::string token;

    /// The certificates to trust, as PEM. With them, or for another machine, the client uses TLS.
    std::string trusted;

    /// Polled while a call waits. Once it returns true, the call is cancelled and throws
    /// `Cancelled`.
    std::function<bool()> cancel;

    /// How long the first call waits for a host on this machine that is still starting.
    std::chrono::milliseconds patience{};
};

/// Calls a host's inspection service. It keeps gRPC, which is slow to compile, in one file.
///
/// The type of a request says which call it is for. A call throws the host's error, or a `Failure`
/// if the host cannot be reached or its game faulted.
class Client {
public:
    using Message = google::protobuf::Message;

    class Cancelled : public Error {
    public:
        Cancelled() : Error("the call was cancelled") {}
    };

    explicit Client(const Address& address, ClientOptions options = {});
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    template <class Reply> Reply call(const Message& request) const {
        Reply reply;
        call(request, reply);
        return reply;
    }

    /// For the calls that stream. Sends the requests, then reads each reply into `reply` and calls
    /// `received`, until that returns false or the host ends the stream.
    void stream(const std::vector<const Message*>& requests, Message& reply,
                const std::function<bool()>& received) const;

private:
    struct Connection;

    void call(const Message& request, Message& reply) const;

    std::unique_ptr<Connection> connection_;
};

/// Makes the settings of gRPC that belong to the process. Clients and servers call it first.
void prepare_grpc_library();

} // namespace orrery
