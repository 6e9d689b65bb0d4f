// The transport, the speed and the ruler, and what the run is doing.
#include "facts.hpp"
#include "marks.hpp"
#include "ruler.hpp"
#include "steering.hpp"
#include "transport_icons.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include "timeline/history.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <array>

namespace orrery::studio {
namespace {

constexpr std::array speeds{0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0};

std::string speed_name(double speed) {
    return fmt::format("{:g}×", speed);
}

/// Puts the text against the right edge, less `spare`, and cuts it short if the line is full.
void draw_status_text(ImU32 color, const std::string& text, float spare = 0) {
    ImGui::SameLine(0, ui::em(1));
    const float room = ImGui::GetContentRegionAvail().x - spare;
    const float width = std::min(ImGui::CalcTextSize(text.c_str()).x, std::max(room, 1.0F));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + room - width);
    const ImVec2 low = ImGui::GetCursorScreenPos();
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    const ImVec4 clip{low.x, low.y, low.x + std::min(width, room), ImGui::GetItemRectMax().y};
    ImGui::GetWindowDrawList()->AddText(nullptr, 0,
                                        {low.x, low.y + ImGui::GetStyle().FramePadding.y}, color,
                                        text.c_str(), nullptr, 0, &clip);
}

bool status_with_button(ImU32 color, const std::string& text, const char* button,
                        std::string_view tip, std::string_view obstacle = {}) {
    const ImGuiStyle& style = ImGui::GetStyle();
    draw_status_text(color, text,
                     ImGui::CalcTextSize(button).x + 2 * style.FramePadding.x +
                         style.ItemSpacing.x);
    ImGui::SameLine();
    return action_button(button, tip, obstacle);
}

void draw_fault(const Fault& fault) {
    const Blame& blame = fault.blame();
    if (status_with_button(ui::bad, fmt::format("Paused by a fault in {}", blame.module), "Details",
                           "Shows the fault, with its traceback.")) {
        ImGui::OpenPopup("fault");
    }
    const ImVec2 corner{ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y - ui::em(0.8F)};
    ImGui::SetNextWindowPos(corner, ImGuiCond_Always, {1, 1});
    ImGui::SetNextWindowSizeConstraints({std::min(ui::em(40), corner.x), 0}, {corner.x, corner.y});
    if (!ImGui::BeginPopup("fault")) {
        return;
    }
    draw_blame(blame);
    ImGui::Separator();
    ui::wrapped(ui::bad, fault.what());
    ImGui::Separator();
    if (action_button("Copy", "Copies the message.")) {
        ImGui::SetClipboardText(fault.what());
    }
    ImGui::SameLine();
    ui::text(ui::dim, "The tick was undone. Mend the cause, reload or edit, and go on.");
    ImGui::EndPopup();
}

class Timeline final : public Panel {
public:
    explicit Timeline(Workbench& bench) : bench_(&bench), marks_(bench) {}

    void draw() override {
        marks_.refresh();
        draw_transport();
        draw_speeds();
        draw_time();
        draw_status();
        const std::optional<std::uint64_t> target = ruler_.draw(
            {.first = first_tick(),
             .now = bench_->engine().tick(),
             .last = last_tick(),
             .tick_rate = bench_->engine().clock().tick_rate,
             .marks = &marks_.ticks(),
             .explain = [this](auto first, auto last) { return marks_.explain(first, last); },
             .obstacle = why_not_seek(*bench_)});
        if (target) {
            go_to(*bench_, *target);
        }
    }

    void update() override {
        if (ui::shortcut(GLFW_KEY_COMMA, ImGuiKeyModFlags_None, true) &&
            why_not_seek(*bench_).empty()) {
            step_back();
        }
    }

    void add_to_menu(std::string_view menu) override {
        if (menu != "Run") {
            return;
        }
        const bool steers = why_not_steer(*bench_).empty();
        const bool seeks = why_not_seek(*bench_).empty();
        if (ui::menu_item(is_at_rest(*bench_) ? "Start" : "Pause", "P", steers)) {
            play_or_pause(*bench_);
        }
        if (ui::menu_item("Step once", ".", steers)) {
            bench_->session().request_steps(1);
        }
        if (ui::menu_item("Step back", ",", seeks)) {
            step_back();
        }
        if (ui::menu_item("To the start", nullptr, seeks)) {
            go_to(*bench_, first_tick());
        }
        if (ui::menu_item("To the end", nullptr, seeks)) {
            go_to(*bench_, last_tick());
        }
        if (ImGui::BeginMenu("Speed", steers)) {
            draw_speed_items();
            ImGui::EndMenu();
        }
        if (ui::menu_item("Take control", nullptr, has_future() && why_not_edit(*bench_).empty())) {
            bench_->engine().drop_future();
        }
    }

private:
    [[nodiscard]] std::uint64_t first_tick() const {
        const History* history = bench_->session().kept_history();
        return std::min(history != nullptr ? history->first_tick() : 0, bench_->engine().tick());
    }

    [[nodiscard]] std::uint64_t last_tick() const {
        const History* history = bench_->session().kept_history();
        return std::max({history != nullptr ? history->last_tick() : 0,
                         bench_->recorded_end().value_or(0), bench_->engine().tick()});
    }

