#pragma once

#include "gpu_model.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/host.hpp>
#include <orrery/resources.hpp>
#include <orrery/world.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace orrery::renderer {

/// What is drawn of a resource: all of it as a model, or the surface of a collider made from it.
using Use = std::optional<Shape>;

/// The built-in shapes, and the resources that were drawn lately.
class ModelCache {
public:
    ModelCache(const Gl& gl, Host host, World world);

    /// All reach from -1 to 1. A capsule keeps round caps if its scale is the same in x and z, and
    /// no less in y.
    [[nodiscard]] const GpuModel& box() const { return box_; }
    [[nodiscard]] const GpuModel& sphere() const { return sphere_; }
    [[nodiscard]] const GpuModel& capsule() const { return capsule_; }

    /// A magenta box, from -1 to 1.
    [[nodiscard]] const GpuModel& placeholder() const { return placeholder_; }

    /// Waits for the load. Null if it fails, with one warning however often it is asked for. The
    /// model lives at least until the next frame begins. A height field has half extents of one.
    const GpuModel* find(ResourceName file, Use use);

    /// A model that is the caller's to keep. Waits for the load, and throws if it fails.
    [[nodiscard]] GpuModel load_model(const std::string& name) const;

    /// Frees the models that have not been asked for in a long while.
    void begin_frame();

private:
    struct Entry {
        std::optional<GpuModel> model;
        std::uint64_t last_frame = 0;
    };

    [[nodiscard]] std::optional<GpuModel> load(ResourceName file, Use use) const;
    [[nodiscard]] GpuModel load_surface(ResourceName file, Shape shape) const;

    const Gl* gl_;
    Host host_;
    World world_;
    GpuModel box_;
    GpuModel sphere_;
    GpuModel capsule_;
    GpuModel placeholder_;

    /// A blob is named by its content, so it stands for one resource even after a rewind.
    std::map<std::pair<orr_blob, Use>, Entry> files_;
    std::uint64_t frame_ = 0;
};

} // namespace orrery::renderer
