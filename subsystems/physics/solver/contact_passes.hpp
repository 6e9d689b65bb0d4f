// The contact constraint, as passes over batches in the widest vectors that the processor has.
#pragma once

#include "bodies.hpp"
#include "contacts/events.hpp"
#include "step.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::physics {

/// The passes look this far beyond the last batch, which must leave room for that.
inline constexpr std::uint32_t batches_ahead = 4;

/// What the passes of one tick share.
struct Workspace {
    const Step* step = nullptr;
    std::byte* batches = nullptr; ///< Aligned to 64, as is the next.
    std::byte* annexes = nullptr;
    const Contact* const* lanes = nullptr;
    BodyState* states = nullptr;
    const BodyResponse* responses = nullptr;
    Drift* drifts = nullptr;
};

/// Each takes a run of batches, on any thread. A contact's result is the same in any lane of any
/// width.
struct ContactPasses {
    using Pass = void (*)(const Workspace& work, orr_run batches);

    std::uint32_t lanes = 0;
    std::size_t batch_bytes = 0;
    std::size_t annex_bytes = 0;

    /// Fills the batches from the manifolds, and from their forces of the last tick. Returns
    /// whether any of them may bounce.
    bool (*prepare)(const Workspace& work, orr_run batches) = nullptr;

    /// These two take a run of bodies instead. The first adds `Drift` to the velocities, and once
    /// more what contacts gave them in the substep before, as the first guess for this one. The
    /// second adds the velocities to the positions.
    Pass accelerate = nullptr;
    Pass advance = nullptr;

    /// Applies the impulses of the last tick, as the first guess for the first substep.
    Pass warm_start = nullptr;

    /// Stops the bodies from closing, and pushes them apart where they overlap.
    Pass push_apart = nullptr;

    /// Takes back the speed that pushing gave, so that it moves bodies without launching them, and
    /// applies friction.
    Pass relax = nullptr;

    /// After the last substep, gives the points that struck their speed of rebound.
    Pass bounce = nullptr;

    /// Writes the forces to the contacts' records, and appends the outcomes that are news.
    void (*record)(const Workspace& work, orr_run batches,
                   std::vector<Outcome>& outcomes) = nullptr;
};

ContactPasses contact_passes();

} // namespace orrery::physics
