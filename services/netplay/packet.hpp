// The first line of defence against what a peer sends.
#pragma once

#include <orrery/netplay/v1/netplay.pb.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace orrery::netplay {

namespace wire = v1;

/// Peers with different numbers refuse each other.
inline constexpr std::uint32_t protocol_version = 1;

inline constexpr std::size_t most_changes_a_tick = 64;
inline constexpr std::size_t most_changes_a_stream = 256;
inline constexpr std::size_t most_ticks_a_stream = 4096;
inline constexpr std::size_t most_hashes = 512;
inline constexpr std::size_t longest_reason = 2048;
inline constexpr std::size_t chunk_bytes = 8192;

/// None if the bytes are too many or malformed, or if a count, a tick or a value is out of bounds.
/// It knows nothing of any match, so whether the packet fits one is still to be checked. A reason
/// comes back with nothing in it but printable ASCII.
std::optional<wire::Packet> read_packet(std::string_view bytes);

} // namespace orrery::netplay
