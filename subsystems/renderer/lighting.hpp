// What lights a frame, and what its entities add to their models' materials.
#pragma once

#include <orrery/components/rendering.hpp>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <optional>
#include <vector>

namespace orrery::renderer {

class SkyImage;
class UserShader;

/// A light of any kind, in the world or in a model.
struct Lamp {
    LightKind kind = LightKind::directional;
    glm::dvec3 position{0};
    glm::vec3 backwards{0, 0, 1}; ///< Against the way that it shines.
    glm::vec3 color{0};           ///< Times the intensity.
    float range = 0;
    float inner_angle = 0;
    float outer_angle = 0;
    bool shadows = true;
};

/// The part of an entity's `material` and `shader` that may differ within one draw call.
struct Finish {
    glm::vec4 emissive;
    glm::vec4 metallic_roughness;
    glm::vec4 parameters;
    glm::vec4 color;
};

/// The part that chooses a program, and so must be the same within one draw call.
struct Style {
    UserShader* shader = nullptr;
    bool finished = false; ///< Whether its objects have a `Finish`.
    bool blended = false;
    bool unlit = false;
    bool casts_shadow = true;

    friend auto operator<=>(const Style&, const Style&) = default;
};

struct Lighting {
    std::optional<Lamp> sun;
    std::vector<Lamp> lamps; ///< All the others. Each point and spot has a range.
    Sky sky;
    const SkyImage* sky_image = nullptr;
    std::vector<Finish> finishes;
    GraphicsSettings settings;
    double seconds = 0; ///< Of the world's time.
};

} // namespace orrery::renderer
