// The modules in the order in which they started, and the commands of one of them.
#include "command_form.hpp"
#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include <fmt/format.h>

#include <array>

namespace orrery::studio {
namespace {

struct Kind {
    const char* name;
    const char* meaning;
};

constexpr std::array<Kind, 3> kinds{
    {{"exact", "All its state is in tables."},
     {"inexact", "It keeps state outside tables, so the world cannot go back."},
     {"presentation", "It only shows the world, and changes no hash."}}};

std::string role_of(const Engine& engine, std::string_view module) {
    const auto filled = std::ranges::find(engine.roles(), module, &ModuleRole::module);
    return filled != engine.roles().end() ? filled->role : "";
}

std::ptrdiff_t command_count(const Engine& engine, std::string_view module) {
    return std::ranges::count_if(engine.kernel().commands.all(), [&](const auto& command) {
        return command.second.module == module;
    });
}

class Modules final : public Panel {
public:
    explicit Modules(Workbench& bench) : bench_(&bench) {}

    void draw() override {
        if (std::exchange(restarts_, bench_->restarts()) != bench_->restarts()) {
            choose_again();
            reveals_chosen_ = true;
        }
        const float width = std::min(ui::em(36), ImGui::GetContentRegionAvail().x * 0.6F);
        draw_table(width);
        ImGui::SameLine(0, ui::em(1));
        ImGui::BeginChild("commands");
        if (forms_.empty()) {
            ui::wrapped(ui::dim, fmt::format("The module \"{}\" offers no commands.", chosen_));
        } else {
            ui::text(ui::dim, "Commands of " + chosen_);
        }
        for (CommandForm& form : forms_) {
            form.draw(bench_->engine(), why_not_edit(*bench_));
        }
        ImGui::EndChild();
    }

private:
    void choose(std::string module) {
        chosen_ = std::move(module);
        forms_.clear();
        for (const auto& [name, command] : bench_->engine().kernel().commands.all()) {
            if (command.module == chosen_) {
                forms_.emplace_back(command, bench_->engine().world());
            }
        }
    }

    /// The same one if it still runs, and else the first with a file and commands.
    void choose_again() {
        std::string best;
        for (const auto& module : bench_->engine().modules().all()) {
            const bool has_commands = !module->library().file().empty() &&
                                      command_count(bench_->engine(), module->name()) != 0;
            if (module->name() == chosen_ || (best.empty() && has_commands)) {
                best = module->name();
            }
        }
        choose(best.empty() ? std::string(bench_->engine().modules().all().front()->name()) : best);
    }

    void draw_table(float width) {
        constexpr ImGuiTableFlags flags =
            ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX;
        if (!ImGui::BeginTable("modules", 6, flags, {width, 0})) {
            return;
        }
        ImGui::TableSetupScrollFreeze(0, 1);
        ImGui::TableSetupColumn("Module", ImGuiTableColumnFlags_WidthStretch);
        for (const char* title : {"Version", "Kind", "Role", "Commands", ""}) {
            ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthFixed);
        }
        ImGui::TableHeadersRow();
        for (const auto& module : bench_->engine().modules().all()) {
            draw_row(*module);
        }
        ImGui::EndTable();
        ui::landmark("List of modules");
    }

    void draw_row(const Module& module) {
        const std::string name(module.name());
        const std::string role = role_of(bench_->engine(), name);
        const Kind& kind = kinds.at(module.descriptor().kind);
        const std::ptrdiff_t commands = command_count(bench_->engine(), name);
        ImGui::PushID(name.c_str());
        ImGui::TableNextColumn();
        if (ImGui::Selectable("", name == chosen_,
                              ImGuiSelectableFlags_SpanAllColumns |
                                  ImGuiSelectableFlags_AllowItemOverlap)) {
            choose(name);
        }
        ImGui::SameLine(0, 0);
        ui::text(name);
        ui::landmark("Module " + name);
        if (name == chosen_ && std::exchange(reveals_chosen_, false) && !ImGui::IsItemVisible()) {
            ImGui::SetScrollHereY();
        }
        ui::tooltip(module.library().file().empty() ? "Part of the program"
                                                    : module.library().file().string());
        ImGui::TableNextColumn();
        ui::text(ui::dim, view(module.descriptor().version));
        ImGui::TableNextColumn();
        ui::text(module.descriptor().kind == ORR_MODULE_INEXACT ? ui::accent : ui::dim, kind.name);
        ui::tooltip(kind.meaning);
        ImGui::TableNextColumn();
        ui::text(ui::dim, role);
        ImGui::TableNextColumn();
        ui::text(commands != 0 ? std::to_string(commands) : "");
        ImGui::TableNextColumn();
        draw_reload(module, role);
        ImGui::PopID();
    }

    void draw_reload(const Module& module, std::string_view role) {
        std::string obstacle = why_not_edit(*bench_);
        if (module.library().file().empty()) {
            obstacle = "It is part of the program.";
        } else if (role == "state") {
            obstacle = "It holds the world, and can be swapped only at start.";
        }
        ImGui::BeginDisabled(!obstacle.empty());
        const bool is_pressed = ImGui::SmallButton("Reload");
        ImGui::EndDisabled();
        ui::landmark(fmt::format("Reload {}", module.name()));
        ui::tooltip(obstacle.empty() ? "Takes up its file anew, and keeps the world." : obstacle);
        if (is_pressed) {
            choose(std::string(module.name()));
            bench_->later([bench = bench_, name = std::string(module.name())] {
                const std::vector<std::string> restarted = bench->session().reload({{name}});
                bench->notify(LogLevel::info,
                              fmt::format("Started again: {}", fmt::join(restarted, ", ")));
            });
        }
    }

    Workbench* bench_;
    std::uint64_t restarts_ = 0;
    std::string chosen_;
    bool reveals_chosen_ = false; ///< A reload moves a module to the end.
    std::vector<CommandForm> forms_;
};

} // namespace

std::unique_ptr<Panel> make_modules_panel(Workbench& bench) {
    return std::make_unique<Modules>(bench);
}

} // namespace orrery::studio
