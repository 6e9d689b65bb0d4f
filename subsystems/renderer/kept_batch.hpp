#pragma once

#include "gpu_model.hpp"

#include <orrery/abi/gl_instances.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace orrery::renderer {

/// A plugin's instances in the driver's memory. <orrery/abi/geometry.h> has the contracts.
class KeptBatch {
public:
    KeptBatch(const Gl& gl, std::uint32_t capacity);

    void write(std::uint32_t first, std::span<const orr_instance> instances);
    void show(const orr_batch_showing& showing);
    void draw_from(const orr_gl_instance_source& source);

    /// Nothing if it shows nothing. Throws if the plugin's buffers no longer hold what it shows.
    std::optional<Crowd> crowd(const GpuModel& model, orr_geometry_handle handle);

private:
    void check_room(std::uint32_t count, const std::optional<orr_gl_instance_source>& source) const;
    Extent extent_of_shown(const Box& mesh);
    [[nodiscard]] Extent extent_of(std::size_t first, std::size_t end) const;

    const Gl* gl_;
    std::uint32_t capacity_;
    Buffer buffer_;
    orr_batch_showing showing_{};
    std::optional<orr_gl_instance_source> source_;

    /// A copy of the instances up to the last that was written. The bounds of each run of them are
    /// kept until one is written again, or the mesh changes its own.
    std::vector<orr_instance> copy_;
    std::vector<std::optional<Extent>> runs_;
    Box mesh_bounds_;
};

} // namespace orrery::renderer
