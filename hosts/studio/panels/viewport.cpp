// The view of the world: gives the pointer and the keys to the camera, the selection or a handle.
#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "viewport/camera_control.hpp"
#include "viewport/handles.hpp"
#include "viewport/outlines.hpp"
#include "viewport/picker.hpp"
#include "viewport/trails.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>

#include <algorithm>

namespace orrery::studio {
namespace {

/// What the held button is doing. A left one is `undecided` until it moves or is let go.
enum class Gesture { none, undecided, swing, pan, fly, box, handle };

Spot to_spot(ImVec2 point) {
    return {point.x, point.y};
}

/// The nearest body among it and its ancestors that can be moved, or else itself.
Entity body_of(const ViewFrame& frame, Entity part) {
    for (Entity entity = part; entity; entity = parent_of(frame.world, entity)) {
        if (standard_table<Body>(frame.world).find(entity) != nullptr) {
            return is_movable(frame, entity) ? entity : part;
        }
    }
    return part;
}

float key_axis(int less, int more) {
    return (ImGui::IsKeyDown(more) ? 1.0F : 0.0F) - (ImGui::IsKeyDown(less) ? 1.0F : 0.0F);
}

class Viewport final : public Panel {
public:
    explicit Viewport(Workbench& bench) : bench_(&bench) {
        bench.focus_point = [this] { return focus_point(); };
    }

    void before_picture() override {
        const WorldStamp now = stamp();
        if (now.restarts != last_.restarts || now.generation != last_.generation) {
            restore_view();
        } else if (const std::optional<ViewFrame> frame = this_frame()) {
            remember_view(*frame);
        }
        last_ = now;
        scene_name_ = scene_name();
        picker_.hide_layers(*bench_, world(), now);
    }

    void draw() override {
        corner_ = to_spot(ImGui::GetWindowPos());
        size_ = to_spot(ImGui::GetWindowSize());
        const std::optional<ViewFrame> frame = this_frame();
        if (!frame) {
            return;
        }
        remember_view(*frame);
        ImGui::InvisibleButton("view", ImGui::GetWindowSize(),
                               ImGuiButtonFlags_MouseButtonLeft |
                                   ImGuiButtonFlags_MouseButtonRight |
                                   ImGuiButtonFlags_MouseButtonMiddle);
        const bool is_free = ImGui::IsItemHovered() && gesture_ == Gesture::none;
        bench_->attempt([&] { take_pointer(*frame); });
        bench_->has_keyboard = gesture_ == Gesture::fly || gesture_ == Gesture::handle;
        if (!ImGui::IsAnyMouseDown()) {
            take_keys(*frame);
        }

        shows_trails_ ? trails_.draw(*frame, !ImGui::IsAnyMouseDown()) : trails_.clear();
        outlines_.draw(*frame, bench_->selection().entities());
        picker_.draw_icons(*frame);
        handles_.draw(*frame, choice_, is_free ? std::optional(pointer()) : std::nullopt);
        if (gesture_ == Gesture::box) {
            ImGui::GetWindowDrawList()->AddRectFilled(to_ui(pressed_at_), to_ui(pointer()),
                                                      faded(ui::accent, 0.12F));
            ImGui::GetWindowDrawList()->AddRect(to_ui(pressed_at_), to_ui(pointer()), ui::accent);
        }
        // It would hide the corners of a running game's HUD.
        if (frame->paused || !frame->bench.selection().empty()) {
            draw_tool_strip(*frame, choice_);
        }
    }

    void add_to_menu(std::string_view menu) override {
        const std::optional<ViewFrame> frame = this_frame();
        if (frame && menu == "Edit") {
            add_tools_to_menu(*frame, choice_);
        } else if (frame && menu == "View") {
            add_view_items(*frame);
        }
    }

private:
    [[nodiscard]] WorldStamp stamp() const {
        const Engine& engine = bench_->engine();
        return {bench_->generation(), bench_->restarts(), engine.tick(),
                engine.journal().applied()};
    }

    /// Asking the engine each time would bring back the tables that are on a device.
    World world() {
        if (!world_ || world_restarts_ != bench_->restarts()) {
            world_ = bench_->engine().world();
            world_restarts_ = bench_->restarts();
        }
        return *world_;
    }

    [[nodiscard]] std::string scene_name() const {
        return bench_->open_scene().options().scene + '\n' + bench_->open_scene().title();
    }

