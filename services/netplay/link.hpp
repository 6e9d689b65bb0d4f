#pragma once

#include "net_sim.hpp"
#include "packet.hpp"

#include <orrery/transport.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace orrery::netplay {

/// One endpoint of a transport, in packets. What comes out has passed `read_packet` and a limit on
/// each peer's rate, and what goes in passes through the simulated network.
class Link {
public:
    enum class Role : std::uint8_t { host, guest };

    struct Event {
        std::uint32_t kind; ///< One of the ORR_PEER constants.
        std::uint32_t peer;
        wire::Packet packet;
    };

    Link(std::shared_ptr<const orr_transport> transport, Role role, std::string_view address,
         const NetSim& sim);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    [[nodiscard]] std::string address() const;

    /// Moves its clock on, and hands over what has happened, up to a limit.
    void receive(Duration now, const std::function<void(const Event&)>& take);

    void send(std::uint32_t peer, const wire::Packet& packet, bool reliable = true);
    void send_file(std::uint32_t peer, std::string_view bytes);

    /// Nothing more is heard from the peer.
    void send_farewell(std::uint32_t peer, wire::Farewell::Cause cause, std::string_view reason,
                       std::uint64_t last_tick = 0);
    void flush();

    /// Whether every connection has ended.
    [[nodiscard]] bool is_idle() const { return peers_.empty(); }

    void count_dropped() { ++dropped_; }
    [[nodiscard]] std::uint64_t dropped() const { return dropped_; }

private:
    struct Peer {
        Duration second_began{};
        std::uint32_t packets = 0;
        bool dismissed = false;
    };

    std::optional<Event> screen(const orr_peer_event& event);

    std::shared_ptr<const orr_transport> transport_;
    orr_endpoint endpoint_ = 0;
    DelayLine line_;
    std::map<std::uint32_t, Peer> peers_;
    Duration now_{};
    std::uint64_t dropped_ = 0;
};

} // namespace orrery::netplay
