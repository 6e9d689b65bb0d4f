// What a Step over gRPC adds to a tick, beside a call to a service that does nothing.
#include "comparison.hpp"

#include "engine/engine.hpp"
#include "engine/module_search.hpp"
#include "remote/client.hpp"
#include "support/process.hpp"

#include <grpcpp/server_builder.h>
#include <orrery/inspection/v1/inspector.grpc.pb.h>

namespace orrery::bench {
namespace {

constexpr std::size_t calls = 300;

class BareService final : public api::Inspector::Service {
    grpc::Status Step(grpc::ServerContext* /*context*/, const api::StepRequest* /*request*/,
                      api::Status* /*reply*/) override {
        return grpc::Status::OK;
    }
};

/// A bare service that listens, and its address.
struct BareServer {
    BareService service;
    int port = 0;
    std::unique_ptr<grpc::Server> server =
        grpc::ServerBuilder()
            .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
            .RegisterService(&service)
            .BuildAndStart();
    std::string address = "127.0.0.1:" + std::to_string(port);
};

} // namespace

void serve_bare() {
    const BareServer bare;
    standard_error_sink()(LogLevel::info, "", "listening on " + bare.address);
    bare.server->Wait();
}

std::vector<Row> remote_step() {
    // The host is another process, and so is its peer. One inside the client's process is quicker
    // still.
    const test::Process bare_process({test::program("orrery-bench"), "--serve-bare"});
    const Client bare(Address::parse(bare_process.address()));
    const BareServer near_server;
    const Client near(Address::parse(near_server.address));

    // The twin makes the same ticks in this process, so that their own time can be taken off.
    const test::Process host({test::program("orrery"), "run", "balls", "--threads", "1", "--paused",
                              "--listen", "127.0.0.1:0"});
    const Client remote(Address::parse(host.address()));
    Engine twin({.scene = read_scene(find_scene("balls")), .threads = 1});

    const auto step_over = [](const Client& client) {
        return wall_seconds([&] { client.call<api::Status>(api::StepRequest()); }, calls);
    };
    const Contender added = [&] {
        return step_over(remote) - wall_seconds([&] { twin.step(); }, calls);
    };
    return {compare({.measure = "what a remote Step adds to a tick",
                     .peer = "a bare round trip",
                     .target = 1.5},
                    added, [&] { return step_over(bare); }),
            compare({.measure = "the same", .peer = "one within a process"}, added,
                    [&] { return step_over(near); })};
}

} // namespace orrery::bench
