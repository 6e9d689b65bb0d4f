// What the physics benchmark asks of each engine that it compares.
#pragma once

#include "examples/physics_benchmarks/layouts.hpp"

#include <memory>
#include <vector>

namespace orrery::bench {

struct Pose {
    DVec3 position;
    Quat rotation;
};

class Simulator {
public:
    Simulator() = default;
    Simulator(const Simulator&) = delete;
    Simulator& operator=(const Simulator&) = delete;
    virtual ~Simulator() = default;

    virtual void step() = 0;

    /// Of the layout's bodies, in their order.
    [[nodiscard]] virtual std::vector<Pose> poses() const = 0;
};

/// Each is on one thread with its default settings, but for the layout's materials, no damping and
/// no sleep. They are defined only where the peer is installed.
std::unique_ptr<Simulator> make_jolt(const layouts::Layout& layout);
std::unique_ptr<Simulator> make_bullet(const layouts::Layout& layout);

} // namespace orrery::bench
