#include "link.hpp"

namespace orrery::netplay {
namespace {

/// A flood cannot keep the world from its ticks.
constexpr int most_events_at_once = 1024;

/// An honest peer sends a quarter of this at most. A file's chunks are bounded by its size instead.
constexpr std::uint32_t most_packets_a_second = 1000;

} // namespace

Link::Link(std::shared_ptr<const orr_transport> transport, Role role, std::string_view address,
           const NetSim& sim)
    : transport_(std::move(transport)), line_(sim, static_cast<std::uint32_t>(role)) {
    call(*transport_, role == Role::host ? &orr_transport::listen : &orr_transport::connect,
         to_abi(address), &endpoint_);
}

Link::~Link() {
    transport_->close(transport_.get(), endpoint_);
}

std::string Link::address() const {
    return std::string(view(transport_->address(transport_.get(), endpoint_)));
}

void Link::receive(Duration now, const std::function<void(const Event&)>& take) {
    now_ = now;
    orr_peer_event event{};
    for (int count = 0;
         count < most_events_at_once && transport_->receive(transport_.get(), endpoint_, &event);
         ++count) {
        if (const std::optional<Event> screened = screen(event)) {
            take(*screened);
        }
    }
}

std::optional<Link::Event> Link::screen(const orr_peer_event& event) {
    if (event.kind == ORR_PEER_CONNECTED) {
        peers_[event.peer] = {.second_began = now_};
        return Event{event.kind, event.peer};
    }
    if (event.kind == ORR_PEER_GONE) {
        peers_.erase(event.peer);
        line_.forget(event.peer);
        return Event{event.kind, event.peer};
    }
    const auto found = peers_.find(event.peer);
    if (found == peers_.end() || found->second.dismissed) {
        return std::nullopt;
    }

    Peer& peer = found->second;
    if (now_ - peer.second_began >= std::chrono::seconds(1)) {
        peer = {.second_began = now_};
    }
    std::optional<wire::Packet> packet = read_packet(as_text(event.message));
    if (!packet || (!packet->has_chunk() && ++peer.packets > most_packets_a_second)) {
        ++dropped_;
        return std::nullopt;
    }
    return Event{ORR_PEER_MESSAGE, event.peer, std::move(*packet)};
}

void Link::send(std::uint32_t peer, const wire::Packet& packet, bool reliable) {
    if (peers_.contains(peer)) {
        line_.add({peer, reliable, packet.SerializeAsString()}, now_);
    }
}

void Link::send_file(std::uint32_t peer, std::string_view bytes) {
    wire::Packet packet;
    for (std::size_t at = 0; at < bytes.size(); at += chunk_bytes) {
        packet.mutable_chunk()->set_data(std::string(bytes.substr(at, chunk_bytes)));
        packet.mutable_chunk()->set_last(at + chunk_bytes >= bytes.size());
        send(peer, packet);
    }
}

void Link::send_farewell(std::uint32_t peer, wire::Farewell::Cause cause, std::string_view reason,
                         std::uint64_t last_tick) {
    const auto found = peers_.find(peer);
    if (found == peers_.end() || std::exchange(found->second.dismissed, true)) {
        return;
    }
    wire::Packet packet;
    packet.mutable_farewell()->set_cause(cause);
    packet.mutable_farewell()->set_reason(std::string(reason.substr(0, longest_reason)));
    packet.mutable_farewell()->set_last_tick(last_tick);
    send(peer, packet);
    line_.add({peer, true, std::nullopt}, now_);
}

void Link::flush() {
    while (const std::optional<DelayLine::Item> item = line_.take_due(now_)) {
        if (item->message) {
            transport_->send(transport_.get(), endpoint_, item->peer,
                             {item->message->data(), item->message->size()},
                             item->reliable ? ORR_DELIVERY_RELIABLE : ORR_DELIVERY_UNRELIABLE);
        } else {
            transport_->disconnect(transport_.get(), endpoint_, item->peer);
        }
    }
    transport_->flush(transport_.get(), endpoint_);
}

} // namespace orrery::netplay