    /// Nothing until the renderer has drawn.
    std::optional<ViewFrame> this_frame() {
        const Renderer renderer = bench_->renderer();
        const std::optional<orr_viewpoint> seen = renderer.last_view();
        if (!seen) {
            return std::nullopt;
        }
        const Sight sight{.eye = {seen->eye[0], seen->eye[1], seen->eye[2]},
                          .rotation = {seen->rotation[0], seen->rotation[1], seen->rotation[2],
                                       seen->rotation[3]},
                          .field_of_view = seen->field_of_view,
                          .height = seen->height,
                          .near_distance = seen->near_distance,
                          .corner = corner_,
                          .size = size_};
        const bool paused = bench_->session().paused();
        const bool can_edit = why_not_edit(*bench_).empty();
        return ViewFrame{*bench_, world(), renderer, *seen, sight, stamp(), paused, can_edit};
    }

    DVec3 focus_point() {
        const std::optional<ViewFrame> frame = this_frame();
        if (!frame) {
            return {};
        }
        const DVec3 point = focus_of(*frame);
        const double step = power_of_ten_below(10 * frame->sight.metres_per_unit(point));
        return {rounded(point.x, step), rounded(point.y, std::min(step, 0.001)),
                rounded(point.z, step)};
    }

    void remember_view(const ViewFrame& frame) {
        orbit_ = frame.seen.orbit;
        shown_lines_.clear();
        for (std::uint32_t index = 0; const auto layer = frame.renderer.line_layer_at(index);
             ++index) {
            if (layer->shown) {
                shown_lines_.emplace(view(layer->name));
            }
        }
    }

    /// A new world or renderer has forgotten how the last one was seen.
    void restore_view() {
        if (scene_name_ != scene_name()) {
            orbit_ = {};
            shown_lines_.clear();
            return;
        }
        const Renderer renderer = bench_->renderer();
        if (orbit_.distance > 0) {
            orbit_.steered = orbit_.steered || standard_table<Camera>(world()).size() != 0;
            renderer.set_orbit(orbit_);
        }
        for (std::uint32_t index = 0; const auto layer = renderer.line_layer_at(index); ++index) {
            if (shown_lines_.contains(std::string(view(layer->name)))) {
                renderer.show_lines(view(layer->name));
            }
        }
    }

    template <class Move> void move_camera(const ViewFrame& frame, const Move& move) {
        orr_orbit orbit = orbit_.steered ? orbit_ : orbit_of(frame);
        move(orbit);
        frame.renderer.set_orbit(orbit);
        orbit_ = orbit;
    }

    void take_pointer(const ViewFrame& frame) {
        const ImGuiIO& io = ImGui::GetIO();
        const bool is_held = ImGui::IsItemActive();
        if (ImGui::IsItemActivated()) {
            press();
        } else if (gesture_ == Gesture::undecided && is_held &&
                   length(pointer() - pressed_at_) > ui::em(0.25F)) {
            decide(frame);
        }
        if (gesture_ == Gesture::fly) {
            speed_ = std::clamp(speed_ * std::exp2(0.3F * io.MouseWheel), 0.01F, 100.0F);
        } else if (io.MouseWheel != 0 && ImGui::IsItemHovered() && gesture_ != Gesture::handle) {
            move_camera(frame, [&](orr_orbit& orbit) { zoom(orbit, io.MouseWheel); });
        }
        if (is_held) {
            hold(frame);
        } else {
            release(frame, std::exchange(gesture_, Gesture::none));
        }
    }

    void press() {
        pressed_at_ = followed_to_ = pointer();
        pressed_handle_ = handles_.at(pressed_at_);
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            gesture_ = Gesture::undecided;
        } else {
            gesture_ = ImGui::IsMouseClicked(ImGuiMouseButton_Right) ? Gesture::fly : Gesture::pan;
        }
    }

    void decide(const ViewFrame& frame) {
        if (ImGui::GetIO().KeyShift) {
            gesture_ = Gesture::box;
        } else if (pressed_handle_) {
            gesture_ = Gesture::handle;
            handles_.begin(frame, *pressed_handle_, pressed_at_);
        } else {
            gesture_ = Gesture::swing;
        }
    }

    void hold(const ViewFrame& frame) {
        if (gesture_ == Gesture::undecided || !ImGui::IsMousePosValid()) {
            return;
        }
        const Spot moved = (pointer() - std::exchange(followed_to_, pointer())) * (1 / size_.y);
        if (ImGui::IsKeyPressed(GLFW_KEY_ESCAPE, false)) {
            handles_.cancel(frame);
            gesture_ = Gesture::none;
        } else if (gesture_ == Gesture::handle) {
            const bool snaps = choice_.snaps != ImGui::GetIO().KeyCtrl;
            handles_.drag_to(frame, pointer(), snaps ? std::optional(choice_.steps) : std::nullopt);
        } else if (gesture_ == Gesture::fly) {
            fly_by_keys(frame, moved);
        } else if ((gesture_ == Gesture::swing || gesture_ == Gesture::pan) && length(moved) > 0) {
            move_camera(frame, [&](orr_orbit& orbit) {
                (gesture_ == Gesture::pan ? pan : swing)(orbit, moved);
            });
        }
    }

