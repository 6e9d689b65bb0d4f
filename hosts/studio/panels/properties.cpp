// The components of the selected entities.
#include "entity_origin.hpp"
#include "property_grid.hpp"
#include "shared_rows.hpp"
#include "shown_world.hpp"
#include "steering.hpp"
#include "table_roles.hpp"

#include "editor/layers.hpp"
#include "ui/panel.hpp"

#include <fmt/core.h>

#include <ranges>

namespace orrery::studio {
namespace {

class PropertiesPanel final : public Panel {
public:
    explicit PropertiesPanel(Workbench& bench) : bench_(&bench), grid_(bench) {}

    void draw() override {
        notice_selection();
        const World world = shown_world(*bench_);
        const std::vector<Entity>& selected = bench_->selection().entities();
        const auto newest_first = std::views::reverse(selected);
        const auto last = std::ranges::find_if(
            newest_first, [world](Entity entity) { return world.alive(entity); });
        if (last == newest_first.end()) {
            draw_nothing();
            return;
        }
        const Entity entity = *last;
        const EntityLooks looks(world);
        shared_.go_on(world, looks.components(), selected, entity);

        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                            {ImGui::GetStyle().ItemSpacing.x, std::round(ui::em(0.2F))});
        draw_heading(world, looks, entity);
        const std::size_t unshared = draw_components(world, looks, entity, false);
        ImGui::PopStyleVar();
        if (unshared != 0) {
            ui::wrapped(ui::dim, "Components that only some of them have are left out.");
        }
        offer_components(world, looks, entity);
        draw_kept(world, looks, entity);
    }

    void update() override {
        grid_.update();
        notice_selection();
    }

private:
    void notice_selection() {
        const Selection& selection = bench_->selection();
        const std::pair mark(selection.entities().size(), selection.primary());
        if (std::exchange(known_selection_, mark) == mark) {
            return;
        }
        grid_.forget();
        shared_.restart();
        if (!selection.empty() && bench_->wishes().panel.empty()) {
            bench_->wishes().panel = "Properties";
        }
    }

    void draw_nothing() {
        const bool is_gone = !bench_->selection().empty();
        ImGui::Spacing();
        ui::text(is_gone ? "It is not in the world now." : "Nothing is selected.");
        ui::wrapped(ui::dim, is_gone ? "What is selected shows again at a tick when it lives."
                                     : "Click an entity in the view or under Entities. Gravity, "
                                       "the sky and the other settings are under World.");
    }

    [[nodiscard]] PropertyGrid::Subject subject_of(const TableInfo& table, Entity entity) const {
        return {table, entity, is_read_only_ || is_kept(table), bench_->selection().entities(),
                shared_.differences(table)};
    }

