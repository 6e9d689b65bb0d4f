// The tree of entities.
#include "add_menu.hpp"
#include "entity_list.hpp"
#include "entity_origin.hpp"
#include "layer_list.hpp"
#include "shown_world.hpp"
#include "steering.hpp"
#include "value_boxes.hpp"

#include "editor/layers.hpp"
#include "ui/panel.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

namespace orrery::studio {
namespace {

using Line = EntityList::Line;

float line_height() {
    return std::round(ui::em(1.45F));
}

class EntitiesPanel final : public Panel {
public:
    explicit EntitiesPanel(Workbench& bench) : bench_(&bench), layers_(bench) {}

    void draw() override {
        const World world = shown_world(*bench_);
        const EntityLooks looks(world);
        can_edit_ = why_not_edit(*bench_).empty();
        draw_top();

        const Entity primary = bench_->selection().primary();
        const bool reveals = std::exchange(bench_->wishes().reveal, false) ||
                             std::exchange(known_primary_, primary) != primary;
        if (reveals && primary) {
            list_.open_down_to(world, primary);
        }
        list_.refresh(world, looks, bench_->generation(), search_);
        layers_.refresh(world);

        const float foot = layers_.height() + line_height() + ImGui::GetStyle().ItemSpacing.y;
        ImGui::BeginChild("tree", {0, -foot});
        if (reveals) {
            scroll_to(list_.line_of(primary));
        }
        draw_lines(world, looks);
        ImGui::EndChild();
        draw_foot(world);
        layers_.draw(world);
        draw_menu(world);
        if (ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows) &&
            ui::shortcut(GLFW_KEY_A, ImGuiKeyModFlags_Ctrl) && !list_.lines().empty()) {
            select_lines(0, list_.lines().size() - 1, false);
        }
    }

private:
    void draw_top() {
        const float button = ui::em(3.4F);
        ui::search_box("Name or component", search_, -button - ImGui::GetStyle().ItemSpacing.x);
        ImGui::SameLine();
        ImGui::BeginDisabled(!can_edit_);
        if (ImGui::Button("Add", {button, 0})) {
            open_add_menu();
        }
        ImGui::EndDisabled();
        ui::landmark("Add an entity");
        ui::tooltip(can_edit_ ? "Add an entity in the middle of the view." : why_not_edit(*bench_));
        if (!refusal_.empty()) {
            ui::wrapped(ui::bad, refusal_);
            ui::landmark(refusal_);
        }
    }

    void scroll_to(std::size_t line) const {
        const float top = static_cast<float>(line) * line_height();
        const float room = ImGui::GetWindowHeight() - line_height();
        if (line < list_.lines().size() &&
            (top < ImGui::GetScrollY() || top > ImGui::GetScrollY() + room)) {
            ImGui::SetScrollY(std::max(0.0F, top - room / 2));
        }
    }

