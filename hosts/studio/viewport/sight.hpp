// Goes between the world and the window's coordinates, as the renderer's last picture did.
#pragma once

#include <orrery/math.hpp>

#include <optional>
#include <utility>

namespace orrery::studio {

/// In the window's coordinates, to the right and downwards.
struct Spot {
    float x = 0;
    float y = 0;

    friend Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.y + b.y}; }
    friend Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }
    friend Spot operator*(Spot a, float times) { return {a.x * times, a.y * times}; }
    friend float dot(Spot a, Spot b) { return a.x * b.x + a.y * b.y; }
    friend float length(Spot a) { return std::hypot(a.x, a.y); }
};

struct SightLine {
    DVec3 origin;
    DVec3 direction; ///< Of length one.

    /// Nothing if the plane is met behind the origin, or almost along it.
    [[nodiscard]] std::optional<DVec3> meet(DVec3 point, DVec3 normal) const;
};

struct Sight {
    DVec3 eye;
    Quat rotation;
    float field_of_view = 1;
    float height = 0; ///< Of what it shows if it is orthographic, and else zero.
    float near_distance = 0.1F;
    Spot corner;
    Spot size{1, 1};

    [[nodiscard]] bool is_orthographic() const { return height > 0; }
    [[nodiscard]] Spot middle() const { return corner + size * 0.5F; }
    [[nodiscard]] bool holds(Spot spot) const;

    /// Nothing for a point behind the near plane.
    [[nodiscard]] std::optional<Spot> project(DVec3 point) const;

    /// The part of a line that the picture shows.
    [[nodiscard]] std::optional<std::pair<Spot, Spot>> project(DVec3 from, DVec3 to) const;

    [[nodiscard]] SightLine line_through(Spot spot) const;
    [[nodiscard]] DVec3 direction_to_eye(DVec3 point) const;

    /// How long one unit of the window is at a point.
    [[nodiscard]] double metres_per_unit(DVec3 point) const;
};

/// X, Y or Z, from 0.
constexpr DVec3 unit_axis(int axis) {
    return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0};
}

} // namespace orrery::studio
