#include "handle_geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

namespace orrery::studio {
namespace {

using Form = Handle::Form;

constexpr int ring_segments = 48;

float distance_to_line(Spot spot, Spot from, Spot to) {
    const Spot span = to - from;
    const float share =
        std::clamp(dot(spot - from, span) / std::max(dot(span, span), 1e-6F), 0.0F, 1.0F);
    return length(spot - from - span * share);
}

bool is_inside(std::span<const Spot> corners, Spot spot) {
    std::size_t on_left = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Spot edge = corners[(i + 1) % corners.size()] - corners[i];
        on_left += dot({-edge.y, edge.x}, spot - corners[i]) > 0 ? 1 : 0;
    }
    return on_left == 0 || on_left == corners.size();
}

float distance_to(const HandleShape& shape, Spot spot) {
    if (shape.handle.form == Form::plane && is_inside(shape.points, spot)) {
        return 0;
    }
    float least = length(spot - shape.points.front());
    for (std::size_t i = 1; i < shape.points.size(); ++i) {
        least = std::min(least, distance_to_line(spot, shape.points[i - 1], shape.points[i]));
    }
    return least;
}

/// The half that is nearer to the eye, or all of a ring that faces it.
std::vector<DVec3> ring_of(const HandleFrame& frame, int axis, DVec3 to_eye) {
    const DVec3 normal = frame.axis(axis);
    const DVec3 lean = to_eye - normal * dot(to_eye, normal);
    const bool faces_eye = length(lean) < 0.3;
    const DVec3 nearest = faces_eye ? frame.axis((axis + 1) % 3) : normalize(lean);
    std::vector<DVec3> points;
    for (int i = 0; i <= ring_segments; ++i) {
        const double angle = (2.0 * i / ring_segments - 1) * ORR_PI * (faces_eye ? 1 : 0.5);
        points.push_back((nearest * std::cos(angle) + cross(normal, nearest) * std::sin(angle)) *
                         ring_radius);
    }
    return points;
}

/// In lengths of an axis, from the origin. Empty if it cannot be dragged.
std::vector<DVec3> outline_of(Handle handle, const HandleFrame& frame, DVec3 to_eye) {
    const DVec3 axis = frame.axis(handle.axis);
    const double facing = std::abs(dot(axis, to_eye));
    const DVec3 u = frame.axis((handle.axis + 1) % 3);
    const DVec3 v = frame.axis((handle.axis + 2) % 3);
    if (handle.form == Form::axis && facing < 0.98) {
        return {axis * 0.18, axis};
    }
    if (handle.form == Form::plane && facing > 0.25) {
        return {(u + v) * 0.3, u * 0.55 + v * 0.3, (u + v) * 0.55, u * 0.3 + v * 0.55};
    }
    if (handle.form == Form::ring) {
        return ring_of(frame, handle.axis, to_eye);
    }
    return std::vector<DVec3>(handle.form == Form::centre ? 1 : 0);
}

std::vector<Handle> handles_of(Tool tool) {
    std::vector<Handle> handles;
    for (int axis = 0; axis < 3 && tool == Tool::move; ++axis) {
        handles.push_back({tool, Form::plane, axis});
    }
    for (int axis = 0; axis < 3; ++axis) {
        handles.push_back({tool, tool == Tool::rotate ? Form::ring : Form::axis, axis});
    }
    if (tool != Tool::rotate) {
        handles.push_back({tool, Form::centre});
    }
    return handles;
}

/// Rings cross, so the grip of one is where the others are farthest.
Spot grip_of(const HandleShape& shape, std::span<const HandleShape> all) {
    const std::vector<Spot>& points = shape.points;
    if (shape.handle.form == Form::plane) {
        return (points[0] + points[2]) * 0.5F;
    }
    if (shape.handle.form != Form::ring) {
        return points.back();
    }
    return std::ranges::max(points, {}, [&](Spot spot) {
        float room = std::numeric_limits<float>::max();
        for (const HandleShape& other : all) {
            room = &other == &shape ? room : std::min(room, distance_to(other, spot));
        }
        return room;
    });
}

struct Stroke {
    const HandleFrame& frame;
    const Sight& sight;
    Spot from;
    Spot to;

