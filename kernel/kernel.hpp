#pragma once

#include "job_pool.hpp"
#include "log.hpp"
#include "profile.hpp"
#include "resource_cache.hpp"
#include "roots.hpp"
#include "schedule.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <utility>

namespace orrery {

/// A function table, and the name of the module that provides it; empty for the host.
struct Provided {
    std::string provider;
    const void* table;
};

/// What the modules of one engine share. Nothing here is global, so engines can run side by side.
struct Kernel {
    Kernel(LogSink sink, std::uint32_t threads) : log(std::move(sink)), jobs(threads) {}

    /// Marks the time for which a system runs.
    class Running {
    public:
        Running(Kernel& kernel, const System& system) : kernel_(&kernel) {
            kernel.jobs.restart_positions();
            kernel.resources.set_simulating(system.abi.phase < ORR_PHASE_OBSERVE);
            kernel.profile.begin(system.full_name);
        }
        Running(const Running&) = delete;
        Running& operator=(const Running&) = delete;
        ~Running() {
            kernel_->profile.end_all();
            kernel_->resources.set_simulating(false);
        }

    private:
        Kernel* kernel_;
    };

    Log log;
    Profile profile;
    JobPool jobs;
    Roots roots;
    ResourceCache resources{roots};
    Schedule schedule;
    std::map<std::string, Provided, std::less<>> interfaces;
};

} // namespace orrery
