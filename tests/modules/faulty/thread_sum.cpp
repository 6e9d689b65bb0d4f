// Adds floats in the order in which the pieces of a parallel loop finish.
#include "target.hpp"

#include <mutex>

class ThreadSum {
public:
    explicit ThreadSum(orrery::Setup& setup) {
        setup.system("sum", orrery::Phase::logic,
                     [jobs = setup.jobs()](const orrery::Tick& tick, Gauge& gauge) {
                         if (tick.number < gauge.from_tick) {
                             return;
                         }
                         std::mutex mutex;
                         float sum = 0;
                         jobs.parallel_for(500, 1, [&](std::uint32_t item, std::uint32_t /*end*/) {
                             const std::scoped_lock lock(mutex);
                             sum += tick.random("term", item).between(-1, 1) *
                                    (item % 7 == 0 ? 1e6F : 1);
                         });
                         gauge.level = sum;
                     });
    }
};
ORRERY_PLUGIN(ThreadSum, "thread_sum", "1.0.0");
