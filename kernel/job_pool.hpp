#pragma once

#include <orrery/abi/jobs.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace orrery {

class Crew;

/// Implements `orr_jobs`.
class JobPool {
public:
    static constexpr std::uint32_t max_threads = 256;

    /// `threads` counts the simulation thread. Zero means one for each core.
    explicit JobPool(std::uint32_t threads);
    JobPool(const JobPool&) = delete;
    JobPool& operator=(const JobPool&) = delete;
    ~JobPool();

    [[nodiscard]] const orr_jobs& abi() const { return abi_; }
    [[nodiscard]] std::uint32_t threads() const { return threads_; }

    /// Hands out each loop's pieces from last to first. A result that depends on the order in which
    /// they run then shows, even if the other threads never get a turn.
    void set_scrambled(bool scrambled) { scrambled_ = scrambled; }

    /// Between systems. Starts positions from zero again, so that they never wrap.
    void restart_positions() { stretch_ = 0; }

private:
    void parallel_for(std::uint32_t count, std::uint32_t grain, orr_job job, std::byte* user);
    [[nodiscard]] std::uint64_t position() const;

    std::uint32_t threads_;
    bool scrambled_ = false;
    std::unique_ptr<Crew> crew_;

    /// Goes up when a loop starts and when it ends, so it is odd during one.
    std::uint64_t stretch_ = 0;
    orr_jobs abi_;
};

} // namespace orrery
