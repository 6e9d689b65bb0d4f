// Flags and sheets: the plugin's systems and commands.
#include "cloth.hpp"

#include "grid.hpp"
#include "solver.hpp"
#include "view.hpp"
#include "weave.hpp"

#include <orrery/plugin.hpp>

#include <algorithm>
#include <array>

namespace cloth {
namespace {

using namespace orrery;

constexpr float gust_seconds = 1; ///< In which a gust falls by a factor of e.

struct Gust {
    float strength = 5; ///< Metres a second.
    Vec3 direction;     ///< With none, that of the wind, else +X.
};
ORRERY_STRUCT(Gust, (strength, .min = 0, .max = 100), (direction, .min = -1000, .max = 1000));

struct Subject {
    Entity entity;
};
ORRERY_STRUCT(Subject, entity);

struct Measures {
    DVec3 centre;
    double stretch = 0; ///< The greatest of any thread, as a share of its rest length.
    double speed = 0;   ///< The greatest of any point.
};
ORRERY_STRUCT(Measures, centre, stretch, speed);

void store(const Cloth& cloth, std::span<const Point> points, const Write<Cloth>& cloths) {
    cloths.owned(&Cloth::points)
        .edit_each(
            [&](std::uint32_t row, Point& point) { point = points[row - cloth.points.first]; },
            {cloth.points.first, cloth.points.count});
}

/// Gives points to a cloth that is new, or whose number of columns or rows was edited.
void lay_out(Entity entity, const Cloth& cloth, const Write<Cloth>& cloths) {
    if (!cloth.is_laid_out()) {
        const std::uint32_t count = cloth.columns * cloth.rows;
        std::vector<Point> points(count);
        lay_flat(cloth, cloths.world().world_transform(entity), points);
        cloths.resize(entity.slot, &Cloth::points, count);
        store(cloth, points, cloths);
    }
}

Measures measure(Entity entity, const Read<Cloth>& cloths) {
    const Cloth* cloth = cloths.find(entity);
    if (cloth == nullptr || !cloth->is_laid_out()) {
        throw Error("entity \"" + cloths.world().label(entity) + "\" has no points of cloth");
    }
    const std::vector<Point> points = points_of(*cloth, cloths);
    Measures found;
    for (const Point& point : points) {
        found.centre += point.position / static_cast<double>(points.size());
        found.speed = std::max(found.speed, length(point.velocity));
    }
    each_thread(*cloth, [&](int a, int b, double rest) {
        found.stretch =
            std::max(found.stretch, length(points[b].position - points[a].position) / rest - 1);
    });
    return found;
}

void add_systems(Setup& setup) {
    setup.system("lay_out", Phase::startup,
                 [](Entity entity, const Cloth& cloth, Write<Cloth> cloths,
                    Read<Transform> /*places*/) { lay_out(entity, cloth, cloths); });
    setup.system("calm", Phase::logic, [](const Tick& tick, Wind& wind) {
        wind.gust *= length(wind.gust) > 0.001F ? orrery::exp(-tick.dt / gust_seconds) : 0;
    });
    setup.system("step", Phase::react,
                 [physics = Physics(setup.get<orr_physics>())](
                     const Tick& tick, Entity entity, const Cloth& cloth, const Wind& wind,
                     const PhysicsSettings& settings, Write<Cloth> cloths, Read<Transform> places) {
                     const Surroundings around{.physics = physics,
                                               .entity = entity,
                                               .place = places.world().world_transform(entity),
                                               .gravity = settings.gravity,
                                               .wind = wind,
                                               .time = static_cast<double>(tick.number) * tick.dt,
                                               .dt = tick.dt};
                     lay_out(entity, cloth, cloths);
                     std::vector<Point> points = points_of(cloth, cloths);
                     advance(cloth, around, points);
                     store(cloth, points, cloths);
                 });
}

// The first writes a table, so the engine journals it. The second only reads.
void add_commands(Setup& setup) {
    setup.command("gust", "Blows once, on top of the wind.", [](const Gust& gust, Wind& wind) {
        const Vec3 usual = wind.velocity != Vec3{} ? wind.velocity : right;
        wind.gust = normalize(gust.direction != Vec3{} ? gust.direction : usual) * gust.strength;
    });
    setup.command(
        "measure", "Tells where a cloth is, how taut, and how fast.",
        [](const Subject& subject, Read<Cloth> cloths) { return measure(subject.entity, cloths); });
}

class Plugin {
public:
    using Needs = Interfaces<orr_physics>;
    using CanUse = Interfaces<orr_geometry, orr_renderer>;
    static constexpr std::array file_types{".weave"};

    explicit Plugin(Setup& setup) : view_(setup) {
        setup.resources().add_loader<load_weave>(".weave");
        add_systems(setup);
        add_commands(setup);
    }

private:
    View view_;
};

} // namespace
} // namespace cloth

ORRERY_PLUGIN(cloth::Plugin, "cloth", "1.0.0");
