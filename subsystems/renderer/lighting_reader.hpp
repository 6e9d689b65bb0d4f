#pragma once

#include "motion.hpp"
#include "omission.hpp"
#include "scene.hpp"
#include "sky_image.hpp"
#include "user_shader.hpp"

#include <orrery/host.hpp>

#include <cstdint>
#include <map>

namespace orrery::renderer {

/// Reads the tables that say how a scene is lit and seen, and loads the files that they name.
class LightingReader {
public:
    LightingReader(const Gl& gl, Host host, World world, Motion& motion);

    void declare(Access& access) const;

    /// Before a frame's first `style_of`.
    void begin_frame(Lighting& lighting);

    /// If the style is `finished`, the entity's finish is now the last of `lighting`.
    Style style_of(Entity entity, const Model& model, Lighting& lighting);

    /// Once the scene has its objects, as their models may hold lights and cameras. The view is
    /// from `camera` if that is alive, else from the first entity with one, else from a model's.
    void read(Scene& scene, Entity camera, float lag);

private:
    void read_lamps(Scene& scene, float lag);
    [[nodiscard]] std::optional<View> read_camera(Entity chosen, float lag) const;
    const SkyImage* find_sky(ResourceName file);
    UserShader* find_shader(ResourceName file);

    const Gl* gl_;
    Host host_;
    Omission lamp_limit_;
    World world_;
    Motion* motion_;
    Read<Camera> cameras_;
    Read<LocalCamera> local_camera_;
    Read<Light> lights_;
    Read<Material> materials_;
    Read<SurfaceShader> shaders_;
    Read<Sky> sky_;
    Read<GraphicsSettings> settings_;
    Read<WorldClock> clock_;

    bool any_styled_ = false;
    std::map<orr_blob, UserShader> user_shaders_;
    orr_blob sky_file_{};
    std::optional<SkyImage> sky_image_;
};

} // namespace orrery::renderer
