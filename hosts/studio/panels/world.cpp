// The world's singletons, and the options of their modules.
#include "property_grid.hpp"
#include "shown_world.hpp"
#include "steering.hpp"
#include "table_roles.hpp"

#include "ui/panel.hpp"

#include <fmt/format.h>

#include <cmath>

namespace orrery::studio {
namespace {

enum class Section : std::uint8_t { none, settings, this_player, kept };

/// Of the local ones, the others are the views and the displays that programs steer.
Section section_of(const TableInfo& table) {
    if (table.is_local()) {
        const bool is_choice = table.name() == "graphics" || table.name() == "local_audio";
        return is_choice ? Section::this_player : Section::none;
    }
    return is_kept(table) ? Section::kept : Section::settings;
}

class WorldPanel final : public Panel {
public:
    explicit WorldPanel(Workbench& bench) : bench_(&bench), grid_(bench) {}

    void draw() override {
        if (const std::string hindrance = why_not_edit(*bench_); !hindrance.empty()) {
            ui::wrapped(ui::accent, hindrance);
        }
        draw_section(Section::settings);
        ui::heading("On this computer only");
        ui::tooltip("These change no hash, and are not saved with the scene.");
        draw_section(Section::this_player);

        if (ui::dim_fold("Kept by the engine")) {
            draw_section(Section::kept);
        }
    }

    void update() override { grid_.update(); }

private:
    void draw_section(Section section) {
        const World world = shown_world(*bench_);
        const bool is_read_only = section == Section::kept || !why_not_edit(*bench_).empty();
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                            {ImGui::GetStyle().ItemSpacing.x, std::round(ui::em(0.2F))});
        for (const TableInfo& table : tables_of_kind(world, ORR_TABLE_SINGLETON)) {
            if (section_of(table) == section &&
                grid_.draw(world, {.table = table, .is_read_only = is_read_only})) {
                draw_options(std::string(table.name()) + '.');
            }
        }
        ImGui::PopStyleVar();
    }

    void draw_options(const std::string& prefix) {
        const OptionSet& options = bench_->engine().options();
        for (const auto& [path, choices] : options.all()) {
            if (path.starts_with(prefix)) {
                grid_.draw_option(path, *options.find(path),
                                  fmt::format("{}", fmt::join(choices, ",")));
            }
        }
    }

    Workbench* bench_;
    PropertyGrid grid_;
};

} // namespace

std::unique_ptr<Panel> make_world_panel(Workbench& bench) {
    return std::make_unique<WorldPanel>(bench);
}

} // namespace orrery::studio
