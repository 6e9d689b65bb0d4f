// The sprites, particles and HUD that one frame shows.
#pragma once

#include "image_cache.hpp"

#include <orrery/fields.hpp>

#include <glm/vec3.hpp>

#include <string_view>
#include <vector>

namespace orrery::renderer {

class Font;

/// A sprite or a particle: a rectangle in the world.
struct Card {
    glm::dvec3 position;
    glm::vec3 right; ///< This and `up` are its sides; for a billboard, along the view's axes.
    glm::vec3 up;
    glm::vec2 pivot{0.5F};
    glm::vec2 tiles{1};
    Cell cell;
    Color color;
    std::int32_t order = 0;
    float softness = 0; ///< It fades out over this distance in front of a surface.
    bool billboard = false;
    bool additive = false;
    bool snapped = false; ///< Its corners lie on whole pixels of the picture.
    Entity entity;        ///< None for a particle.

    /// A billboard counts as facing +Z.
    [[nodiscard]] glm::dvec3 middle() const {
        return position + glm::dvec3(right * (0.5F - pivot.x) + up * (0.5F - pivot.y));
    }
};

/// A box of the HUD.
struct Panel {
    Hud row;
    std::string_view text;
    const Font* font = nullptr; ///< Null if there is no text.
    Cell cell;
};

struct Overlays {
    std::vector<Card> cards;   ///< Sprites by entity, then particles by entity and birth.
    std::vector<Panel> panels; ///< The lowest first.
};

} // namespace orrery::renderer
