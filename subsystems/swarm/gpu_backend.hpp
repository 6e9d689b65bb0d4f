#pragma once

#include "looks.hpp"
#include "rule.hpp"

#include <orrery/abi/gl_instances.h>
#include <orrery/host.hpp>
#include <orrery/table.hpp>

#include <memory>
#include <string>

namespace orrery::swarm {

/// Steps a copy of the boids in compute shaders. It takes a new copy whenever the table has changed
/// and it is not ahead of the table.
class GpuBackend {
public:
    GpuBackend() = default;
    GpuBackend(const GpuBackend&) = delete;
    GpuBackend& operator=(const GpuBackend&) = delete;
    virtual ~GpuBackend() = default;

    /// It reads back only the deaths of the step `Swarm::death_delay` before.
    virtual Report step(const Read<Boid>& boids, const Rule& rule) = 0;

    /// If it is ahead, waits for the device and copies the boids to the table.
    virtual void write_back(const Write<Boid>& boids) = 0;

    /// Forgets its copy.
    virtual void discard() = 0;

    /// Makes an instance of each living boid, in a buffer with room for every row of the table.
    /// The bounds are left to the caller.
    virtual orr_gl_instance_source draw(const Read<Boid>& boids, const Looks& looks) = 0;
};

/// Throws if the host has no compute shaders.
std::unique_ptr<GpuBackend> make_gpu_backend(Host host);

[[noreturn]] inline void refuse_gpu(const std::string& cause) {
    throw Error(
        "the GPU back end cannot have its compute shaders here; swarm.backend = \"cpu\" gives "
        "the same results without them. The cause: " +
        cause);
}

} // namespace orrery::swarm
