#pragma once

#include "kernel/kernel.hpp"
#include "scene/scene.hpp"

#include <orrery/abi/scene.h>

#include <map>
#include <string>

namespace orrery {

/// Implements `orr_scene`.
class SceneInstances {
public:
    /// It adds the loader of scene files to the kernel.
    explicit SceneInstances(Kernel& kernel);
    SceneInstances(const SceneInstances&) = delete;
    SceneInstances& operator=(const SceneInstances&) = delete;
    ~SceneInstances() = default;

    [[nodiscard]] const orr_scene& abi() const { return abi_; }

private:
    struct Parsed {
        std::string text;
        Scene scene;
    };

    void instantiate(const orr_scene_instance* instance, orr_run* slots);
    const Scene& scene_of(const std::string& name);

    Kernel* kernel_;
    std::map<std::string, Parsed> parsed_;
    orr_scene abi_;
};

} // namespace orrery
