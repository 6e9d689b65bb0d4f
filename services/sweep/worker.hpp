#pragma once

#include "plan.hpp"

#include "verification/worker_link.hpp"

#include <functional>

namespace orrery::sweep {

/// Runs the seeds and shrinks the failures that it is told to, until its link closes. The process
/// must have one thread. Unless `verbose`, what the worlds print is dropped.
void serve_sweep(const WorkerTask& task, const std::function<Plan()>& make_plan, bool verbose);

} // namespace orrery::sweep
