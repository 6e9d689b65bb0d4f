#include "handles.hpp"

#include "extents.hpp"

#include "editor/workbench.hpp"

#include <array>

namespace orrery::studio {
namespace {

using Form = Handle::Form;

/// More follow the handle only when it is let go.
constexpr std::size_t most_dragged_live = 2000;

constexpr ImU32 shade = IM_COL32(0, 0, 0, 110);

ImU32 color_of(Handle handle) {
    constexpr std::array<ImU32, 3> axes{IM_COL32(250, 88, 96, 255), IM_COL32(132, 222, 84, 255),
                                        IM_COL32(76, 150, 255, 255)};
    return handle.form == Form::centre ? IM_COL32(240, 243, 250, 255)
                                       : axes.at(static_cast<std::size_t>(handle.axis));
}

void draw_tip(ImDrawList& list, const HandleShape& shape, ImU32 color, float swell) {
    const Spot tip = shape.points.back();
    if (shape.handle.tool == Tool::scale) {
        const auto [low, high] =
            square_at(tip, ui::em(shape.handle.form == Form::centre ? 0.42F : 0.33F) + swell);
        list.AddRectFilled(low, high, color, ui::em(0.1F));
    } else if (shape.handle.form == Form::centre) {
        list.AddCircle(to_ui(tip), ui::em(0.42F), color, 20, ui::em(0.14F) + 2 * swell);
    } else {
        const Spot span = tip - shape.points.front();
        const Spot way = span * (1 / std::max(length(span), 1.0F));
        const Spot side = Spot{-way.y, way.x} * (ui::em(0.36F) + 1.5F * swell);
        const Spot base = tip - way * (ui::em(0.45F) + swell);
        list.AddTriangleFilled(to_ui(tip + way * (ui::em(0.55F) + 2 * swell)), to_ui(base + side),
                               to_ui(base - side), color);
    }
}

/// `swell` makes it that much wider all round.
void draw_shape(const HandleShape& shape, ImU32 color, float swell) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    std::vector<ImVec2> points(shape.points.size());
    std::ranges::transform(shape.points, points.begin(), to_ui);
    const auto count = static_cast<int>(points.size());
    if (shape.handle.form == Form::plane) {
        list.AddConvexPolyFilled(points.data(), count, faded(color, swell > 0 ? 0 : 0.4F));
        list.AddPolyline(points.data(), count, color, ImDrawFlags_Closed, ui::em(0.09F) + swell);
        return;
    }
    list.AddPolyline(points.data(), count, color, 0, ui::em(0.18F) + 2 * swell);
    if (shape.handle.form != Form::ring) {
        draw_tip(list, shape, color, swell);
    }
}

/// The rings lie on it.
void draw_ball(const ViewFrame& frame, const HandleFrame& handles) {
    if (const std::optional<Spot> centre = frame.sight.project(handles.origin)) {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const float radius = handles.size * static_cast<float>(ring_radius);
        list.AddCircleFilled(to_ui(*centre), radius, IM_COL32(20, 22, 28, 40), 48);
        list.AddCircle(to_ui(*centre), radius, IM_COL32(255, 255, 255, 90), 48);
    }
}

/// Beside the pointer, and inside the view.
void draw_label(const Sight& sight, const std::string& words) {
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    const Spot inset{ui::em(0.45F), ui::em(0.25F)};
    const Spot wanted = pointer() + Spot{ui::em(1.1F), ui::em(1.1F)};
    const Spot last = sight.corner + sight.size - Spot{size.x, size.y} - inset * 3;
    const Spot corner{std::max(std::min(wanted.x, last.x), sight.corner.x),
                      std::max(std::min(wanted.y, last.y), sight.corner.y)};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(to_ui(corner), to_ui(corner + Spot{size.x, size.y} + inset * 2),
                       IM_COL32(20, 22, 28, 225), ui::em(0.3F));
    list.AddText(to_ui(corner + inset), IM_COL32_WHITE, words.c_str());
}

} // namespace

void Handles::draw(const ViewFrame& frame, const ToolChoice& choice, std::optional<Spot> pointer) {
    const Entity primary = frame.bench.selection().primary();
    shapes_.clear();
    if (drag_) {
        draw_drag(frame, *drag_);
        return;
    }
    if (!frame.can_edit || !is_movable(frame, primary)) {
        return;
    }
    const bool is_turned = choice.uses_own_axes || choice.tool == Tool::scale;
    frame_ = {drawn_origin(frame, primary),
              is_turned ? frame.world.world_transform(primary).rotation : Quat{}, ui::em(5.6F)};
    shapes_ = shapes_of(choice.tool, frame_, frame.sight);

    if (choice.tool == Tool::rotate) {
        draw_ball(frame, frame_);
    }
    const std::optional<Handle> lit = pointer ? at(*pointer) : std::nullopt;
    for (const HandleShape& shape : shapes_) {
        draw_shape(shape, shade, ui::em(0.07F));
        draw_shape(shape,
                   shape.handle == lit ? IM_COL32(255, 232, 120, 255) : color_of(shape.handle), 0);
        if (frame.sight.holds(shape.grip)) {
            ui::landmark(shape.handle.name(), square_at(shape.grip, ui::em(0.4F)));
        }
    }
}

