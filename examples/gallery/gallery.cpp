// What the scene "gallery" needs beyond the engine: two models, and strings of lamps.
#include "recipes.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/plugin.hpp>

#include <array>
#include <cstdint>

namespace gallery {
namespace {

using namespace orrery;

/// Lamps that hang from the entity to a point in its frame.
struct Garland {
    Vec3 to{1, 0, 0};
    float sag = 0.5F;
    std::uint32_t lamps = 20;
};
ORRERY_COMPONENT(Garland, "gallery_garland", to, sag, (lamps, .max = 10000));

constexpr std::array<Color, 5> colors{
    {{1, 0.55F, 0.15F}, {1, 0.16F, 0.1F}, {1, 0.8F, 0.4F}, {0.1F, 0.75F, 0.55F}, {0.25F, 0.4F, 1}}};

constexpr auto hang_lamps = [](const Garland& garland, Entity hook, Entities entities,
                               Write<Parent> parents, Write<Transform> transforms,
                               Write<Collider> colliders, Write<Model> models,
                               Write<Material> materials, Write<Light> lights) {
    std::uint32_t number = 0;
    for (const Entity lamp : entities.spawn(garland.lamps)) {
        const Color color = colors[number % colors.size()];
        const float share = static_cast<float>(++number) / static_cast<float>(garland.lamps + 1);
        const Vec3 place = garland.to * share - up * (4 * garland.sag * share * (1 - share));
        parents.attach(lamp, {hook});
        transforms.attach(lamp, {widen(place)});
        colliders.attach(lamp, {.radius = 0.045F});
        models.attach(lamp, {.color = {0, 0, 0}});
        materials.attach(lamp, {.emissive = color, .casts_shadow = false});
        lights.attach(
            lamp, {.color = color, .intensity = 0.07F, .kind = LightKind::point, .range = 1.3F});
    }
};

class Gallery {
public:
    explicit Gallery(Setup& setup) {
        add_recipes(setup.resources());
        setup.system("hang_lamps", Phase::startup, hang_lamps);
    }
};

} // namespace
} // namespace gallery

ORRERY_PLUGIN(gallery::Gallery, "gallery", "1.0.0");
