#pragma once

#include "gpu_model.hpp"

#include <orrery/host.hpp>
#include <orrery/resources.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace orrery::renderer {

/// The built-in shapes, and the model files that were drawn lately.
class ModelCache {
public:
    ModelCache(const Gl& gl, Host host);

    /// Both reach from -1 to 1.
    [[nodiscard]] const GpuModel& box() const { return box_; }
    [[nodiscard]] const GpuModel& sphere() const { return sphere_; }

    /// A magenta box, from -1 to 1.
    [[nodiscard]] const GpuModel& placeholder() const { return placeholder_; }

    /// Waits for the load. Null if it fails, with one warning however often it is asked for. The
    /// model lives at least until the next frame begins.
    const GpuModel* find(std::string_view name);

    /// Frees the models that have not been asked for in a long while.
    void begin_frame();

private:
    struct Entry {
        std::optional<GpuModel> model;
        std::uint64_t last_frame = 0;
    };

    [[nodiscard]] std::optional<GpuModel> load(const std::string& name) const;

    const Gl* gl_;
    Host host_;
    GpuModel box_;
    GpuModel sphere_;
    GpuModel placeholder_;
    std::map<std::string, Entry, std::less<>> files_;
    std::uint64_t frame_ = 0;
};

} // namespace orrery::renderer
