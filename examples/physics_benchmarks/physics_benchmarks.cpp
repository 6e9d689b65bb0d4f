// Fills the scenes "pyramid", "pile" and "rain" with their bodies.
#include "layouts.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/plugin.hpp>

#include <array>
#include <cstdint>

namespace {

using namespace orrery;

enum class LayoutKind : std::uint32_t { pyramid, pile, rain };
ORRERY_ENUM(LayoutKind, pyramid, pile, rain);

/// A count of zero is the benchmark's own. A pyramid has only layers.
struct BenchmarkSettings {
    LayoutKind layout = LayoutKind::pyramid;
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    std::uint32_t layers = 0;
};
ORRERY_SINGLETON(BenchmarkSettings, "physics_benchmark", layout, (columns, .max = 1000),
                 (rows, .max = 1000), (layers, .max = 90));

constexpr std::uint64_t most_bodies = 1'000'000;

constexpr Color floor_color{0.55F, 0.56F, 0.6F};
constexpr std::array<Color, 8> layer_colors{{{0.05F, 0.16F, 0.45F},
                                             {0.04F, 0.36F, 0.62F},
                                             {0.05F, 0.55F, 0.50F},
                                             {0.35F, 0.65F, 0.20F},
                                             {0.92F, 0.72F, 0.10F},
                                             {0.93F, 0.40F, 0.06F},
                                             {0.78F, 0.12F, 0.12F},
                                             {0.42F, 0.10F, 0.45F}}};

layouts::Grid grid_of(const BenchmarkSettings& settings, layouts::Grid usual) {
    const layouts::Grid grid{settings.columns != 0 ? settings.columns : usual.columns,
                             settings.rows != 0 ? settings.rows : usual.rows,
                             settings.layers != 0 ? settings.layers : usual.layers};
    if (std::uint64_t{grid.columns} * grid.rows * grid.layers > most_bodies) {
        throw Error("physics_benchmark: columns * rows * layers must be at most 1,000,000");
    }
    return grid;
}

layouts::Layout layout_of(const BenchmarkSettings& settings) {
    if (settings.layout == LayoutKind::pyramid) {
        return layouts::pyramid(settings.layers != 0 ? settings.layers : layouts::pyramid_layers);
    }
    return settings.layout == LayoutKind::pile
               ? layouts::pile(grid_of(settings, layouts::pile_grid))
               : layouts::rain(grid_of(settings, layouts::rain_grid));
}

Collider collider_of(const layouts::Solid& solid, float restitution) {
    Collider collider{.shape = Shape::box,
                      .half_extents = solid.half_extents,
                      .density = layouts::density,
                      .friction = layouts::friction,
                      .restitution = restitution};
    if (solid.is_sphere()) {
        collider.shape = Shape::sphere;
        collider.radius = solid.radius;
    }
    return collider;
}

constexpr auto fill = [](const BenchmarkSettings& settings, Entities entities,
                         Write<Transform> transforms, Write<Velocity> velocities,
                         Write<Body> bodies, Write<Collider> colliders, Write<Model> models) {
    const layouts::Layout layout = layout_of(settings);
    const auto place = [&](const layouts::Solid& solid) {
        const Entity entity = entities.spawn();
        transforms.attach(entity, {.position = widen(solid.position)});
        colliders.attach(entity, collider_of(solid, layout.restitution));
        return entity;
    };

    // Walls and lids would hide the bodies, so only the floor is drawn.
    models.attach(place(layout.statics.front()), {.color = floor_color});
    for (const layouts::Solid& wall : std::span(layout.statics).subspan(1)) {
        place(wall);
    }
    for (const layouts::Solid& solid : layout.bodies) {
        const Entity body = place(solid);
        bodies.attach(body);
        velocities.attach(body, {.linear = solid.velocity});
        models.attach(body, {.color = layer_colors[solid.layer % layer_colors.size()]});
    }
};

class PhysicsBenchmarks {
public:
    explicit PhysicsBenchmarks(Setup& setup) { setup.system("fill", Phase::startup, fill); }
};

} // namespace

ORRERY_PLUGIN(PhysicsBenchmarks, "physics_benchmarks", "1.0.0");
