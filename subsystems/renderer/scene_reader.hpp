#pragma once

#include "model_cache.hpp"
#include "motion.hpp"
#include "scene.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>

#include <unordered_map>

namespace orrery::renderer {

/// Turns the world's tables into what a frame shows.
class SceneReader {
public:
    SceneReader(World world, Jobs jobs, Motion& motion, ModelCache& models);

    void declare(Access& access) const;

    /// The world as it was `lag` ticks ago, until the next call. The view is from `camera` if that
    /// is alive, else from the first entity with a camera component.
    const Scene& read(Entity camera, float lag);

private:
    void add_object(Entity entity, const Model& model, float lag);
    const GpuModel* find_file(ResourceName file);
    Group& group_for(const GpuModel& model);
    Sun read_sun(float lag);
    std::optional<View> read_camera(Entity chosen, float lag);

    World world_;
    Query<const Model, Entity> drawn_;
    Read<Collider> colliders_;
    Read<Camera> cameras_;
    Read<Light> lights_;
    Motion* motion_;
    ModelCache* models_;

    Scene scene_;
    std::unordered_map<const GpuModel*, std::size_t> groups_;
    std::unordered_map<orr_blob, const GpuModel*> files_;
};

} // namespace orrery::renderer
