#pragma once

#include "simulator.hpp"

#include "engine/engine.hpp"
#include "engine/module_search.hpp"

#include <orrery/components/physics.hpp>

namespace orrery::bench {

/// A built-in scene in the real engine.
class Ours final : public Simulator {
public:
    explicit Ours(const std::string& scene, std::vector<Assignment> overrides = {},
                  std::uint32_t threads = 1)
        : engine_({.scene = read_scene(find_scene(scene)),
                   .overrides = std::move(overrides),
                   .threads = threads}) {}

    Engine& engine() { return engine_; }

    void step() override { engine_.step(); }

    [[nodiscard]] std::vector<Pose> poses() const override {
        const Read<Transform> transforms(engine_.world());
        std::vector<Pose> poses;
        Read<Body>(engine_.world()).each([&](std::uint32_t slot, const Body& /*body*/) {
            poses.push_back({transforms.at(slot)->position, transforms.at(slot)->rotation});
        });
        return poses;
    }

private:
    Engine engine_;
};

/// The overrides that give a scene another size.
inline std::vector<Assignment> sized(layouts::Grid grid) {
    return {{"physics_benchmark.columns", grid.columns},
            {"physics_benchmark.rows", grid.rows},
            {"physics_benchmark.layers", grid.layers}};
}

} // namespace orrery::bench