    [[nodiscard]] bool has_future() const {
        const Journal& journal = bench_->engine().journal();
        return journal.applied() < journal.size() ||
               std::max(journal.horizon(), last_tick()) > bench_->engine().tick();
    }

    void step_back() { go_to(*bench_, std::max(bench_->engine().tick(), first_tick() + 1) - 1); }

    void draw_transport() {
        const std::string cannot_steer = why_not_steer(*bench_);
        const std::string cannot_seek = why_not_seek(*bench_);
        const float gap = ui::em(0.15F);
        if (transport_button(Transport::to_start, "To the start", "To the start", cannot_seek)) {
            go_to(*bench_, first_tick());
        }
        ImGui::SameLine(0, gap);
        if (transport_button(Transport::back, "Step back", "Step back (,)", cannot_seek)) {
            step_back();
        }
        ImGui::SameLine(0, gap);
        if (transport_button(is_at_rest(*bench_) ? Transport::play : Transport::pause,
                             "Play or pause", is_at_rest(*bench_) ? "Play (P)" : "Pause (P)",
                             cannot_steer)) {
            play_or_pause(*bench_);
        }
        ImGui::SameLine(0, gap);
        if (transport_button(Transport::step, "Step", "Step once (. or N)", cannot_steer)) {
            bench_->session().request_steps(1);
        }
        ImGui::SameLine(0, gap);
        if (transport_button(Transport::to_end, "To the end", "To the end", cannot_seek)) {
            go_to(*bench_, last_tick());
        }
    }

    void draw_speed_items() {
        for (const double speed : speeds) {
            if (ui::menu_item(speed_name(speed), nullptr, true,
                              speed == bench_->session().clock().speed())) {
                bench_->session().set_speed(speed);
            }
        }
    }

    /// A row of buttons where there is room, and else a list that drops down.
    void draw_speeds() {
        const std::string obstacle = why_not_steer(*bench_);
        const double current = bench_->session().clock().speed();
        if (ImGui::GetWindowWidth() < ui::em(60) || std::ranges::count(speeds, current) == 0) {
            ImGui::SameLine(0, ui::em(0.8F));
            if (action_button(speed_name(current).c_str(), "The speed", obstacle, {ui::em(3), 0})) {
                ImGui::OpenPopup("speeds");
            }
            ui::landmark("Speed");
            if (ImGui::BeginPopup("speeds")) {
                draw_speed_items();
                ImGui::EndPopup();
            }
            return;
        }
        for (const double speed : speeds) {
            ImGui::SameLine(0, speed == speeds.front() ? ui::em(0.8F) : 0);
            ImGui::PushStyleColor(ImGuiCol_Text, speed == current ? ui::accent : ui::dim);
            ImGui::PushStyleColor(ImGuiCol_Button,
                                  speed == current ? ImGui::GetColorU32(ImGuiCol_Button) : 0);
            const char* tip = speed < 1 ? "Slow motion" : "Fast forward";
            if (action_button(speed_name(speed).c_str(), speed == 1 ? "Real time" : tip,
                              obstacle)) {
                bench_->session().set_speed(speed);
            }
            ImGui::PopStyleColor(2);
        }
    }

    void draw_time() {
        const WorldClock clock = bench_->engine().clock();
        ImGui::SameLine(0, ui::em(0.8F));
        ImGui::AlignTextToFramePadding();
        ui::text(fmt::format("tick {}", clock.tick));
        ImGui::SameLine();
        ui::text(ui::dim,
                 fmt::format("{:.2f} s", static_cast<double>(clock.tick) / clock.tick_rate));
    }

    void draw_status() {
        Session& session = bench_->session();
        if (const std::optional<Fault>& fault = session.fault()) {
            draw_fault(*fault);
        } else if (session.online()) {
            draw_status_text(ui::info, "In a match");
        } else if (const System* next = session.engine().next_system();
                   session.engine().mid_tick() && next != nullptr) {
            draw_status_text(ui::info, "In the middle of the tick, before " + next->full_name);
        } else if (const std::optional<Breakpoints::Hit>& hit = session.breakpoints().hit()) {
            draw_status_text(ui::bad, "Breakpoint: " + hit->expression);
            ui::landmark("Breakpoint hit");
            ui::tooltip(hit->module.empty()
                            ? hit->explanation
                            : fmt::format("{}\nMade true by {}.{}", hit->explanation, hit->module,
                                          hit->system));
        } else if (has_future() &&
                   status_with_button(
                       ui::info,
                       bench_->recorded_end() ? "Replaying a recording" : "Replaying input",
                       "Take control",
                       "The run goes on as it did before, and does not hear you. This forgets "
                       "what came after this tick, as an edit would.",
                       why_not_edit(*bench_))) {
            session.engine().drop_future();
        }
    }

    Workbench* bench_;
    Marks marks_;
    Ruler ruler_;
};

} // namespace

std::unique_ptr<Panel> make_timeline_panel(Workbench& bench) {
    return std::make_unique<Timeline>(bench);
}

} // namespace orrery::studio
