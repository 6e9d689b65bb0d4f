// The limits on how many colliders may overlap. The work on a heap in one spot grows with the
// square of its size, so a step gives up on it early.
#pragma once

#include "broadphase/broadphase.hpp"
#include "pair_check.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::physics {

/// Each is solved alone, in a batch of several kilobytes.
inline constexpr std::size_t most_uncoloured = 65'536;

/// Counts what one step finds. The totals follow from the tables, and so does whether a limit is
/// passed, however the work is cut and whichever job first sees it.
class Crowding {
public:
    /// A job asks whether to go on after this many pairs at the latest.
    static constexpr std::size_t stint = 4096;

    /// What one job has told of its findings. An ordinary job has too few to tell.
    class Share {
    public:
        Share(Crowding& whole, const Findings& found) : whole_(&whole), found_(&found) {}

        /// False once any job has seen that a limit is passed.
        [[nodiscard]] bool may_go_on() {
            if (found_->pairs - pairs_ >= stint || found_->meetings() - meetings_ >= stint) {
                tell();
            }
            return !whole_->passed_.load(std::memory_order_relaxed);
        }

    private:
        void tell();

        Crowding* whole_;
        const Findings* found_;
        std::size_t pairs_ = 0;
        std::size_t meetings_ = 0;
        std::size_t contacts_ = 0;
        std::size_t between_bodies_ = 0;
    };

    /// `colliders` counts all in the world.
    void begin(std::size_t colliders);

    /// Adds what the jobs of a wave have found, and returns whether all is within the limits.
    [[nodiscard]] bool admits(std::span<const Findings> wave);

private:
    std::uint64_t most_meetings_ = 0;
    std::uint64_t pairs_ = 0;
    std::uint64_t meetings_ = 0;

    std::atomic<std::uint64_t> told_pairs_ = 0;
    std::atomic<std::uint64_t> told_meetings_ = 0;
    std::atomic<bool> passed_ = false;
};

/// It names every limit, since which is seen first depends on the threads, and the first collider
/// that lies in a heap.
Error crowding_error(World world, const Objects& objects, const Broadphase& broadphase);

} // namespace orrery::physics
