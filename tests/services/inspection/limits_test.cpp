// Requests that ask for too much, put to a real host.
#include "host.hpp"

#include "remote/client.hpp"
#include "session/session.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

class Requests : public testing::Test {
protected:
    /// The host must live on, as it was.
    template <class Reply = api::Status> std::string refusal(const Client::Message& request) const {
        const std::string before = hash();
        std::string error = error_of([&] { client.call<Reply>(request); });
        EXPECT_EQ(hash(), before);
        return error;
    }

    [[nodiscard]] std::string hash() const {
        return client.call<api::Status>(api::GetStatusRequest()).hash();
    }

    /// Gives the path "floor/hud.text" a value of half a million bytes.
    void write_long_text() const {
        api::SetRequest request;
        api::Assignment& assignment = *request.add_assignments();
        assignment.set_path("floor/hud.text");
        assignment.mutable_value()->set_text(std::string(500'000, 'x'));
        client.call<api::Values>(request);
    }

    PausedHost host{{"balls"}};
    Client client{Address::parse(host.address())};
};

TEST_F(Requests, AListThatIsTooLongIsRefused) {
    api::GetRequest get;
    api::SetRequest edit;
    api::QueryRequest query;
    for (int i = 0; i < 10'000; ++i) {
        get.add_paths("tick");
        edit.add_assignments()->set_path("physics.sleep");
        query.add_components("body");
    }
    EXPECT_EQ(client.call<api::Values>(get).values_size(), 10'000);
    get.add_paths("tick");
    edit.add_assignments();
    EXPECT_EQ(refusal<api::Values>(get), "a request has at most 10000 paths");
    EXPECT_EQ(refusal<api::Values>(edit), "a request has at most 10000 assignments");
    EXPECT_EQ(refusal<api::QueryReply>(query), "a request has at most 64 components");
}

TEST_F(Requests, OneOfOverFourMebibytesIsRefused) {
    api::DespawnRequest request;
    request.set_entity(std::string(std::size_t{4} << 20U, 'x'));
    EXPECT_THAT(refusal(request), HasSubstr("4194304"));
}

TEST_F(Requests, ARefusalThatQuotesMuchStillArrives) {
    api::InputRequest request;
    request.add_actions()->set_name(std::string(100'000, '%'));
    EXPECT_THAT(refusal(request), HasSubstr("action"));
}

TEST_F(Requests, OneForValuesThatAreTooLargeIsRefused) {
    write_long_text();
    api::GetRequest get;
    api::WatchRequest watch;
    for (int i = 0; i < 256; ++i) {
        get.add_paths("floor/hud.text");
        watch.add_paths("floor/hud.text");
    }
    EXPECT_THAT(refusal<api::Values>(get), HasSubstr("the limit of 64 MiB"));
    api::Update update;
    EXPECT_THAT(error_of([&] { client.stream({&watch}, update, [] { return false; }); }),
                HasSubstr("a watch's limit of 16 MiB"));
}

TEST_F(Requests, AStepOrASeekThatSaysNothingSensibleIsRefused) {
    api::StepRequest by_systems;
    for (const std::uint32_t systems : {0U, 10'001U}) {
        by_systems.set_systems(systems);
        EXPECT_THAT(refusal(by_systems), HasSubstr("from 1 to 10000 systems"));
    }
    EXPECT_THAT(refusal(api::SeekRequest()), HasSubstr("needs \"tick\" or \"back\""));
}

TEST(Session, KeepsOnlySoManyBreakpointsAndWaitingSteps) {
    Engine engine(options_for(""));
    Session session(engine, {});
    for (int i = 0; i < 256; ++i) {
        session.breakpoints().add(engine, "tick < 0");
    }
    EXPECT_THAT(error_of([&] { session.breakpoints().add(engine, "tick < 0"); }),
                HasSubstr("at most 256 breakpoints"));

    for (int i = 0; i < 1024; ++i) {
        session.request_steps(1);
    }
    EXPECT_THAT(error_of([&] { session.request_steps(1); }), HasSubstr("at most 1024 steps"));
    session.pause();
    EXPECT_EQ(error_of([&] { session.request_steps(1); }), "");
}

TEST(Address, IsReadInEachOfItsFormsAndRefusedInOthers) {
    EXPECT_EQ(Address::parse("grpc://localhost:7450").text(), "127.0.0.1:7450");
    EXPECT_EQ(Address::parse(":7450").text(), "127.0.0.1:7450");
    EXPECT_EQ(Address::parse("[::1]:7450").text(), "[::1]:7450");
    EXPECT_EQ(Address::parse("unix:///run/a b").socket, "/run/a b");
    for (const char* text : {"7450", "localhost", "http://localhost:7450", "::1:7450", ":65536"}) {
        EXPECT_THAT(error_of([&] { Address::parse(text); }), HasSubstr("is not an address"))
            << text;
    }
    EXPECT_THAT(error_of([] { Address::parse("unix:" + std::string(108, 'x')); }),
                HasSubstr("from 1 to 107 bytes"));
}

} // namespace
} // namespace orrery::test
