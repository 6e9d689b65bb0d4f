#pragma once

#include "gpu_backend.hpp"

#include <orrery/geometry.hpp>

#include <optional>

namespace orrery::swarm {

/// Shows the living boids in every picture, as one batch.
class View {
public:
    /// While `gpu` holds a back end, that one makes the instances.
    View(Host host, World world, const std::unique_ptr<GpuBackend>& gpu);

private:
    void draw(float lag);
    [[nodiscard]] Looks looks(float lag) const;
    void draw_from_table(const Looks& looks);
    void draw_from_device(const Looks& looks);

    Host host_;
    const std::unique_ptr<GpuBackend>* gpu_;
    Read<WorldClock> clock_;
    Read<Swarm> swarm_;
    Read<SwarmFlock> flocks_;
    Read<Boid> boids_;
    GeneratedMesh mesh_;
    std::optional<InstanceBatch> batch_;
    std::optional<std::uint32_t> capacity_; ///< Of the batch, unless it draws from the device.
    std::vector<MeshInstance> instances_;
    Feed feed_;
};

} // namespace orrery::swarm
