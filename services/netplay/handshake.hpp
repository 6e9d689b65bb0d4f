// How a world gets from the host to a guest.
#pragma once

#include "packet.hpp"

#include "timeline/save.hpp"

#include <cstddef>
#include <string>

namespace orrery::netplay {

/// The most that a file from a peer may take as it is sent, and weigh once it is read.
inline constexpr std::size_t largest_file = std::size_t{32} << 20U;
inline constexpr std::size_t heaviest_file = std::size_t{64} << 20U;

/// Appends a chunk, and returns whether it was the last. Throws if the file grows too large.
bool add_chunk(const wire::Chunk& chunk, std::string& file);

/// A save without what is this machine's own business: its folders, bindings and script.
Save save_for_peer(const Engine& engine);

/// Throws if a peer would refuse it for its size.
std::string encode_for_peer(Save save);

/// Puts the host's world in place of the engine's. It loads no module and adds no root. It throws
/// an error that names the modules, assets and actions that differ, and then nothing has changed.
void adopt_world(Engine& engine, std::string_view bytes);

} // namespace orrery::netplay
