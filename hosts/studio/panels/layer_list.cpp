#include "layer_list.hpp"

#include "entity_look.hpp"
#include "shown_world.hpp"

#include "editor/layers.hpp"
#include "editor/workbench.hpp"

#include <orrery/components/layer.hpp>

namespace orrery::studio {
namespace {

/// More than these scroll.
constexpr std::size_t most_lines = 4;

void toggle(std::set<std::string>& layers, const std::string& name) {
    if (layers.erase(name) == 0) {
        layers.insert(name);
    }
}

} // namespace

void LayerList::refresh(World world) {
    const Read<SceneLayer> layers(world, WorldReader(world).find_table("layer").id);
    bool is_due = std::exchange(generation_, bench_->generation()) != bench_->generation();
    if (layers.size() < 1000 || ImGui::GetTime() >= not_before_) {
        layers.changed_since(cursor_, [&](orr_run /*run*/) { is_due = true; });
    }
    if (!is_due) {
        return;
    }
    cursor_ = world.change_cursor();
    not_before_ = ImGui::GetTime() + 0.5;
    std::set<orr_blob> seen{0};
    names_.clear();
    layers.each([&](std::uint32_t /*slot*/, const SceneLayer& layer) {
        if (seen.insert(layer.name.blob).second) {
            names_.emplace(world.text(layer.name));
        }
    });
}

float LayerList::height() const {
    const auto lines = static_cast<float>(std::min(names_.size(), most_lines));
    return names_.empty()
               ? 0
               : lines * ImGui::GetFrameHeight() + ui::em() + 3 * ImGui::GetStyle().ItemSpacing.y;
}

void LayerList::draw(World world) {
    if (names_.empty()) {
        return;
    }
    ui::heading("Layers");
    ImGui::BeginChild("layers");
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (const std::string& name : names_) {
        ImGui::PushID(name.c_str());
        draw_line(world, name);
        ImGui::PopID();
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void LayerList::draw_line(World world, const std::string& name) {
    const bool is_hidden = bench_->hidden_layers.contains(name);
    const bool is_locked = bench_->locked_layers.contains(name);
    const float side = ImGui::GetFrameHeight();
    const float width = std::max(side, ImGui::GetContentRegionAvail().x - 2 * side);
    if (ImGui::InvisibleButton("name", {width, side})) {
        bench_->selection().set(entities_in_layers(world, {name}));
    }
    ui::landmark("Layer " + name);
    ui::draw_text({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()},
                  is_hidden ? ui::dim : ImGui::GetColorU32(ImGuiCol_Text), name);
    if (const Entity dropped = dropped_entity()) {
        move(dragged_with(*bench_, world, dropped), name);
    } else if (ImGui::GetDragDropPayload() == nullptr) {
        ui::tooltip("Click to select its entities, or drop others here.");
    }

    ImGui::SameLine();
    if (ui::icon_button(is_hidden ? ui::Icon::closed_eye : ui::Icon::eye, "Hide " + name,
                        is_hidden ? ui::accent : ui::dim)) {
        toggle(bench_->hidden_layers, name);
    }
    ui::tooltip(is_hidden ? "Show it again." : "Hide it in the view. It is still simulated.");
    ImGui::SameLine();
    if (ui::icon_button(is_locked ? ui::Icon::lock : ui::Icon::open_lock, "Lock " + name,
                        is_locked ? ui::accent : ui::dim)) {
        toggle(bench_->locked_layers, name);
    }
    ui::tooltip(is_locked ? "Unlock it." : "Lock it against picking and editing.");
}

void LayerList::draw_choices(World world) {
    for (const std::string& name : names_) {
        if (ui::menu_item(name)) {
            move(editable_selection(*bench_, world), name);
        }
    }
    if (ui::menu_item("No layer")) {
        move(editable_selection(*bench_, world), "");
    }
    ImGui::Separator();
    if (ui::search_box("A new layer", new_name_, ui::em(10)) && !new_name_.empty()) {
        move(editable_selection(*bench_, world), new_name_);
        ImGui::CloseCurrentPopup();
    }
}

void LayerList::move(const std::vector<Entity>& entities, const std::string& layer) {
    std::vector<Change> changes;
    changes.reserve(entities.size());
    for (const Entity entity : entities) {
        changes.push_back({entity, "layer", layer.empty() ? Value() : Value(layer)});
    }
    bench_->later([bench = bench_, changes] { bench->editing().set("change of layer", changes); });
}

} // namespace orrery::studio
