#include "desk.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace orrery::studio {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_NoBringToFrontOnFocus |
                                   ImGuiWindowFlags_NoScrollWithMouse;

/// In lines of text.
constexpr float timeline_height = 5.2F;
constexpr float closed_drawer_height = 2.3F;

void begin_at(const char* name, ui::Area area, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(area.low);
    ImGui::SetNextWindowSize({area.high.x - area.low.x, area.high.y - area.low.y});
    ImGui::Begin(name, nullptr, flags);
    ui::landmark(name, area);
}

/// Returns how far it has been dragged in this frame, in lines of text.
float splitter(const char* name, ui::Area area, bool is_upright) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    begin_at(name, area,
             (fixed & ~ImGuiWindowFlags_NoBringToFrontOnFocus) | ImGuiWindowFlags_NoBackground |
                 ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::InvisibleButton("grip", ImGui::GetWindowSize());
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(is_upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    }
    const ImVec2 moved = ImGui::IsItemActive() ? ImGui::GetIO().MouseDelta : ImVec2{};
    ImGui::End();
    ImGui::PopStyleVar();
    return (is_upright ? moved.x : moved.y) / ui::em();
}

} // namespace

Desk::Desk(Window& window, Landmarks& landmarks, Workbench& bench)
    : window_(&window), bench_(&bench), toolkit_(window, landmarks),
      timeline_(make_timeline_panel(bench)), viewport_(make_viewport(bench)) {
    left_.push_back({"Playground", make_playground_panel(bench)});
    left_.push_back({"Entities", make_entities_panel(bench)});
    right_.push_back({"Properties", make_properties_panel(bench)});
    right_.push_back({"World", make_world_panel(bench)});
    drawer_.push_back({"History", make_history_panel(bench)});
    drawer_.push_back({"Modules", make_modules_panel(bench)});
    drawer_.push_back({"Profile", make_profile_panel(bench)});
    drawer_.push_back({"Log", make_log_panel(bench)});
    for (const auto make : {make_scene_menu, make_edit_menu, make_add_menu, make_tour}) {
        all_.push_back(placeless_.emplace_back(make(bench)).get());
    }
    all_.insert(all_.end(), {viewport_.get(), timeline_.get()});
    for (const std::vector<Tab>* tabs : {&left_, &right_, &drawer_}) {
        for (const Tab& tab : *tabs) {
            all_.push_back(tab.panel.get());
        }
    }
}

bool Desk::is_shown() const {
    const orr_size size = window_->size();
    const float scale = window_->content_scale();
    return is_wanted_ && static_cast<float>(size.width) >= 640 * scale &&
           static_cast<float>(size.height) >= 400 * scale;
}

bool Desk::feed(const WindowEvent& event) {
    const auto* key = std::get_if<KeyEvent>(&event);
    if (key != nullptr && key->down && !key->repeated && key->with_control &&
        key->key == GLFW_KEY_B) {
        is_wanted_ = !is_wanted_;
        return false;
    }
    if (const auto* dropped = std::get_if<FileDropped>(&event)) {
        take_file(dropped->file);
    }
    if (!is_shown()) {
        return true;
    }
    toolkit_.feed(event);

    // Whatever goes up is passed on, so that nothing sticks.
    if (key != nullptr) {
        const bool is_taken = key->with_control || ImGui::GetIO().WantTextInput ||
                              bench_->has_keyboard ||
                              !ImGui::GetCurrentContext()->OpenPopupStack.empty();
        return !key->down || !is_taken;
    }
    const auto* button = std::get_if<ButtonEvent>(&event);
    return is_over_view_ || (button != nullptr && !button->down) ||
           std::holds_alternative<FocusLost>(event);
}

void Desk::take_file(const std::filesystem::path& file) {
    bench_->attempt([&] {
        if (std::ranges::none_of(all_, [&](Panel* panel) { return panel->take_file(file); })) {
            throw Error(
                fmt::format("{}: the studio takes scenes, saves, recordings, glTF models and "
                            "sounds",
                            file.filename().string()));
        }
    });
}

