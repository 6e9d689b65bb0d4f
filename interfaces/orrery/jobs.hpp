#pragma once

#include <orrery/abi/jobs.h>
#include <orrery/interface.hpp>

#include <cstddef>
#include <cstdint>

ORRERY_INTERFACE(orr_jobs, ORR_JOBS_ID);

namespace orrery {

/// The engine's pool of threads.
class Jobs {
public:
    explicit Jobs(const orr_jobs& jobs) : jobs_(&jobs) {}

    /// Calls `body(begin, end)` for pieces of `grain` items, on any threads, and waits for them
    /// all.
    template <class Body>
    void parallel_for(std::size_t count, std::uint32_t grain, Body body) const {
        const orr_job job = [](void* user, std::uint32_t begin, std::uint32_t end,
                               orr_error* error) {
            return guard(error, [&] { (*static_cast<const Body*>(user))(begin, end); });
        };
        call(*jobs_, &orr_jobs::parallel_for, static_cast<std::uint32_t>(count), grain, job, &body);
    }

    [[nodiscard]] std::uint64_t position() const { return jobs_->position(jobs_); }

    [[nodiscard]] bool in_parallel_loop() const {
        return (position() & ORR_POSITION_PARALLEL) != 0;
    }

private:
    const orr_jobs* jobs_;
};

} // namespace orrery