    /// Its ends in a plane through the handles' origin, measured from there.
    [[nodiscard]] std::optional<std::pair<DVec3, DVec3>> in_plane(DVec3 normal) const {
        const auto start = sight.line_through(from).meet(frame.origin, normal);
        const auto end = sight.line_through(to).meet(frame.origin, normal);
        if (!start || !end) {
            return std::nullopt;
        }
        return std::pair(*start - frame.origin, *end - frame.origin);
    }

    /// Where a direction from the origin points in the window.
    [[nodiscard]] Spot on_screen(DVec3 direction) const {
        const DVec3 tip = frame.origin + direction * (10 * sight.metres_per_unit(frame.origin));
        const Spot base = sight.project(frame.origin).value_or(Spot{});
        const Spot span = sight.project(tip).value_or(base) - base;
        return span * (1 / std::max(length(span), 1e-6F));
    }

    /// In metres. Only the part of the stroke that follows the axis in the window counts.
    [[nodiscard]] std::optional<double> along(DVec3 axis) const {
        const Spot way = on_screen(axis);
        const Spot base = sight.project(frame.origin).value_or(Spot{});
        const Stroke flat{frame, sight, base + way * dot(from - base, way),
                          base + way * dot(to - base, way)};
        const DVec3 to_eye = sight.direction_to_eye(frame.origin);
        const auto ends = flat.in_plane(normalize(to_eye - axis * dot(to_eye, axis)));
        return ends ? std::optional(dot(ends->second - ends->first, axis)) : std::nullopt;
    }
};

std::optional<DVec3> free_shift(Handle handle, const Stroke& stroke) {
    const DVec3 axis = stroke.frame.axis(handle.axis);
    if (handle.form == Form::axis) {
        const std::optional<double> distance = stroke.along(axis);
        return distance ? std::optional(axis * *distance) : std::nullopt;
    }
    const auto ends =
        stroke.in_plane(handle.form == Form::plane ? axis : stroke.sight.rotation * unit_axis(2));
    return ends ? std::optional(ends->second - ends->first) : std::nullopt;
}

std::optional<Dragged> drag_to_move(Handle handle, const Stroke& stroke, double step) {
    const std::optional<DVec3> free = free_shift(handle, stroke);
    if (!free) {
        return std::nullopt;
    }
    const HandleFrame& frame = stroke.frame;
    DVec3 shift;
    for (int number = 0; number < 3; ++number) {
        const DVec3 axis = frame.axis(number);
        const double distance = dot(*free, axis);
        const double start = frame.rotation == Quat{} ? dot(frame.origin, axis) : 0;
        const bool is_held =
            handle.form != Form::centre && (number == handle.axis) == (handle.form == Form::plane);
        if (!is_held && std::abs(distance) > step * 1e-3) {
            shift += axis * (rounded(start + distance, step) - start);
        }
    }
    const double shown =
        handle.form == Form::axis ? dot(shift, frame.axis(handle.axis)) : length(shift);
    return Dragged{{.shift = shift}, fmt::format("{:.4g} m", rounded(shown, 1e-6))};
}

/// A ring that is nearly edge on is pulled like a rope, as its plane would make it leap.
Dragged drag_to_rotate(Handle handle, const Stroke& stroke, double step) {
    const DVec3 axis = stroke.frame.axis(handle.axis);
    const DVec3 to_eye = stroke.sight.direction_to_eye(stroke.frame.origin);
    const auto ends = std::abs(dot(axis, to_eye)) > 0.3 ? stroke.in_plane(axis) : std::nullopt;
    const double radians =
        ends ? std::atan2(dot(cross(ends->first, ends->second), axis),
                          dot(ends->first, ends->second))
             : dot(stroke.to - stroke.from, stroke.on_screen(cross(axis, to_eye))) /
                   stroke.frame.size;
    const double degrees = rounded(radians * 180 / ORR_PI, step);
    const Quat turn = Quat::around(narrow(axis), static_cast<float>(degrees * ORR_PI / 180));
    return {{.pivot = stroke.frame.origin, .turn = turn}, fmt::format("{:g}°", degrees)};
}

/// The tip of an axis follows the pointer. The centre grows to the right and upwards.
Dragged drag_to_scale(Handle handle, const Stroke& stroke, double step) {
    const DVec3 axis = handle.form == Form::axis ? stroke.frame.axis(handle.axis) : DVec3{};
    const Spot moved = stroke.to - stroke.from;
    double factor = std::exp2((moved.x - moved.y) / stroke.frame.size);
    if (handle.form == Form::axis) {
        const Spot way = stroke.on_screen(axis);
        const Spot arm = stroke.from - stroke.sight.project(stroke.frame.origin).value_or(Spot{});
        factor = 1 + dot(moved, way) / std::max(dot(arm, way), stroke.frame.size / 2);
    }
    factor = std::max(1 + rounded(factor - 1, step), std::min(step, 1.0));
    return {{.pivot = stroke.frame.origin, .factor = factor, .direction = axis},
            fmt::format("× {:.4g}", factor)};
}

} // namespace