/// Only the handle that is held shows, with a guide and the amount.
void Handles::draw_drag(const ViewFrame& frame, const Drag& drag) {
    HandleFrame moved = drag.frame;
    moved.origin += drag.now.adjustment.shift;
    const ImU32 color = color_of(drag.handle);
    if (drag.handle.form == Form::axis) {
        const DVec3 far =
            moved.axis(drag.handle.axis) * (1e4 * frame.sight.metres_per_unit(moved.origin));
        draw_line(frame.sight, moved.origin - far, moved.origin + far, faded(color, 0.6F),
                  ui::em(0.08F));
    } else if (const auto centre = frame.sight.project(moved.origin);
               centre && drag.handle.form == Form::ring) {
        ImGui::GetWindowDrawList()->AddLine(to_ui(*centre), to_ui(drag.from), faded(color, 0.6F),
                                            ui::em(0.08F));
        ImGui::GetWindowDrawList()->AddLine(to_ui(*centre), to_ui(pointer()), color, ui::em(0.08F));
    }
    for (const HandleShape& shape : shapes_of(drag.handle.tool, moved, frame.sight)) {
        if (shape.handle == drag.handle) {
            draw_shape(shape, shade, ui::em(0.07F));
            draw_shape(shape, color, 0);
        }
    }
    if (!drag.now.words.empty()) {
        draw_label(frame.sight, drag.now.words);
    }
}

std::optional<Handle> Handles::at(Spot spot) const {
    const HandleShape* shape = shape_at(shapes_, spot, ui::em(0.55F));
    return shape != nullptr ? std::optional(shape->handle) : std::nullopt;
}

void Handles::begin(const ViewFrame& frame, Handle handle, Spot from) {
    const Entity primary = frame.bench.selection().primary();
    if (frame.can_edit && is_movable(frame, primary)) {
        HandleFrame start = frame_;
        start.origin = frame.world.world_transform(primary).position;
        drag_ = {handle, start, frame.sight, from, movable_selection(frame), frame.stamp, {}};
    }
}

/// In a running world, what is held stays in the hand, and gathers no speed there.
void Handles::apply(const ViewFrame& frame, Drag& drag) {
    const auto velocities = standard_table<Velocity>(frame.world);
    const bool has_run = frame.stamp.tick != drag.stamp.tick;
    std::vector<Change> changes;
    for (const Placed& start : drag.entities) {
        if (!frame.world.alive(start.entity)) {
            continue;
        }
        add_changes(changes, frame.world, start, drag.now.adjustment);
        const Velocity* velocity = velocities.at(start.entity.slot);
        if (has_run && velocity != nullptr &&
            (velocity->linear != Vec3{} || velocity->angular != Vec3{})) {
            const Value still = Value::List{0, 0, 0};
            changes.push_back(
                {start.entity, "velocity", Value::Table{{"linear", still}, {"angular", still}}});
        }
    }
    if (!changes.empty()) {
        frame.bench.editing().change(changes);
    }
    drag.stamp = frame.stamp;
}

void Handles::drag_to(const ViewFrame& frame, Spot to, const std::optional<Steps>& steps) {
    if (drag_ && frame.stamp.generation != drag_->stamp.generation) {
        drag_.reset();
    }
    if (!drag_) {
        return;
    }
    Drag& held = *drag_;
    const Dragged now =
        drag(held.handle, held.frame, held.sight, held.from, to, steps).value_or(held.now);
    const bool is_due = std::exchange(held.now, now).adjustment != now.adjustment ||
                        frame.stamp.tick != held.stamp.tick;
    if (is_due && frame.can_edit && held.entities.size() <= most_dragged_live &&
        !frame.bench.attempt([&] { apply(frame, held); })) {
        cancel(frame);
    }
}

void Handles::finish(const ViewFrame& frame) {
    if (drag_ && drag_->entities.size() > most_dragged_live &&
        !frame.bench.attempt([&] { apply(frame, *drag_); })) {
        cancel(frame);
    }
    if (const std::optional<Drag> done = std::exchange(drag_, {})) {
        constexpr std::array labels{"move", "rotate", "scale"};
        frame.bench.editing().finish(labels.at(static_cast<std::size_t>(done->handle.tool)));
    }
}

void Handles::cancel(const ViewFrame& frame) {
    if (std::exchange(drag_, {})) {
        frame.bench.editing().cancel();
    }
}

} // namespace orrery::studio