    void draw_lines(World world, const EntityLooks& looks) {
        const std::vector<Line>& lines = list_.lines();
        if (lines.empty() && !list_.is_partial()) {
            ui::wrapped(ui::dim, search_.empty() ? "The world is empty. Add something to it."
                                                 : "No entity has that name or component.");
        }
        const ImVec2 spacing = ImGui::GetStyle().ItemSpacing;
        ImGui::GetStyle().ItemSpacing.y = 0;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(lines.size()), line_height());
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                ImGui::PushID(static_cast<int>(lines[index].entity.slot));
                draw_line(world, looks, index);
                ImGui::PopID();
            }
        }
        ImGui::GetStyle().ItemSpacing = spacing;

        const ImVec2 rest = ImGui::GetContentRegionAvail();
        if (rest.x >= 1 && rest.y >= 1 && ImGui::GetScrollMaxY() == 0) {
            if (ImGui::InvisibleButton("rest", rest)) {
                bench_->selection().set({});
            }
            take_drop(world, {});
        }
    }

    void draw_line(World world, const EntityLooks& looks, std::size_t index) {
        const Line& line = list_.lines()[index];
        const EntityLook look = looks.of(line.entity);
        const ImVec2 low = ImGui::GetCursorScreenPos();
        const ImVec2 size{std::max(1.0F, ImGui::GetContentRegionAvail().x), line_height()};
        const float indent = std::min(ui::em(0.9F) * static_cast<float>(line.depth), size.x / 2);
        const ui::Area area{{low.x + indent + ui::em(1.1F), low.y},
                            {low.x + size.x, low.y + size.y}};
        if (line.entity == renamed_) {
            draw_renaming(look, area);
            return;
        }

        const bool is_pressed = ImGui::InvisibleButton("line", size);
        ui::landmark("Entity " + (look.id.empty() ? look.name : look.id));
        paint(world, line, look, area);
        if (!world.alive(line.entity)) {
            return;
        }
        const bool is_on_arrow = line.children != 0 && ImGui::GetMousePos().x < area.low.x;
        if (is_pressed && ImGui::GetDragDropPayload() == nullptr) {
            is_on_arrow ? list_.set_open(world, line.entity, !line.is_open) : click(index);
        }
        if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0) && !is_on_arrow) {
            bench_->wishes().frame = true;
        }
        if (ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
            if (!bench_->selection().contains(line.entity)) {
                click(index);
            }
            pointed_ = line.entity;
            is_menu_wanted_ = true;
        }
        offer_drag(line.entity, look);
        take_drop(world, line.entity);
    }

    void paint(World world, const Line& line, const EntityLook& look, ui::Area area) {
        const bool is_selected = bench_->selection().contains(line.entity);
        if (is_selected || ImGui::IsItemHovered()) {
            ImGui::GetWindowDrawList()->AddRectFilled(
                ImGui::GetItemRectMin(), area.high,
                ImGui::GetColorU32(is_selected ? ImGuiCol_TextSelectedBg : ImGuiCol_Header),
                ImGui::GetStyle().FrameRounding);
        }
        const float middle = (area.low.y + area.high.y) / 2;
        if (line.children != 0) {
            ui::draw_icon(line.is_open ? ui::Icon::opened : ui::Icon::folded,
                          {area.low.x - ui::em(0.55F), middle}, ui::dim);
        }
        const auto mark = [&](ui::Icon icon, ImU32 color, std::string_view meaning) {
            area.high.x -= ui::em(1.2F);
            ui::draw_icon(icon, {area.high.x + ui::em(0.5F), middle}, color);
            if (ImGui::IsMouseHoveringRect({area.high.x, area.low.y},
                                           {area.high.x + ui::em(1.2F), area.high.y})) {
                ui::tooltip(meaning);
            }
        };
        const Origin origin = origin_of(bench_->scene(), line.entity);
        if (origin.is_outside_scene) {
            mark(ui::Icon::ring, ui::dim, origin.explanation);
        }
        if (origin.is_of_prefab) {
            mark(ui::Icon::prefab, ui::info, origin.explanation);
        }
        if (is_in_layers(world, line.entity, bench_->locked_layers)) {
            mark(ui::Icon::lock, ui::dim, "Its layer is locked.");
        }
        const bool is_hidden = is_in_layers(world, line.entity, bench_->hidden_layers);
        if (is_hidden) {
            mark(ui::Icon::closed_eye, ui::dim, "Its layer is hidden.");
        }
        draw_look(look, area,
                  is_hidden || !world.alive(line.entity) ? ui::dim
                                                         : ImGui::GetColorU32(ImGuiCol_Text));
    }

    void click(std::size_t index) {
        const Entity entity = list_.lines()[index].entity;
        const ImGuiIO& io = ImGui::GetIO();
        const std::size_t anchor = io.KeyShift ? list_.line_of(anchor_) : list_.lines().size();
        if (anchor < list_.lines().size()) {
            select_lines(anchor, index, io.KeyCtrl);
            return;
        }
        io.KeyCtrl ? bench_->selection().toggle(entity) : bench_->selection().set({entity});
        anchor_ = entity;
        known_primary_ = bench_->selection().primary();
        refusal_.clear();
    }

    void select_lines(std::size_t from, std::size_t to, bool adds) {
        Selection& selection = bench_->selection();
        if (!adds) {
            selection.set({});
        }
        for (std::size_t index = from; index != to; from < to ? ++index : --index) {
            selection.add(list_.lines()[index].entity);
        }
        selection.add(list_.lines()[to].entity);
        known_primary_ = selection.primary();
    }

    void offer_drag(Entity entity, const EntityLook& look) const {
        if (can_edit_ && ImGui::BeginDragDropSource()) {
            ImGui::SetDragDropPayload(entity_payload, &entity, sizeof entity);
            const std::size_t count = bench_->selection().entities().size();
            ui::text(bench_->selection().contains(entity) && count > 1
                         ? fmt::format("{} entities", count)
                         : look.text());
            ImGui::EndDragDropSource();
        }
    }

    void take_drop(World world, Entity parent) {
        if (const Entity dropped = dropped_entity()) {
            std::vector<Entity> children = dragged_with(*bench_, world, dropped);
            std::erase(children, parent);
            if (parent) {
                list_.set_open(world, parent, true);
            }
            bench_->editing().set_parent(std::move(children), parent);
        }
    }

    void draw_renaming(const EntityLook& look, ui::Area area) {
        ImGui::SetCursorScreenPos(area.low);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                            {ui::em(0.3F), (line_height() - ui::em()) / 2});
        if (std::exchange(is_renaming_new_, false)) {
            boxes_.start_typing("##name");
        }
        const std::optional<std::string> name =
            boxes_.text("##name", look.id.empty() ? look.name : "", "A name", -1);
        ImGui::PopStyleVar();
        if (name) {
            bench_->later([this, entity = renamed_, name] { rename(entity, *name); });
        }
        if (!ImGui::IsItemActive()) {
            renamed_ = {};
        }
    }

    void rename(Entity entity, const std::string& name) {
        try {
            refusal_.clear();
            bench_->editing().set("rename", {{entity, "name", name}});
        } catch (const Error& error) {
            refusal_ = error.what();
        }
    }

    /// While an entity is dragged, the count gives way to a place that is always in reach.
    void draw_foot(World world) {
        ImGui::InvisibleButton("foot",
                               {std::max(1.0F, ImGui::GetContentRegionAvail().x), line_height()});
        ui::landmark("The root");
        take_drop(world, {});
        const ui::Area area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
        const ImGuiPayload* payload = ImGui::GetDragDropPayload();
        if (payload != nullptr && payload->IsDataType(entity_payload)) {
            ui::draw_text(area, ui::accent, "Drop here for no parent");
            return;
        }
        const std::uint32_t all = WorldReader(world).entity_count();
        std::string count = fmt::format("{} {}", all, all == 1 ? "entity" : "entities");
        if (!search_.empty()) {
            count =
                fmt::format("{}{} of {}", list_.lines().size(), list_.is_partial() ? "+" : "", all);
        }
        if (const std::size_t selected = bench_->selection().entities().size(); selected > 1) {
            count += fmt::format(", {} selected", selected);
        }
        ui::draw_text(area, ui::dim, count);
        ui::landmark(count);
    }

    void draw_menu(World world) {
        if (std::exchange(is_menu_wanted_, false)) {
            ImGui::OpenPopup("entity");
        }
        if (!ImGui::BeginPopup("entity")) {
            return;
        }
        Editing& editing = bench_->editing();
        const bool can_edit = can_edit_ && world.alive(pointed_) &&
                              !is_in_layers(world, pointed_, bench_->locked_layers);
        if (ui::menu_item("Frame", "Double-click")) {
            bench_->wishes().frame = true;
        }
        if (ui::menu_item("Rename", nullptr, can_edit)) {
            renamed_ = pointed_;
            is_renaming_new_ = true;
        }
        if (ui::menu_item("Duplicate", "Ctrl+D", can_edit)) {
            editing.duplicate(editable_selection(*bench_, world));
        }
        if (ui::menu_item("Delete", "Delete", can_edit)) {
            editing.erase(editable_selection(*bench_, world));
        }
        ImGui::Separator();
        if (ui::menu_item("Take from its parent", nullptr,
                          can_edit && parent_of(world, pointed_))) {
            editing.set_parent(editable_selection(*bench_, world), {});
        }
        if (ui::begin_menu("Move to a layer", can_edit)) {
            layers_.draw_choices(world);
            ImGui::EndMenu();
        }
        ImGui::EndPopup();
    }

    Workbench* bench_;
    EntityList list_;
    LayerList layers_;
    ValueBoxes boxes_;
    std::string search_;
    std::string refusal_;
    Entity known_primary_; ///< When another is selected elsewhere, the tree shows it.
    Entity anchor_;        ///< Where a selection with Shift starts.
    Entity pointed_;       ///< The menu's.
    Entity renamed_;
    bool is_renaming_new_ = false;
    bool is_menu_wanted_ = false;
    bool can_edit_ = false;
};

} // namespace

std::unique_ptr<Panel> make_entities_panel(Workbench& bench) {
    return std::make_unique<EntitiesPanel>(bench);
}

} // namespace orrery::studio
