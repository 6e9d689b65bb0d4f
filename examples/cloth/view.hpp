#pragma once

#include "cloth.hpp"

#include <orrery/geometry.hpp>
#include <orrery/line_layer.hpp>
#include <orrery/plugin.hpp>

#include <deque>

namespace cloth {

/// Draws each cloth from its rows before each picture, so what is seen follows a rewind. With no
/// renderer it does nothing.
class View {
public:
    explicit View(const orrery::Setup& setup);

private:
    struct Surface {
        explicit Surface(orrery::Host host);

        orrery::GeneratedMesh mesh;
        orrery::InstanceBatch batch;
    };

    void draw_surfaces(float lag);
    void draw_surface(const Surface& surface, orrery::Entity entity, double seconds_ago) const;
    void draw_threads(std::vector<orrery::Line>& lines) const;

    orrery::Host host_;
    orrery::Resources resources_;
    orrery::Read<orrery::WorldClock> clock_;
    orrery::Read<Cloth> cloths_;
    std::deque<Surface> surfaces_;
    orrery::Feed feed_;
    orrery::LineLayer threads_;
};

} // namespace cloth
