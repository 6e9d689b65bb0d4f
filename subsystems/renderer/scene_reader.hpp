#pragma once

#include "lighting_reader.hpp"
#include "line_layers.hpp"
#include "model_cache.hpp"
#include "motion.hpp"
#include "overlay_reader.hpp"
#include "plugin_geometry.hpp"
#include "poses.hpp"
#include "scene.hpp"

#include <orrery/components/animation.hpp>
#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>

#include <map>

namespace orrery::renderer {

/// Turns the world's tables into what a frame shows.
class SceneReader {
public:
    SceneReader(LightingReader& lighting, World world, Jobs jobs, Motion& motion,
                ModelCache& models, const LineLayers& layers, OverlayReader& overlays,
                PluginGeometry& geometry, const orr_animation* animation);

    void declare(Access& access) const;

    /// The world as it was `lag` ticks ago, until the next call. The view is from `camera` if that
    /// is alive, else that of `local_camera`, else from the first entity with a camera component.
    const Scene& read(Entity camera, float lag, const HiddenEntities& hidden = {});

    /// Null if the last `read` failed, or there has been none.
    [[nodiscard]] const Scene* last_read() const { return is_whole_ ? &scene_ : nullptr; }

    /// Shrinks every animated object's bounds to its pose, for a view that frames the scene.
    void pose_all();

private:
    struct Look {
        const GpuModel* model; ///< Null if it could not be loaded.
        glm::vec3 scale;
    };

    void read_objects(float lag, const HiddenEntities& hidden);
    Look look_of(const Model& model, const Collider* collider, glm::vec3 scale);
    Look look_of(const Collider& collider, glm::vec3 scale);
    Group& group_for(const GpuModel& model, const Style& style);

    World world_;
    Query<const Model, Entity> drawn_;
    Read<Transform> transforms_;
    Read<Parent> parents_;
    Read<Animator> animators_;
    Read<Collider> colliders_;
    LightingReader* lighting_;
    Motion* motion_;
    ModelCache* models_;
    const LineLayers* layers_;
    OverlayReader* overlays_;
    PluginGeometry* geometry_;

    Poses poses_;
    Scene scene_;
    bool is_whole_ = false;
    std::map<std::pair<const GpuModel*, Style>, std::size_t> groups_;
};

} // namespace orrery::renderer
