// Questions to the past: how a value went, why it changed, and where to stop.
#include "facts.hpp"
#include "plots.hpp"
#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include "timeline/why.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

namespace orrery::studio {
namespace {

/// With its fractions rounded to what a person takes in.
std::string brief(const Value& value) {
    if (const auto* list = value.as<Value::List>()) {
        std::string text;
        for (const Value& item : *list) {
            text += (text.empty() ? "" : ", ") + brief(item);
        }
        return '[' + text + ']';
    }
    const bool is_fraction = value.as<float>() != nullptr || value.as<double>() != nullptr;
    return is_fraction ? fmt::format("{:.7g}", value.number().value_or(0)) : to_text(value);
}

/// The last "why did this change?", and its answer.
class Question {
public:
    explicit Question(Workbench& bench) : bench_(&bench) {}

    void ask(const std::string& path) {
        WhySearch search(bench_->engine(), bench_->session().history(), parse_path(path));
        search_.emplace(std::move(search));
        path_ = path;
        generation_ = bench_->generation();
        is_over_ = false;
        failure_.clear();
    }

    void update() {
        if (generation_ != bench_->generation()) {
            search_.reset();
        }
        if (!search_ || is_over_ || bench_->engine().mid_tick()) {
            return;
        }
        failure_ = refusal_of([this] {
            is_over_ = work_for_a_while([this] { return search_->advance(); });
            if (is_over_ && !search_->found() && search_->value().is_null()) {
                (void)bench_->engine().get(path_); // It never led anywhere, and this throws why.
            }
        });
        is_over_ = is_over_ || !failure_.empty();
    }

    void draw() {
        if (!search_) {
            return;
        }
        ui::wrapped(ui::dim, fmt::format("Why did {} change?", path_));
        if (!failure_.empty()) {
            draw_refusal(failure_);
        } else if (!is_over_) {
            ui::text("Searching the past…");
        } else if (search_->found()) {
            draw_change(*search_->found());
        } else {
            ui::wrapped(fmt::format("It has been {:.120} since history began, or the last reload.",
                                    brief(search_->value())));
            ui::landmark("Never changed");
        }
        ImGui::Spacing();
    }

private:
    void draw_change(const ValueChange& change) {
        std::string author = fmt::format("the system {}.{}", change.module, change.system);
        if (change.module.empty()) {
            author = "the end of the tick";
        } else if (change.module == journal_module) {
            author = fmt::format("a \"{}\" command", change.system);
        }
        ui::wrapped(ui::accent, "By " + author);
        ui::landmark("By " + author);
        const auto text_of = brief(change.before) != brief(change.after) ? brief : to_text;
        draw_fact("From", fmt::format("{:.200}", text_of(change.before)));
        draw_fact("To", fmt::format("{:.200}", text_of(change.after)));
        if (action_button(fmt::format("Go to tick {}", change.tick).c_str(),
                          "The world just after the change.", why_not_seek(*bench_))) {
            go_to(*bench_, change.tick);
        }
    }

    Workbench* bench_;
    std::string path_;
    std::optional<WhySearch> search_;
    std::uint64_t generation_ = 0;
    bool is_over_ = false;
    std::string failure_;
};

class HistoryPanel final : public Panel {
public:
    explicit HistoryPanel(Workbench& bench) : bench_(&bench), plots_(bench), question_(bench) {}

    void draw() override {
        const float side = std::min(ui::em(23), ImGui::GetContentRegionAvail().x * 0.4F);
        ImGui::BeginChild("values", {-side - ui::em(1), 0});
        draw_path_box();
        ImGui::BeginChild("plots");
        plots_.draw();
        ImGui::EndChild();
        ImGui::EndChild();

        ImGui::SameLine(0, ui::em(1));
        ImGui::BeginChild("causes");
        question_.draw();
        draw_breakpoints();
        ImGui::EndChild();
    }

    void update() override {
        take_wish(bench_->wishes().plot, &HistoryPanel::plot);
        take_wish(bench_->wishes().why, &HistoryPanel::ask_why);
        plots_.update();
        question_.update();
    }

private:
    void plot() {
        path_refusal_ = refusal_of([this] { plots_.add(path_); });
    }

    void ask_why() {
        path_refusal_ = refusal_of([this] { question_.ask(path_); });
    }

    void take_wish(std::string& wish, void (HistoryPanel::*deed)()) {
        if (!wish.empty()) {
            path_ = std::exchange(wish, {});
            bench_->wishes().panel = "History";
            (this->*deed)();
        }
    }

    void draw_path_box() {
        std::string obstacle = why_not_seek(*bench_);
        if (obstacle.empty() && path_.empty()) {
            obstacle = "Type a path first.";
        }
        ImGui::SetNextItemWidth(-ui::em(8.4F));
        const bool is_entered = ImGui::InputTextWithHint(
            "##path", "A path, such as ball/transform.position", &path_,
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
        ui::landmark("Path");
        ImGui::SameLine();
        if (action_button("Plot", "Its value over the whole run (Enter).", obstacle,
                          {ui::em(3.8F), 0}) ||
            (is_entered && !path_.empty())) {
            plot();
        }
        ImGui::SameLine();
        if (action_button("Why?", "Finds the system or the command that last changed it.", obstacle,
                          {-FLT_MIN, 0})) {
            ask_why();
        }
        draw_refusal(path_refusal_);
    }

    void draw_breakpoints() {
        Breakpoints& breakpoints = bench_->session().breakpoints();
        ImGui::AlignTextToFramePadding();
        ui::text(ui::dim, "Pause when");
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-FLT_MIN);
        const bool is_entered = ImGui::InputTextWithHint("##condition", "tick >= 600", &condition_,
                                                         ImGuiInputTextFlags_EnterReturnsTrue);
        ui::landmark("Breakpoint");
        ui::tooltip("A breakpoint, such as\nball/transform.position.y < 1 and tick > 100\nEnter "
                    "adds it. The world pauses after each tick that makes it true.");
        if (is_entered && !condition_.empty()) {
            condition_refusal_ = refusal_of([&] {
                breakpoints.add(bench_->engine(), condition_);
                condition_.clear();
            });
        }
        draw_refusal(condition_refusal_);

        std::optional<std::uint32_t> removed;
        for (const Breakpoints::Breakpoint& breakpoint : breakpoints.all()) {
            ImGui::PushID(static_cast<int>(breakpoint.id));
            removed = ImGui::SmallButton("×") ? breakpoint.id : removed;
            ImGui::PopID();
            ui::landmark("Delete " + breakpoint.expression.text());
            ui::tooltip("Deletes the breakpoint.");
            ImGui::SameLine();
            const bool is_hit = breakpoints.hit() && breakpoints.hit()->id == breakpoint.id;
            ui::wrapped(is_hit ? ui::bad : ImGui::GetColorU32(ImGuiCol_Text),
                        breakpoint.expression.text());
            ui::tooltip(fmt::format("Hits so far: {}", breakpoint.hits));
        }
        if (removed) {
            breakpoints.remove(*removed);
        }
    }

    Workbench* bench_;
    Plots plots_;
    Question question_;
    std::string path_;
    std::string path_refusal_;
    std::string condition_;
    std::string condition_refusal_;
};

} // namespace

std::unique_ptr<Panel> make_history_panel(Workbench& bench) {
    return std::make_unique<HistoryPanel>(bench);
}

} // namespace orrery::studio
