// Works out an emitter's particles from nothing but the present, so that any tick can be drawn.
#pragma once

#include "overlays.hpp"

namespace orrery::renderer {

/// All that an emitter's particles depend on, beside its row.
struct Source {
    Transform place;
    Vec3 velocity;
    double seconds;      ///< Since its `start_tick`.
    std::uint64_t draws; ///< A state for `orr_splitmix64`.
    Cell cell;
};

/// Appends the particles that are alive, oldest first. Returns how many it worked out, with those
/// that died early.
std::size_t add_particles(const Emitter& emitter, const Source& source, std::vector<Card>& cards);

} // namespace orrery::renderer