    void draw_heading(World world, const EntityLooks& looks, Entity entity) {
        const std::size_t count = bench_->selection().entities().size();
        EntityLook look = looks.of(entity);
        look.id = count > 1 ? fmt::format("and {} more", count - 1) : to_string(entity);
        ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()});
        draw_look(look, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()},
                  ImGui::GetColorU32(ImGuiCol_Text));

        const bool is_locked = is_in_layers(world, entity, bench_->locked_layers);
        const std::string hindrance = is_locked ? "Its layer is locked." : why_not_edit(*bench_);
        is_read_only_ = !hindrance.empty();
        const Origin origin = origin_of(bench_->scene(), entity);
        if (is_read_only_) {
            ui::wrapped(ui::accent, hindrance);
            ui::landmark(hindrance);
        } else if (!origin.explanation.empty() && bench_->editing().edits_scene()) {
            ui::wrapped(origin.is_outside_scene ? ui::accent : ui::info, origin.explanation);
        }

        for (const TableInfo& table : looks.components()) {
            if (is_heading(table) && (count == 1 || table.name() != "name")) {
                grid_.draw_as_line(world, subject_of(table, entity));
            }
        }
    }

    /// Returns how many are left out because not all have them.
    std::size_t draw_components(World world, const EntityLooks& looks, Entity entity, bool kept) {
        std::size_t unshared = 0;
        for (const TableInfo& table : looks.components()) {
            if (is_heading(table) || is_kept(table) != kept) {
                continue;
            }
            if (shared_.is_shared(table)) {
                grid_.draw(world, subject_of(table, entity));
            } else {
                ++unshared;
            }
        }
        return unshared;
    }

    void draw_kept(World world, const EntityLooks& looks, Entity entity) {
        if (ui::dim_fold("Kept by the engine")) {
            draw_components(world, looks, entity, true);
        }
    }

    void offer_components(World world, const EntityLooks& looks, Entity entity) {
        ImGui::Spacing();
        ImGui::BeginDisabled(is_read_only_);
        if (ImGui::Button("Add a component", {-1, 0})) {
            list_components(world, looks, entity);
            ImGui::OpenPopup("components");
        }
        ImGui::EndDisabled();
        ui::landmark("Add a component");
        if (ImGui::BeginPopup("components")) {
            draw_offers(world);
            ImGui::EndPopup();
        }
    }

    /// A module can start only with the world, so later only those that run are offered.
    void list_components(World world, const EntityLooks& looks, Entity entity) {
        const WorldReader reader(world);
        offers_.clear();
        for (const TableInfo& table : looks.components()) {
            if (!is_kept(table) && !is_heading(table) &&
                (reader.row(table, entity.slot) == nullptr || !shared_.is_shared(table))) {
                offers_.push_back({std::string(table.name())});
            }
        }
        const auto by_name = &ModuleOffers::Component::name;
        std::ranges::sort(offers_, {}, by_name);
        if (bench_->editing().edits_scene() && bench_->editing().is_in_scene(entity)) {
            ModuleOffers own = offers_of_own_modules();
            std::ranges::stable_sort(own.components, {}, by_name);
            for (ModuleOffers::Component& component : own.components) {
                if (reader.find_table(component.name).schema == nullptr &&
                    (offers_.empty() || offers_.back().name != component.name)) {
                    offers_.push_back(std::move(component));
                }
            }
        }
    }

    void draw_offers(World world) {
        const float width = ui::em(17);
        bool takes_first = ui::search_box("Find a component", search_, width);
        std::vector<ModuleOffers::Component> found;
        std::ranges::copy_if(offers_, std::back_inserter(found), [&](const auto& offer) {
            return ui::has_word(ui::spaced(offer.name + ' ' + offer.module), ui::spaced(search_));
        });
        std::ranges::stable_partition(
            found, [&](const auto& offer) { return offer.name.starts_with(search_); });

        std::string chosen;
        ImGui::BeginChild("offers", {width, ui::em(16)});
        for (const auto& [name, module] : found) {
            if (ui::menu_item(ui::spaced(name), module.empty() ? nullptr : "+") ||
                (std::exchange(takes_first, false) && !search_.empty())) {
                chosen = name;
            }
            if (!module.empty()) {
                ui::tooltip("The scene will load the module " + module + " for it.");
            }
        }
        if (found.empty()) {
            ui::wrapped(ui::dim, "There is no such component to add.");
        }
        ImGui::EndChild();
        if (!chosen.empty()) {
            bench_->editing().attach(editable_selection(*bench_, world), chosen, Value::Table{});
            ImGui::CloseCurrentPopup();
        }
    }

    Workbench* bench_;
    PropertyGrid grid_;
    SharedRows shared_;
    std::pair<std::size_t, Entity> known_selection_;
    std::vector<ModuleOffers::Component> offers_; ///< Those that run have no module.
    std::string search_;
    bool is_read_only_ = false;
};

} // namespace

std::unique_ptr<Panel> make_properties_panel(Workbench& bench) {
    return std::make_unique<PropertiesPanel>(bench);
}

} // namespace orrery::studio
