#include "enet_transport.hpp"

#include <enet/enet.h>
#include <fmt/core.h>

#include <cerrno>
#include <charconv>
#include <map>
#include <string>
#include <system_error>

namespace orrery::netplay {
namespace {

constexpr std::size_t most_connections = 32;
constexpr std::size_t channel_count = 2;
constexpr std::size_t most_waiting_bytes = std::size_t{1} << 20U;

/// A match has its own, shorter patience. This only frees the connection afterwards.
constexpr enet_uint32 timeout_milliseconds = 60000;

ENetAddress resolve(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const std::string_view digits = text.substr(colon + 1);
    ENetAddress address{};
    const auto [end, problem] =
        std::from_chars(digits.data(), digits.data() + digits.size(), address.port);
    if (colon == std::string_view::npos || colon == 0 || problem != std::errc{} ||
        end != digits.data() + digits.size()) {
        throw Error(fmt::format("\"{}\" must be HOST:PORT, as in 127.0.0.1:7451", text));
    }
    const std::string host(text.substr(0, colon));
    if (enet_address_set_host(&address, host.c_str()) != 0) {
        throw Error(fmt::format("\"{}\" has no IPv4 address", host));
    }
    return address;
}

bool is_loopback(const ENetAddress& address) {
    return ENET_NET_TO_HOST_32(address.host) >> 24U == 127;
}

class EnetTransport {
public:
    EnetTransport() {
        abi_.listen = method<&EnetTransport::listen>;
        abi_.connect = method<&EnetTransport::connect>;
        abi_.address = method<&EnetTransport::address>;
        abi_.send = method<&EnetTransport::send>;
        abi_.flush = method<&EnetTransport::flush>;
        abi_.receive = method<&EnetTransport::receive>;
        abi_.disconnect = method<&EnetTransport::disconnect>;
        abi_.close = method<&EnetTransport::close>;
    }

    [[nodiscard]] const orr_transport& abi() const { return abi_; }

private:
    using Host = std::unique_ptr<ENetHost, decltype(&enet_host_destroy)>;

    struct Endpoint {
        Host host;
        std::string address;
    };

    static Host open(const ENetAddress& local, std::size_t connections, std::string_view name) {
        Host host(enet_host_create(&local, connections, channel_count, 0, 0), enet_host_destroy);
        if (host == nullptr) {
            throw Error(fmt::format("cannot open a socket for {}: {}", name,
                                    std::generic_category().message(errno)));
        }
        host->maximumPacketSize = ORR_TRANSPORT_MOST_BYTES;
        host->maximumWaitingData = most_waiting_bytes;
        return host;
    }

    void listen(std::string_view address, orr_endpoint* endpoint) {
        Host host = open(resolve(address), most_connections, address);
        std::string bound =
            fmt::format("{}:{}", address.substr(0, address.rfind(':')), host->address.port);
        *endpoint = ++newest_;
        endpoints_.emplace(newest_, Endpoint{std::move(host), std::move(bound)});
    }

    void connect(std::string_view address, orr_endpoint* endpoint) {
        const ENetAddress remote = resolve(address);
        if (remote.port == 0) {
            throw Error(fmt::format("{} has port 0; give the one that the host picked", address));
        }
        Host host = open({is_loopback(remote) ? remote.host : ENET_HOST_ANY, 0}, 1, address);
        ENetPeer* peer = enet_host_connect(host.get(), &remote, channel_count, 0);
        if (peer == nullptr) {
            throw Error(fmt::format("cannot connect to {}", address));
        }
        enet_peer_timeout(peer, 0, timeout_milliseconds, timeout_milliseconds);
        *endpoint = ++newest_;
        endpoints_.emplace(newest_, Endpoint{std::move(host), std::string(address)});
    }

    [[nodiscard]] orr_str address(orr_endpoint endpoint) const {
        return to_abi(endpoints_.at(endpoint).address);
    }

    [[nodiscard]] ENetHost* host_of(orr_endpoint endpoint) const {
        return endpoints_.at(endpoint).host.get();
    }

    void send(orr_endpoint endpoint, std::uint32_t peer, orr_bytes message,
              std::uint32_t delivery) const {
        const bool reliable = delivery == ORR_DELIVERY_RELIABLE;
        const enet_uint32 unreliable =
            ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
        ENetPacket* packet =
            enet_packet_create(message.data, message.size,
                               reliable ? enet_uint32{ENET_PACKET_FLAG_RELIABLE} : unreliable);
        if (packet != nullptr &&
            enet_peer_send(&host_of(endpoint)->peers[peer], reliable ? 0 : 1, packet) != 0) {
            enet_packet_destroy(packet);
        }
    }

    void flush(orr_endpoint endpoint) const { enet_host_flush(host_of(endpoint)); }

    bool receive(orr_endpoint endpoint, orr_peer_event* event) {
        ENetEvent happened{};
        if (enet_host_service(host_of(endpoint), &happened, 0) <= 0) {
            return false;
        }
        *event = {.kind = ORR_PEER_GONE, .peer = happened.peer->incomingPeerID};
        if (happened.type == ENET_EVENT_TYPE_CONNECT) {
            event->kind = ORR_PEER_CONNECTED;
            enet_peer_timeout(happened.peer, 0, timeout_milliseconds, timeout_milliseconds);
            // ENet would answer jitter by dropping input, which then arrives later still.
            enet_peer_throttle_configure(happened.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                         ENET_PEER_PACKET_THROTTLE_SCALE, 0);
        } else if (happened.type == ENET_EVENT_TYPE_RECEIVE) {
            received_.reset(happened.packet);
            event->kind = ORR_PEER_MESSAGE;
            event->message = {received_->data, received_->dataLength};
        }
        return true;
    }

    void disconnect(orr_endpoint endpoint, std::uint32_t peer) const {
        enet_peer_disconnect_later(&host_of(endpoint)->peers[peer], 0);
    }

    void close(orr_endpoint endpoint) { endpoints_.erase(endpoint); }

    std::map<orr_endpoint, Endpoint> endpoints_;
    orr_endpoint newest_ = 0;
    std::unique_ptr<ENetPacket, decltype(&enet_packet_destroy)> received_{nullptr,
                                                                          enet_packet_destroy};
    orr_transport abi_ = table_for<orr_transport>(*this);
};

} // namespace

std::shared_ptr<const orr_transport> make_enet_transport() {
    if (enet_initialize() != 0) {
        throw Error("ENet cannot start");
    }
    const auto transport = std::make_shared<EnetTransport>();
    return {transport, &transport->abi()};
}

} // namespace orrery::netplay
