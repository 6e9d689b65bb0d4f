// All that the plugin remembers. It is in tables, so the engine hashes, saves, rewinds and reloads
// it.
#pragma once

#include <orrery/table.hpp>

#include <cstdint>
#include <vector>

namespace cloth {

/// In the world's frame.
struct Point {
    orrery::DVec3 position;
    orrery::DVec3 velocity;
};
ORRERY_STRUCT(Point, position, velocity);

/// The points that follow the entity's transform.
enum class Pins : std::uint32_t { none, left_edge, top_edge, top_corners };
ORRERY_ENUM(Pins, none, left_edge, top_edge, top_corners);

/// It starts flat in its transform's xy plane, with its top left corner at the entity.
struct Cloth {
    orrery::Vec2 size{1, 1}; ///< Its width and height.

    /// Of points. An edit that changes their number lays the cloth out again.
    std::uint32_t columns = 17;

    std::uint32_t rows = 17;    ///< Likewise.
    Pins pins = Pins::none;     ///< The points that follow the entity.
    std::uint32_t substeps = 6; ///< Doubling it makes the threads four times as stiff.
    float density = 0.2F;       ///< Kilograms a square metre.
    float shear_compliance = 1; ///< Metres a newton.
    float bend_compliance = 4;  ///< Likewise.
    float thickness = 0.02F;    ///< How far its points stay from colliders.
    float friction = 0.6F;      ///< Against colliders.
    orrery::Padding<4> padding;

    /// A pattern such as `cloth:gingham.weave`. With none, it is white.
    orrery::ResourceName weave;

    orrery::Owned<Point> points; ///< Row by row from the top.

    [[nodiscard]] bool is_laid_out() const { return points.count == columns * rows; }
};
ORRERY_COMPONENT(Cloth, "cloth", (size, .min = 0.01, .max = 1000), (columns, .min = 2, .max = 256),
                 (rows, .min = 2, .max = 256), pins, (substeps, .min = 1, .max = 64),
                 (density, .min = 0.001), (shear_compliance, .min = 0), (bend_compliance, .min = 0),
                 (thickness, .min = 0.001, .max = 1), (friction, .min = 0), padding, weave, points);

struct Wind {
    orrery::Vec3 velocity;
    float turbulence = 0.25F; ///< The speed of its eddies, as a share of its own.
    orrery::Vec3 gust;        ///< Adds to `velocity`, and falls by a factor of e each second.
};
ORRERY_SINGLETON(Wind, "cloth_wind", (velocity, .min = -100, .max = 100),
                 (turbulence, .min = 0, .max = 1), (gust, .min = -100, .max = 100));

/// A copy of a cloth's points to work on. It is empty until they have been laid out.
inline std::vector<Point> points_of(const Cloth& cloth, const orrery::Read<Cloth>& cloths) {
    std::vector<Point> points;
    if (cloth.is_laid_out()) {
        points.reserve(cloth.points.count);
        cloths.owned(&Cloth::points)
            .each([&](std::uint32_t /*row*/, const Point& point) { points.push_back(point); },
                  {cloth.points.first, cloth.points.count});
    }
    return points;
}

} // namespace cloth