std::string Handle::name() const {
    constexpr std::array tools{"Move", "Rotate", "Scale"};
    constexpr std::array axes{"X", "Y", "Z"};
    constexpr std::array planes{"YZ", "XZ", "XY"};
    const char* part = (form == Form::plane ? planes : axes).at(static_cast<std::size_t>(axis));
    if (form == Form::centre) {
        part = tool == Tool::move ? "freely" : "evenly";
    }
    return fmt::format("{} {}", tools.at(static_cast<std::size_t>(tool)), part);
}

std::vector<HandleShape> shapes_of(Tool tool, const HandleFrame& frame, const Sight& sight) {
    std::vector<HandleShape> shapes;
    if (!sight.project(frame.origin)) {
        return shapes;
    }
    const double reach = frame.size * sight.metres_per_unit(frame.origin);
    for (const Handle handle : handles_of(tool)) {
        const std::vector<DVec3> outline =
            outline_of(handle, frame, sight.direction_to_eye(frame.origin));
        HandleShape shape{handle};
        for (const DVec3 point : outline) {
            if (const std::optional<Spot> spot = sight.project(frame.origin + point * reach)) {
                shape.points.push_back(*spot);
            }
        }
        if (!outline.empty() && shape.points.size() == outline.size()) {
            shapes.push_back(std::move(shape));
        }
    }
    for (HandleShape& shape : shapes) {
        shape.grip = grip_of(shape, shapes);
    }
    return shapes;
}

const HandleShape* shape_at(std::span<const HandleShape> shapes, Spot spot, float reach) {
    const HandleShape* nearest = nullptr;
    float least = reach;
    for (const HandleShape& shape : shapes) {
        // The centre is a disc, and a plane yields to a line that crosses it.
        float distance = distance_to(shape, spot);
        distance -= shape.handle.form == Form::centre ? reach * 0.6F : 0;
        distance += shape.handle.form == Form::plane ? reach * 0.4F : 0;
        if (distance <= least) {
            least = distance;
            nearest = &shape;
        }
    }
    return nearest;
}

std::optional<Dragged> drag(Handle handle, const HandleFrame& frame, const Sight& sight, Spot from,
                            Spot to, const std::optional<Steps>& steps) {
    const Stroke stroke{frame, sight, from, to};
    const Steps used =
        steps.value_or(Steps{power_of_ten_below(2 * sight.metres_per_unit(frame.origin)), 1, 0.01});
    if (handle.tool == Tool::move) {
        return drag_to_move(handle, stroke, used.metres);
    }
    return handle.tool == Tool::rotate ? drag_to_rotate(handle, stroke, used.degrees)
                                       : drag_to_scale(handle, stroke, used.factor);
}

} // namespace orrery::studio
