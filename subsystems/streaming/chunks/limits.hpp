// What a world of chunks may hold. Each check throws an error that says what to lower.
#pragma once

#include "tables.hpp"

#include <orrery/heightfield.hpp>

#include <cstddef>
#include <cstdint>

namespace orrery::streaming {

/// That it sees not too many chunks, and none beyond the last.
void check_observer(const Tables& tables, const Viewpoint& view);

/// For a world with so many chunks, in each of which the rules try `tries` places.
void check_chunks(std::size_t chunks, double tries);

/// For a world with so many chunks that have this ground.
void check_ground(std::size_t chunks, const orr_heightfield& ground);

void check_members(std::uint64_t members);

} // namespace orrery::streaming
