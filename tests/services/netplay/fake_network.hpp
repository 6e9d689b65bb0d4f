// A transport within one process, on a clock that the test moves.
#pragma once

#include <orrery/transport.hpp>

#include <chrono>
#include <deque>
#include <map>
#include <set>
#include <string>

namespace orrery::test {

/// Messages arrive at once; `NetSim` spoils them if a test wants that. A peer goes by the number of
/// its endpoint, and they count from 1 in the order in which they are opened.
class FakeNetwork {
public:
    FakeNetwork() {
        abi.listen = method<&FakeNetwork::listen>;
        abi.connect = method<&FakeNetwork::connect>;
        abi.address = [](const orr_transport*, orr_endpoint) { return to_abi("here"); };
        abi.send = method<&FakeNetwork::send>;
        abi.flush = [](const orr_transport*, orr_endpoint) {};
        abi.receive = method<&FakeNetwork::receive>;
        abi.disconnect = method<&FakeNetwork::disconnect>;
        abi.close = [](const orr_transport*, orr_endpoint) {};
    }

    void deliver(orr_endpoint from, orr_endpoint to, std::string message,
                 std::uint32_t kind = ORR_PEER_MESSAGE) {
        if (!cut.contains(from) && !cut.contains(to)) {
            inboxes_[to].push_back({kind, from, std::move(message)});
        }
    }

    orr_transport abi = table_for<orr_transport>(*this);
    std::chrono::nanoseconds now{};

    /// Those that nothing reaches or leaves.
    std::set<orr_endpoint> cut;

private:
    struct Letter {
        std::uint32_t kind = 0;
        orr_endpoint from = 0;
        std::string message;
    };

    void listen(std::string_view /*address*/, orr_endpoint* endpoint) {
        *endpoint = host_ = ++newest_;
    }

    void connect(std::string_view /*address*/, orr_endpoint* endpoint) {
        *endpoint = ++newest_;
        if (host_ != 0) {
            deliver(*endpoint, host_, "", ORR_PEER_CONNECTED);
            deliver(host_, *endpoint, "", ORR_PEER_CONNECTED);
        }
    }

    void send(orr_endpoint from, std::uint32_t to, orr_bytes message, std::uint32_t /*delivery*/) {
        deliver(from, to, std::string(as_text(message)));
    }

    void disconnect(orr_endpoint from, std::uint32_t to) {
        deliver(from, to, "", ORR_PEER_GONE);
        deliver(to, from, "", ORR_PEER_GONE);
    }

    bool receive(orr_endpoint endpoint, orr_peer_event* event) {
        std::deque<Letter>& inbox = inboxes_[endpoint];
        if (inbox.empty()) {
            return false;
        }
        opened_ = std::move(inbox.front());
        inbox.pop_front();
        *event = {opened_.kind, opened_.from, {opened_.message.data(), opened_.message.size()}};
        return true;
    }

    std::map<orr_endpoint, std::deque<Letter>> inboxes_;
    orr_endpoint newest_ = 0;
    orr_endpoint host_ = 0;
    Letter opened_;
};

} // namespace orrery::test
