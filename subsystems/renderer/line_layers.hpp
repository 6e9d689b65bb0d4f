#pragma once

#include "scene.hpp"

#include <orrery/abi/physics.h>
#include <orrery/abi/renderer.h>
#include <orrery/world.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::renderer {

/// The named sources of debug lines, and which of them are shown. <orrery/abi/renderer.h> has the
/// contracts.
class LineLayers {
public:
    /// Starts with the layers of `physics`, which may be null.
    LineLayers(World world, const orr_physics* physics);

    void add(const orr_line_layer& layer);
    void remove(std::string_view name);
    void show(std::string_view name, bool shown);
    bool describe(std::uint32_t index, orr_line_layer_status& status) const;

    /// Replaces `lines` with those of the layers that are shown.
    void gather(std::vector<Segment>& lines) const;

private:
    struct Layer {
        std::string name;
        std::function<orr_status(const orr_line_sink*, orr_error*)> draw;
        Access access;
        bool shown = false;
    };

    World world_;
    std::vector<Layer> layers_;
};

} // namespace orrery::renderer
