#pragma once

#include "command_set.hpp"
#include "job_pool.hpp"
#include "log.hpp"
#include "profile.hpp"
#include "resource_cache.hpp"
#include "roots.hpp"
#include "schedule.hpp"

#include <atomic>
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

/// What a system that is failing says it was at. See `orr_host::blame`.
struct Whereabouts {
    orr_entity entity{};
    std::string source;
    std::string details;
};

/// What the modules of one engine share. Nothing here is global, so engines can run side by side.
struct Kernel {
    Kernel(LogSink sink, std::uint32_t threads) : log(std::move(sink)), jobs(threads) {}

    /// Marks the time for which a system runs.
    class Running {
    public:
        Running(Kernel& kernel, const System& system, std::uint64_t tick)
            : kernel_(&kernel), outer_zones_(kernel.profile.depth()) {
            kernel.running_tick.store(tick, std::memory_order_relaxed);
            kernel.running.store(&system, std::memory_order_release);
            kernel.jobs.restart_positions();
            kernel.resources.set_simulating(system.abi.phase < ORR_PHASE_OBSERVE);
            kernel.profile.begin(system.full_name);
        }
        Running(const Running&) = delete;
        Running& operator=(const Running&) = delete;
        ~Running() {
            kernel_->running.store(nullptr, std::memory_order_relaxed);
            kernel_->profile.end_all(outer_zones_);
            kernel_->resources.set_simulating(false);
        }

    private:
        Kernel* kernel_;
        std::size_t outer_zones_;
    };

    Log log;
    Profile profile;
    JobPool jobs;
    Roots roots;
    mutable ResourceCache resources{roots}; ///< What a cache holds is no part of the state.
    Schedule schedule;
    CommandSet commands;
    std::map<std::string, Provided, std::less<>> interfaces;

    Whereabouts whereabouts;

    /// For the handler of a crash, on any thread. Null between systems.
    std::atomic<const System*> running = nullptr;
    std::atomic<std::uint64_t> running_tick = 0;
};

} // namespace orrery
