#include "packet.hpp"

#include "net_settings.hpp"

#include <orrery/abi/transport.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace orrery::netplay {
namespace {

/// Sums of a few such numbers cannot overflow, nor can microseconds as nanoseconds.
bool is_modest(std::uint64_t number) {
    return number < std::uint64_t{1} << 50U;
}

template <class List> std::size_t size_of(const List& list) {
    return static_cast<std::size_t>(list.size());
}

bool is_sound_stream(const wire::Update::Stream& stream) {
    const auto& offsets = stream.offsets();
    if (stream.player() >= NetSettings::most_players || !is_modest(stream.after()) ||
        stream.count() > most_ticks_a_stream || size_of(offsets) > most_changes_a_stream ||
        stream.actions_size() != offsets.size() || stream.values_size() != offsets.size() ||
        !std::ranges::is_sorted(std::span(offsets.data(), size_of(offsets)))) {
        return false;
    }
    constexpr int most_alike = most_changes_a_tick;
    for (int i = 0; i < offsets.size(); ++i) {
        if (offsets[i] >= stream.count() || !std::isfinite(stream.values(i)) ||
            (i >= most_alike && offsets[i] == offsets[i - most_alike])) {
            return false;
        }
    }
    return true;
}

bool is_sound(const wire::Update& update) {
    const auto numbers = {update.tick(),
                          update.sent(),
                          update.echo(),
                          update.held(),
                          update.agreed(),
                          update.confirmed(),
                          update.seat().first_tick()};
    return std::ranges::all_of(numbers, is_modest) &&
           size_of(update.streams()) <= NetSettings::most_players &&
           size_of(update.known()) <= NetSettings::most_players &&
           size_of(update.hashes()) <= most_hashes &&
           update.connected() <= NetSettings::most_players &&
           update.seat().player() < NetSettings::most_players &&
           std::all_of(update.known().begin(), update.known().end(), is_modest) &&
           std::all_of(update.streams().begin(), update.streams().end(), is_sound_stream);
}

bool is_sound(const wire::Welcome& welcome) {
    return welcome.players() >= 2 && welcome.players() <= NetSettings::most_players &&
           welcome.input_delay() <= NetSettings::longest_delay && welcome.window() >= 1 &&
           welcome.window() <= NetSettings::widest_window && is_modest(welcome.start_tick());
}

bool is_sound(const wire::Packet& packet) {
    switch (packet.kind_case()) {
    case wire::Packet::kHello:
        return true;
    case wire::Packet::kWelcome:
        return is_sound(packet.welcome());
    case wire::Packet::kChunk:
        return !packet.chunk().data().empty() && packet.chunk().data().size() <= chunk_bytes;
    case wire::Packet::kUpdate:
        return is_sound(packet.update());
    case wire::Packet::kInquiry:
        return is_modest(packet.inquiry().tick());
    case wire::Packet::kFarewell:
        return packet.farewell().reason().size() <= longest_reason &&
               is_modest(packet.farewell().last_tick());
    default:
        return false;
    }
}

} // namespace

std::optional<wire::Packet> read_packet(std::string_view bytes) {
    wire::Packet packet;
    if (bytes.size() > ORR_TRANSPORT_MOST_BYTES ||
        !packet.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || !is_sound(packet)) {
        return std::nullopt;
    }
    if (packet.has_farewell()) {
        std::ranges::replace_if(
            *packet.mutable_farewell()->mutable_reason(),
            [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    }
    return packet;
}

} // namespace orrery::netplay
