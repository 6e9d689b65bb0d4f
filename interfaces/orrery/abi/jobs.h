/// The engine's one pool of threads. The kernel offers it to every module.
#ifndef ORRERY_ABI_JOBS_H
#define ORRERY_ABI_JOBS_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_JOBS_ID "orrery.jobs/1"

/// Works on the items from `begin` up to `end`, on any thread.
typedef orr_status (*orr_job)(void* user, uint32_t begin, uint32_t end, orr_error* error);

/// Set in a `position` that lies inside a parallel loop.
#define ORR_POSITION_PARALLEL 1U

typedef struct orr_jobs {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Cuts `count` items into pieces of `grain`, runs `job` on each, and returns when all are
    /// done. The pieces never depend on the number of threads. If some fail, the lowest one is
    /// reported. Simulation thread, or inside a job, where the pieces run in order on the calling
    /// thread.
    orr_status (*parallel_for)(const struct orr_jobs* self, uint32_t count, uint32_t grain,
                               orr_job job, void* user, orr_error* error);

    /// The caller's place in a run of the same program on one thread. Sorting by it, stably, puts
    /// work in an order that does not depend on which worker finished first. It is good for
    /// comparing within one system. Simulation thread, or inside a job.
    uint64_t (*position)(const struct orr_jobs* self);
} orr_jobs;

ORR_END_C
#endif
