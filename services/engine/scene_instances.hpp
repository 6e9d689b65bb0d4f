#pragma once

#include "kernel/kernel.hpp"
#include "scene/scene.hpp"

#include <orrery/abi/scene.h>
#include <orrery/world.hpp>

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>

namespace orrery {

/// A scene file by its resource's name, as `orr_scene` would make it. It comes from the cache.
std::shared_ptr<const Scene> acquire_scene(const Kernel& kernel, std::string_view name);

/// Implements `orr_scene`.
class SceneInstances {
public:
    /// It adds the loader of scene files to the kernel. `scene` is the world's own.
    SceneInstances(Kernel& kernel, const Scene& scene);
    SceneInstances(const SceneInstances&) = delete;
    SceneInstances& operator=(const SceneInstances&) = delete;
    ~SceneInstances() = default;

    [[nodiscard]] const orr_scene& abi() const { return abi_; }

    /// Forgets the rows that it has made of each file, as it must when a table may have changed.
    void drop_derived() { ++generation_; }

private:
    void instantiate(const orr_scene_instance* instance, orr_run* slots);
    void check_action(std::string_view action) const { scene_->check_action(std::string(action)); }
    void claim_names(const Scene& scene, World world);

    Kernel* kernel_;
    const Scene* scene_;
    std::uint64_t generation_ = 0;

    /// The names that wait for the barrier, and the change cursor that tells which barrier.
    std::set<std::string> waiting_names_;
    std::uint64_t waiting_since_ = 0;

    orr_scene abi_;
};

} // namespace orrery
