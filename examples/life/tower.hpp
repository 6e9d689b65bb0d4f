// The tower of past generations. Its layers are part of the world, so a rewind, a seek and a save
// all bring the right ones. Each is a blob, which snapshots share and whose name tells its content.
#pragma once

#include "grid.hpp"

#include <orrery/geometry.hpp>

#include <cstdint>
#include <map>
#include <memory>

namespace life {

/// Puts the present generation on the tower, and takes off what `life.layers` has no room for.
void stack_layer(const Life& life, const orrery::Read<Cells>& cells,
                 const orrery::Write<Layer>& layers);

/// The height of the present generation, in metres.
double top_of_tower(const Life& life);

/// Draws each layer as a batch of its own, so that a picture uploads only those that are new to it.
class TowerView {
public:
    TowerView(orrery::Host host, orrery::World world);

private:
    struct Shown {
        Layer layer;
        std::unique_ptr<orrery::InstanceBatch> batch;
    };

    void update();
    [[nodiscard]] Shown upload(const Layer& layer) const;

    orrery::Host host_;
    orrery::Read<Layer> layers_;
    std::map<std::uint64_t, Shown> shown_; ///< By generation.
    orrery::Feed feed_;
};

} // namespace life