Desk::Layout Desk::layout() const {
    const float density = window_->pixels_per_unit();
    const float line = Toolkit::font_size * window_->content_scale() * toolkit_.zoom() / density;
    const float width = static_cast<float>(window_->size().width) / density;
    const float height = static_cast<float>(window_->size().height) / density;

    const float top = std::round(line * 23 / 15);
    const float left = std::round(std::min(left_width_ * line, width * 0.35F));
    const float right_edge = width - std::round(std::min(right_width_ * line, width * 0.35F));
    const float drawer =
        height -
        std::round(std::min((is_drawer_open_ ? drawer_height_ : closed_drawer_height) * line,
                            height * 0.5F));
    const float bottom = drawer - std::round(timeline_height * line);
    return {.left = {{0, top}, {left, bottom}},
            .right = {{right_edge, top}, {width, height}},
            .timeline = {{0, bottom}, {right_edge, drawer}},
            .drawer = {{0, drawer}, {right_edge, height}},
            .view = {{left, top}, {right_edge, bottom}}};
}

void Desk::place_view() {
    bench_->attempt([this] { viewport_->before_picture(); });
    if (!is_shown()) {
        window_->set_view(std::nullopt);
        return;
    }
    const auto [low, high] = layout().view;
    const auto pixels = [density = window_->pixels_per_unit()](float length) {
        return static_cast<std::uint32_t>(std::max(0.0F, std::round(length * density)));
    };
    window_->set_view(Window::View{
        pixels(low.x), pixels(low.y), {pixels(high.x - low.x), pixels(high.y - low.y)}});
}

void Desk::guarded(const std::function<void()>& part) {
    const int depth = ImGui::GetCurrentContext()->CurrentWindowStack.Size;
    if (bench_->attempt(part)) {
        return;
    }
    // The part has left open what it had begun.
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    while (context.CurrentWindowStack.Size > depth) {
        ImGui::ErrorCheckEndWindowRecover(nullptr);
        const ImGuiWindowFlags flags = context.CurrentWindow->Flags;
        if ((flags & ImGuiWindowFlags_Popup) != 0) {
            ImGui::EndPopup();
        } else {
            (flags & ImGuiWindowFlags_ChildWindow) != 0 ? ImGui::EndChild() : ImGui::End();
        }
    }
    ImGui::ErrorCheckEndWindowRecover(nullptr);
}

