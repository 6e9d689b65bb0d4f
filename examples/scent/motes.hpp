#pragma once

#include "air.hpp"

#include <orrery/geometry.hpp>

namespace scent {

/// Shows the odours as motes that ride the wind, large where the smell is strong. They are a
/// function of the tables and have no state. With no renderer it does nothing.
class Motes {
public:
    Motes(orrery::Host host, orrery::World world);

private:
    void draw(float lag) const;

    orrery::Read<orrery::WorldClock> clock_;
    orrery::Read<Air> air_;
    orrery::Read<Cell> cells_;
    orrery::InstanceBatch batch_;
    orrery::Feed feed_;
};

} // namespace scent
