// The Help menu: a guided tour, which the first run starts by itself, and the list of keys.
#include "key_list.hpp"
#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <array>
#include <fstream>

namespace orrery::studio {
namespace {

namespace fs = std::filesystem;

/// Where the card lies from what it points at.
enum class Side : std::uint8_t { right, above, below };

struct Stop {
    const char* landmark;
    Side side;
    const char* title;
    const char* text;
};

constexpr auto stops = std::to_array<Stop>({
    {"Start or pause", Side::right, "Welcome to Orrery",
     "This world runs the same way every time, bit for bit. Pause it here, or step it one tick at "
     "a time. Everything works while this tour is open."},
    {"Hash", Side::below, "One number for the whole world",
     "The hash sums up every bit of the world. The same seed and the same input give the same "
     "hash at each tick, on any machine."},
    {"Seed", Side::right, "All chance comes from the seed",
     "Try another for a different run. Go back to the first, and the first run comes back too."},
    {"Spawn ten", Side::right, "Meddle with it",
     "Drop more balls, or drag gravity while it runs. Each change is noted with its tick, so "
     "\"Replay from seed\" makes it again, and Ctrl+Z takes it out."},
    {"Run proof", Side::right, "Put it to the test",
     "This runs the world twice, on one thread and on several, and shows both hashes. If they "
     "differ, it names the module, the system and the field to blame."},
    {"Ruler", Side::above, "Time goes both ways",
     "Drag here to wind the world back, and play on from there. It will come to the same future, "
     "unless you change something."},
});

/// Empty if there is nowhere to keep it.
fs::path note_of_tour() {
    const fs::path folder = state_folder();
    return folder.empty() ? folder : folder / "toured";
}

/// An outline round a target, and a line from that to a point on the edge of the card.
struct Pointer {
    ui::Area outline;
    ImVec2 from;
    ImVec2 to;
    ImVec2 pivot;

    /// It is part of the card's window, so that menus and tooltips lie over it.
    void draw() const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.PushClipRectFullScreen();
        list.AddRect(outline.low, outline.high, ui::info, ui::em(0.4F), 0, ui::em(0.14F));
        list.AddLine(from, to, ui::info, ui::em(0.14F));
        list.PopClipRect();
    }
};

Pointer point_at(ui::Area target, Side side) {
    const float margin = ui::em(0.2F);
    const float gap = ui::em(1);
    const ImVec2 low{target.low.x - margin, target.low.y - margin};
    const ImVec2 high{target.high.x + margin, target.high.y + margin};
    const ui::Area view = ui::find_landmark("View").value_or(target);
    if (side == Side::above) {
        const float x = (view.low.x + view.high.x) / 2;
        return {{low, high}, {x, low.y}, {x, view.high.y - gap}, {0.5F, 1}};
    }
    if (side == Side::below) {
        const float x = (low.x + high.x) / 2;
        return {{low, high}, {x, high.y}, {x, high.y + gap}, {0.8F, 0}};
    }
    // The outline takes in the whole row, so that the line crosses no other control.
    const ImVec2 from{view.low.x - ui::em(1.15F), (low.y + high.y) / 2};
    return {{{ui::em(0.45F), low.y}, {from.x, high.y}},
            from,
            {view.low.x + gap, from.y},
            {0, from.y < view.low.y + ui::em(8) ? 0.08F : 0.7F}};
}

class Tour final : public Panel {
public:
    explicit Tour(Workbench& bench) : bench_(&bench) {
        std::error_code ignored;
        if (const fs::path note = note_of_tour(); !note.empty() && !fs::exists(note, ignored)) {
            stop_ = 0;
        }
    }

    void add_to_menu(std::string_view menu) override {
        if (menu != "Help") {
            return;
        }
        if (ui::menu_item("Tour")) {
            bench_->wishes().tour = true;
        }
        if (ui::menu_item("Keys", nullptr, true, shows_keys_)) {
            shows_keys_ = !shows_keys_;
        }
    }

    void update() override {
        if (std::exchange(bench_->wishes().tour, false)) {
            visit(0);
        }
        if (stop_ < stops.size()) {
            draw_card(stops.at(stop_));
        }
        if (shows_keys_) {
            draw_keys();
        }
    }

private:
    void visit(std::size_t stop) {
        stop_ = stop;
        if (stop < stops.size()) {
            bench_->wishes().panel = "Playground";
        } else if (const fs::path note = note_of_tour(); !note.empty()) {
            // Should this fail, the tour is merely offered again.
            std::error_code ignored;
            fs::create_directories(note.parent_path(), ignored);
            const std::ofstream touched(note);
        }
    }

    /// If the target is out of sight, the card stays where it was.
    void draw_card(const Stop& stop) {
        std::optional<Pointer> pointer;
        if (const std::optional<ui::Area> target = ui::find_landmark(stop.landmark)) {
            pointer = point_at(*target, stop.side);
            ImGui::SetNextWindowPos(pointer->to, ImGuiCond_Always, pointer->pivot);
        } else {
            ImGui::SetNextWindowPos({ui::em(18), ui::em(3)}, ImGuiCond_Once);
        }
        ImGui::SetNextWindowSize({ui::em(21), 0});
        ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ui::em(0.4F));
        ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, ui::em(0.1F));
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.9F), ui::em(0.8F)});
        ImGui::PushStyleColor(ImGuiCol_Border, ui::info);
        ImGui::Begin("Tour", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoFocusOnAppearing);
        ImGui::PopStyleColor();
        ImGui::PopStyleVar(3);
        if (pointer) {
            pointer->draw();
        }
        ui::text(ui::info, stop.title);
        ui::landmark(stop.title);
        ui::wrapped(stop.text);
        ImGui::Spacing();
        draw_buttons();
        ImGui::End();
    }

    void draw_buttons() {
        const ImVec2 size{ui::em(4.2F), 0};
        ImGui::AlignTextToFramePadding();
        ui::text(ui::dim, fmt::format("{} of {}", stop_ + 1, stops.size()));
        ImGui::SameLine(ImGui::GetContentRegionMax().x - 2 * size.x -
                        ImGui::GetStyle().ItemSpacing.x);
        const bool skips = action_button("Skip", "Help > Tour shows it again.", {}, size);
        ImGui::SameLine();
        if (ui::main_button(stop_ + 1 < stops.size() ? "Next" : "Done", size) || skips) {
            visit(skips ? stops.size() : stop_ + 1);
        }
    }

    void draw_keys() {
        ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always,
                                {0.5F, 0.5F});
        ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
        ImGui::Begin("Keys", &shows_keys_,
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse |
                         ImGuiWindowFlags_NoMove);
        ImGui::PopStyleVar();
        draw_key_list();
        ui::landmark("List of keys");
        ImGui::End();
        shows_keys_ = shows_keys_ && !ui::shortcut(GLFW_KEY_ESCAPE);
    }

    Workbench* bench_;
    std::size_t stop_ = stops.size();
    bool shows_keys_ = false;
};

} // namespace

std::unique_ptr<Panel> make_tour(Workbench& bench) {
    return std::make_unique<Tour>(bench);
}

} // namespace orrery::studio
