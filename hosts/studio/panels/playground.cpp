// The first thing that anyone sees: a few controls that show what determinism means.
#include "facts.hpp"
#include "proof_box.hpp"
#include "scene_list.hpp"
#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include "timeline/history.hpp"

#include <orrery/random.hpp>

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <cmath>
#include <random>

namespace orrery::studio {
namespace {

constexpr const char* gravity_path = "physics.gravity.y";

/// A scene's file is easier to read so.
double rounded(double number) {
    return std::round(number * 100) / 100;
}

/// A ring above `centre`. Rings that follow each other lie at other heights.
Value::List ten_balls(const Engine& engine, DVec3 centre) {
    constexpr int count = 10;
    constexpr double ring = 1.7;
    Random random(engine.clock().seed, "playground", engine.tick(), engine.entity_count());
    const double height = centre.y + 4 + engine.entity_count() / count % 6;
    const double first = random.unit();

    Value::List balls;
    for (int index = 0; index < count; ++index) {
        const double angle = (first + index) * 2 * pi / count;
        const auto tint = [angle](int third) {
            return rounded(0.03 +
                           0.87 * std::pow(0.5 + std::cos(angle - third * 2.0 * pi / 3) / 2, 2));
        };
        const Value::List position{rounded(centre.x + ring * std::cos(angle)), rounded(height),
                                   rounded(centre.z + ring * std::sin(angle))};
        const Value::List speed{rounded(random.between(-1, 1)), 0, rounded(random.between(-1, 1))};
        balls.emplace_back(Value::Table{
            {"transform", Value::Table{{"position", position}}},
            {"velocity", Value::Table{{"linear", speed}}},
            {"body", Value::Table{{"angular_damping", 2}}},
            {"collider",
             Value::Table{{"radius", rounded(random.between(0.25F, 0.45F))}, {"restitution", 0.5}}},
            {"model", Value::Table{{"color", Value::List{tint(0), tint(1), tint(2)}}}}});
    }
    return balls;
}

/// The path of a setting such as `balls.count`; empty if the scene has none.
std::string count_setting(const Scene& scene) {
    for (const auto& [name, fields] : scene.settings) {
        if (const Value* count = fields.find("count"); count != nullptr && count->number()) {
            return name + ".count";
        }
    }
    return {};
}

void label(std::string_view text) {
    ImGui::AlignTextToFramePadding();
    ui::text(text);
    ImGui::SameLine(ui::em(4));
}

ImVec2 half_width() {
    return {(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 0};
}

/// A box for a whole number, which says in place why it refuses one.
class NumberBox {
public:
    /// `take` gets the number on Enter, and may throw the reason.
    void draw(const char* name, std::uint64_t current, bool is_enabled,
              const std::function<void(std::uint64_t)>& take) {
        std::string text = std::to_string(current);
        ImGui::PushID(name);
        ImGui::BeginDisabled(!is_enabled);
        const bool is_entered = ImGui::InputText(
            "", &text, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
        ImGui::EndDisabled();
        ImGui::PopID();
        ui::landmark(name);
        if (ImGui::IsItemActivated()) {
            refusal_.clear();
        }
        if (is_entered) {
            refusal_ = refusal_of([&] { take(parse(text)); });
        }
    }

    [[nodiscard]] const std::string& refusal() const { return refusal_; }

private:
    static std::uint64_t parse(const std::string& text) {
        const std::optional<std::uint64_t> number = Value(text).unsigned_integer();
        if (!number) {
            throw Error(fmt::format("\"{}\" is not a whole number of zero or more", text));
        }
        return *number;
    }

    std::string refusal_;
};

class Playground final : public Panel {
public:
    explicit Playground(Workbench& bench) : bench_(&bench), proof_(bench) {}

    void draw() override {
        refresh();
        draw_transport();
        ImGui::Spacing();
        draw_seed();
        draw_entities();
        draw_gravity();
        ui::heading("Determinism");
        proof_.draw();
        ui::heading("Scenes");
        if (std::string name = scenes_.draw(bench_->open_scene().title()); !name.empty()) {
            bench_->wishes().open = std::move(name);
        }
    }

    void update() override { proof_.update(); }

    void add_to_menu(std::string_view menu) override {
        if (menu != "Run") {
            return;
        }
        const bool steers = why_not_steer(*bench_).empty();
        ImGui::Separator();
        if (ui::menu_item("Replay from seed", nullptr, steers)) {
            replay();
        }
        if (ui::menu_item("Reset", nullptr, steers)) {
            bench_->reset();
        }
        if (ui::menu_item("Spawn ten", nullptr, why_not_edit(*bench_).empty())) {
            spawn_ten();
        }
        if (ui::menu_item("Run proof")) {
            bench_->wishes().panel = "Playground";
            proof_.start();
        }
    }

private:
    /// A table on a device is read back only a few times a second.
    void refresh() {
        const Engine& engine = bench_->engine();
        if (engine.has_tables_on_device() && ImGui::GetTime() - refreshed_ < 0.5) {
            return;
        }
        refreshed_ = ImGui::GetTime();
        gravity_ = static_cast<float>(engine.get(gravity_path).number().value_or(0));
        count_path_ = bench_->scene() != nullptr ? count_setting(*bench_->scene()) : "";
        count_ = count_path_.empty() ? 0 : engine.get(count_path_).unsigned_integer().value_or(0);
    }

    void draw_transport() {
        const std::string obstacle = why_not_steer(*bench_);
        const ImVec2 half = half_width();
        const ImVec2 tall{half.x, ui::em(2.1F)};
        ImGui::BeginDisabled(!obstacle.empty());
        if (ui::main_button(is_at_rest(*bench_) ? "Start" : "Pause", tall)) {
            play_or_pause(*bench_);
        }
        ImGui::EndDisabled();
        ui::landmark("Start or pause");
        ui::tooltip(obstacle.empty() ? "Runs or holds the world (P)." : obstacle);
        ImGui::SameLine();
        if (action_button("Step once", "Makes one tick (. or N).", obstacle, tall)) {
            bench_->session().request_steps(1);
        }

        const float reset_width = ui::em(4.6F);
        if (action_button("Replay from seed",
                          "Plays the run again from its start, with the same input and edits.",
                          obstacle, {-reset_width - ImGui::GetStyle().ItemSpacing.x, 0})) {
            replay();
        }
        ImGui::SameLine();
        if (action_button("Reset",
                          "Makes the starting scene anew, and forgets the input and the edits that "
                          "came after it.",
                          obstacle, {-FLT_MIN, 0})) {
            bench_->reset();
        }
    }

    void draw_seed() {
        const std::string obstacle = bench_->open_scene().document() == nullptr
                                         ? "A save or a recording has its seed already."
                                         : why_not_steer(*bench_);
        label("Seed");
        ImGui::SetNextItemWidth(-ui::em(4.6F) - ImGui::GetStyle().ItemSpacing.x);
        seed_box_.draw("Seed", bench_->engine().clock().seed, obstacle.empty(),
                       [this](std::uint64_t seed) { use_seed(seed); });
        ui::tooltip(obstacle.empty() ? "All chance comes from it. Enter starts again." : obstacle);
        ImGui::SameLine();
        if (action_button("Another", "Starts again with another seed.", obstacle, {-FLT_MIN, 0})) {
            use_seed(std::random_device()() % 100000);
        }
        draw_refusal(seed_box_.refusal());
    }

    void draw_entities() {
        const std::string obstacle = why_not_edit(*bench_);
        if (!count_path_.empty()) {
            label("Count");
            ImGui::SetNextItemWidth(-FLT_MIN);
            count_box_.draw("Count", count_, obstacle.empty(),
                            [this](std::uint64_t count) { use_count(count); });
            ui::tooltip(fmt::format("The scene's setting {}. Enter starts again.", count_path_));
            draw_refusal(count_box_.refusal());
        }
        label("Entities");
        ui::text(std::to_string(bench_->engine().entity_count()));
        ImGui::SameLine(ImGui::GetContentRegionMax().x - ui::em(6.2F));
        if (action_button("Spawn ten", "Drops ten balls into the middle of the view.", obstacle,
                          {-FLT_MIN, 0})) {
            spawn_ten();
        }
    }

    void draw_gravity() {
        const std::string obstacle = why_not_edit(*bench_);
        label("Gravity");
        ImGui::SetNextItemWidth(-FLT_MIN);
        ImGui::BeginDisabled(!obstacle.empty());
        // The figure has to be read through the grip.
        ImGui::PushStyleColor(ImGuiCol_SliderGrab, with_alpha(ui::accent, 90));
        ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, with_alpha(ui::accent, 130));
        const bool has_moved = ImGui::SliderFloat("##gravity", &gravity_, -25, 5, "%.2f m/s²");
        ImGui::PopStyleColor(2);
        const bool is_done = ImGui::IsItemDeactivated();
        ImGui::EndDisabled();
        ui::landmark("Gravity");
        ui::tooltip(obstacle.empty() ? "It takes hold as you drag. The Earth's is -9.81 and the "
                                       "Moon's -1.62. Ctrl+click to type."
                                     : obstacle);
        if (has_moved) {
            bench_->editing().change({{{}, gravity_path, gravity_}});
        }
        if (is_done) {
            bench_->editing().finish("change of gravity");
        }
    }

    void replay() {
        if (why_not_seek(*bench_).empty()) {
            go_to(*bench_, bench_->session().kept_history()->first_tick());
        } else {
            bench_->reset();
        }
        bench_->later([this] { bench_->session().resume(); });
    }

    void spawn_ten() {
        bench_->editing().add_all("spawn ten", ten_balls(bench_->engine(), bench_->focus_point()));
    }

    /// After all that waits now, it runs if it does now.
    void carry_on(bool runs) {
        if (runs) {
            bench_->later([this] { bench_->session().resume(); });
        }
    }

    void use_seed(std::uint64_t seed) {
        bench_->reset(seed);
        carry_on(!bench_->session().paused());
    }

    /// The startup systems read it, so it goes into the scene.
    void use_count(std::uint64_t count) {
        const Path setting = parse_path(count_path_);
        const RowAddress address = bench_->engine().reader().locate(setting);
        const orr_field field = descend(whole_row(*address.table.schema), address.steps[0]).field;
        if ((field.range & ORR_RANGE_MAX) != 0 && static_cast<double>(count) > field.max) {
            throw Error(fmt::format("{} must be at most {:.0f}", count_path_, field.max));
        }
        bench_->reset();
        bench_->later([this, count, path = count_path_, runs = !bench_->session().paused()] {
            bench_->editing().set("change of count", {{{}, path, count}});
            carry_on(runs);
        });
    }

    Workbench* bench_;
    ProofBox proof_;
    SceneList scenes_;
    NumberBox seed_box_;
    NumberBox count_box_;
    double refreshed_ = -1;
    float gravity_ = 0;
    std::string count_path_;
    std::uint64_t count_ = 0;
};

} // namespace

std::unique_ptr<Panel> make_playground_panel(Workbench& bench) {
    return std::make_unique<Playground>(bench);
}

} // namespace orrery::studio
