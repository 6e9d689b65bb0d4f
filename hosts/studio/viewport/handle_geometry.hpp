// Where the handles lie in the window, which one a pointer is on, and what dragging it means.
#pragma once

#include "adjustment.hpp"
#include "sight.hpp"

#include <span>
#include <string>
#include <vector>

namespace orrery::studio {

enum class Tool { move, rotate, scale };

struct Handle {
    enum class Form { axis, plane, ring, centre };

    Tool tool = Tool::move;
    Form form = Form::axis;
    int axis = 0; ///< For a plane or a ring, the one that stands on it.

    /// "Move X", "Move YZ", "Move freely", "Rotate Z", "Scale evenly".
    [[nodiscard]] std::string name() const;

    friend bool operator==(Handle, Handle) = default;
};

/// Where a set of handles stands.
struct HandleFrame {
    DVec3 origin;
    Quat rotation;
    float size = 90; ///< The length of an axis, in the window.

    [[nodiscard]] DVec3 axis(int number) const { return normalize(rotation * unit_axis(number)); }
};

/// In lengths of an axis.
inline constexpr double ring_radius = 0.9;

struct HandleShape {
    Handle handle;
    std::vector<Spot> points; ///< A line, the corners of a plane, or the centre.
    Spot grip;                ///< A good place to take hold of it.
};

/// Those that point at the eye or are seen edge on are left out, as they cannot be dragged.
std::vector<HandleShape> shapes_of(Tool tool, const HandleFrame& frame, const Sight& sight);

/// Null if none is within `reach`.
const HandleShape* shape_at(std::span<const HandleShape> shapes, Spot spot, float reach);

struct Steps {
    double metres = 0.5;
    double degrees = 15;
    double factor = 0.25;
};

struct Dragged {
    Adjustment adjustment;
    std::string words; ///< Such as "1.5 m".
};

/// With no steps, it goes by a degree, a hundredth, or the power of ten that is about a pixel.
/// Along the world's axes the origin comes to lie on a grid of steps, and else it moves by whole
/// steps. Nothing if the pointer has passed the horizon.
std::optional<Dragged> drag(Handle handle, const HandleFrame& frame, const Sight& sight, Spot from,
                            Spot to, const std::optional<Steps>& steps);

} // namespace orrery::studio