void Desk::draw(float seconds) {
    if (std::exchange(was_shown_, is_shown()) && !was_shown_) {
        // It will not hear the releases of what is held.
        toolkit_.release_all();
    }
    if (!was_shown_) {
        bench_->take_notices();
        bench_->has_keyboard = false;
        return;
    }
    const Layout areas = layout();
    toolkit_.begin_frame(seconds);
    status_age_ += seconds;
    ++frames_counted_;
    wished_panel_ = std::exchange(bench_->wishes().panel, {});

    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    begin_at("View", areas.view, fixed | ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    is_over_view_ = ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows |
                                           ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
    draw_inside(*viewport_, true);
    ImGui::End();

    draw_tabs("Left", areas.left, left_);
    draw_tabs("Right", areas.right, right_);
    begin_at("Timeline", areas.timeline, fixed);
    draw_inside(*timeline_, true);
    ImGui::End();
    draw_tabs("Drawer", areas.drawer, drawer_);
    draw_splitters(areas);
    draw_menu_bar();
    for (Panel* panel : all_) {
        guarded([&] { panel->update(); });
    }
    if (std::exchange(bench_->wishes().hush, false)) {
        notices_.dismiss_errors();
    }
    notices_.draw(bench_->take_notices(), areas.view);
    toolkit_.end_frame();
}

/// A window of its own lets the panel scroll, and bounds what a failure leaves open.
void Desk::draw_inside(Panel& panel, bool is_fixed) {
    ImGui::PushID(&panel);
    ImGui::BeginChild("panel", {0, 0}, false,
                      is_fixed ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse
                               : 0);
    guarded([&] { panel.draw(); });
    ImGui::EndChild();
    ImGui::PopID();
}

void Desk::draw_tabs(const char* name, ui::Area area, std::vector<Tab>& tabs) {
    const bool is_drawer = &tabs == &drawer_;
    begin_at(name, area, fixed);
    const ImU32 edge = ImGui::GetColorU32(ImGuiCol_MenuBarBg);
    ImGui::GetWindowDrawList()->AddRect(area.low, area.high, edge);
    const bool was_closed = is_drawer && !is_drawer_open_;
    if (was_closed) {
        ImGui::PushStyleColor(ImGuiCol_TabActive, ImGui::GetColorU32(ImGuiCol_Tab));
    }
    ImGui::BeginTabBar("tabs");
    for (const Tab& tab : tabs) {
        const bool is_wished = wished_panel_ == tab.title;
        const bool is_in_front =
            ImGui::BeginTabItem(tab.title, nullptr, is_wished ? ImGuiTabItemFlags_SetSelected : 0);
        ui::landmark(tab.title);
        if (is_drawer && (is_wished || ImGui::IsItemClicked())) {
            // A click on the tab in front closes the drawer.
            is_drawer_open_ = is_wished || was_closed || !is_in_front;
        }
        if (is_in_front) {
            if (!was_closed) {
                draw_inside(*tab.panel, false);
            }
            ImGui::EndTabItem();
        }
    }
    ImGui::EndTabBar();
    ImGui::PopStyleColor(was_closed ? 1 : 0);
    ImGui::End();
}

void Desk::draw_splitters(const Layout& areas) {
    const float grip = ui::em(0.3F);
    const auto& [low, high] = areas.view;
    left_width_ = std::clamp(
        left_width_ + splitter("left edge", {{low.x - grip, low.y}, {low.x, high.y}}, true), 12.0F,
        40.0F);
    right_width_ = std::clamp(
        right_width_ - splitter("right edge", {{high.x, low.y}, {high.x + grip, high.y}}, true),
        14.0F, 40.0F);
    if (is_drawer_open_) {
        const ImVec2 corner = areas.drawer.low;
        drawer_height_ = std::clamp(
            drawer_height_ - splitter("drawer edge", {corner, {high.x, corner.y + grip}}, false),
            6.0F, 40.0F);
    }
}

void Desk::draw_menu_bar() {
    if (!ImGui::BeginMainMenuBar()) {
        return;
    }
    for (const char* menu : {"File", "Edit", "Add", "View", "Run", "Help"}) {
        const float start = ImGui::GetCursorScreenPos().x;
        const ui::Area title{{start, 0},
                             {start + ImGui::CalcTextSize(menu).x, ImGui::GetFrameHeight()}};
        ui::landmark(std::string(menu) + " menu", title);
        if (ImGui::BeginMenu(menu)) {
            for (Panel* panel : all_) {
                guarded([&] { panel->add_to_menu(menu); });
            }
            if (std::string_view(menu) == "View") {
                add_view_items();
            }
            ImGui::EndMenu();
        }
    }
    draw_status();
    ImGui::EndMainMenuBar();
}

void Desk::add_view_items() {
    ImGui::Separator();
    if (ui::menu_item("Hide the panels", "Ctrl+B")) {
        is_wanted_ = false;
    }
    if (ui::menu_item("Full screen", "Alt+Enter", true, window_->is_full_screen())) {
        bench_->later([this] { window_->set_full_screen(!window_->is_full_screen()); });
    }
    if (ImGui::BeginMenu("Size of text")) {
        for (const int percent : {80, 100, 125, 150, 200}) {
            const float zoom = static_cast<float>(percent) / 100;
            if (ui::menu_item(fmt::format("{}%", percent), nullptr, true,
                              toolkit_.zoom() == zoom)) {
                toolkit_.set_zoom(zoom);
            }
        }
        ImGui::EndMenu();
    }
}

void Desk::draw_status() {
    const Engine& engine = bench_->engine();
    const bool is_due = status_age_ >= 0.25F;
    if (is_due) {
        frames_per_second_ = static_cast<float>(frames_counted_) / std::exchange(status_age_, 0.0F);
        frames_counted_ = 0;
    }
    if ((is_due || bench_->session().paused()) && !engine.mid_tick()) {
        status_ = fmt::format("{:.{}f} fps     {} {}     tick {}", frames_per_second_,
                              frames_per_second_ < 1 ? 1 : 0, engine.entity_count(),
                              engine.entity_count() == 1 ? "entity" : "entities", engine.tick());
        hash_ = hash_text(engine.hash());
    }

    const OpenScene& scene = bench_->open_scene();
    const float hash_start = ImGui::GetWindowWidth() - ui::em(11.5F);
    const float status_start = hash_start - ImGui::CalcTextSize(status_.c_str()).x - ui::em(1.3F);
    const std::string title = scene.title() + (bench_->has_unsaved_changes() ? " •" : "");
    if (ImGui::GetCursorPosX() + ImGui::CalcTextSize(title.c_str()).x + ui::em(3) < status_start) {
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ui::em(1.5F));
        ui::text(ui::dim, title);
    }
    ImGui::SetCursorPosX(std::max(status_start, ImGui::GetCursorPosX()));
    ui::text(status_);
    ImGui::SetCursorPosX(std::max(hash_start, ImGui::GetCursorPosX()));
    ui::text(ui::accent, hash_);
    ui::landmark("Hash");
    ui::tooltip("The hash of the whole world. Click to copy it.");
    if (ImGui::IsItemClicked()) {
        ImGui::SetClipboardText(hash_.c_str());
    }
}

} // namespace orrery::studio