    /// The speed goes with the distance to what was last looked at, so it suits a world of any
    /// size.
    void fly_by_keys(const ViewFrame& frame, Spot looked) {
        const ImGuiIO& io = ImGui::GetIO();
        const Vec3 way{key_axis(GLFW_KEY_A, GLFW_KEY_D), key_axis(GLFW_KEY_Q, GLFW_KEY_E),
                       key_axis(GLFW_KEY_W, GLFW_KEY_S)};
        if (way != Vec3{} || length(looked) > 0) {
            const float share = speed_ * io.DeltaTime * (io.KeyShift ? 4.0F : 1.0F);
            move_camera(frame, [&](orr_orbit& orbit) {
                fly(orbit, looked, normalize(way) * (share * orbit.distance));
            });
        }
    }

    void release(const ViewFrame& frame, Gesture ended) {
        const ImGuiIO& io = ImGui::GetIO();
        const bool adds = io.KeyCtrl || io.KeyShift;
        Selection& selection = bench_->selection();
        if (ended == Gesture::handle) {
            handles_.finish(frame);
        } else if (ended == Gesture::box) {
            if (!io.KeyCtrl) {
                selection.set({});
            }
            for (const Entity entity : picker_.entities_in(frame, pressed_at_, followed_to_)) {
                selection.add(entity);
            }
            bench_->wishes().reveal = !selection.empty();
        } else if (ended == Gesture::undecided && (adds || !pressed_handle_)) {
            const Entity part = picker_.entity_at(frame, pressed_at_);
            const Entity body = body_of(frame, part);
            const bool looks_inside =
                selection.contains(part) || (!adds && selection.primary() == body);
            const Entity entity = looks_inside ? part : body;
            adds ? selection.toggle(entity) : selection.set({entity});
            bench_->wishes().reveal = selection.contains(entity);
        }
    }

    void take_keys(const ViewFrame& frame) {
        take_tool_keys(frame, choice_);
        if (std::exchange(bench_->wishes().frame, false) ||
            (frame.paused && ui::shortcut(GLFW_KEY_F))) {
            if (const Extent extent = extent_of(frame, bench_->selection().entities());
                !extent.empty()) {
                move_camera(frame,
                            [&](orr_orbit& orbit) { fit(orbit, extent, size_.x / size_.y); });
            }
        }
    }

    void add_view_items(const ViewFrame& frame) {
        if (ui::menu_item("Frame the selection", "F", !bench_->selection().empty())) {
            bench_->wishes().frame = true;
        }
        if (ui::menu_item("The scene's own view", "Home")) {
            frame.renderer.look_through({});
            orbit_ = {};
        }
        if (ui::menu_item("Orthographic", nullptr, true, frame.sight.is_orthographic())) {
            move_camera(frame, [](orr_orbit& orbit) { orbit.orthographic = !orbit.orthographic; });
        }
        ImGui::Separator();
        if (ui::menu_item("Trails of the selection", nullptr, true, shows_trails_)) {
            shows_trails_ = !shows_trails_;
        }
        for (std::uint32_t index = 0; const auto layer = frame.renderer.line_layer_at(index);
             ++index) {
            const std::string key = index < 12 ? fmt::format("F{}", index + 1) : "";
            if (ui::menu_item(fmt::format("Lines of {}", view(layer->name)), key.c_str(), true,
                              layer->shown)) {
                frame.renderer.show_lines(view(layer->name), !layer->shown);
            }
        }
    }

    Workbench* bench_;
    std::optional<World> world_;
    std::uint64_t world_restarts_ = 0;
    Spot corner_;
    Spot size_{1, 1};

    /// What a new world of the same scene is given.
    WorldStamp last_;
    std::string scene_name_;
    orr_orbit orbit_{};
    std::set<std::string> shown_lines_;

    Gesture gesture_ = Gesture::none;
    Spot pressed_at_;
    Spot followed_to_;
    std::optional<Handle> pressed_handle_;
    float speed_ = 0.6F; ///< In distances to the orbit's target a second.

    ToolChoice choice_;
    bool shows_trails_ = true;
    Picker picker_;
    Outlines outlines_;
    Handles handles_;
    Trails trails_;
};

} // namespace

std::unique_ptr<Panel> make_viewport(Workbench& bench) {
    return std::make_unique<Viewport>(bench);
}

} // namespace orrery::studio
