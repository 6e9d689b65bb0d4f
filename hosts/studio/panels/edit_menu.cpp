// Undo, redo, duplicate and delete, in the menu and by their keys.
#include "shown_world.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include <GLFW/glfw3.h>

namespace orrery::studio {
namespace {

class EditMenu final : public Panel {
public:
    explicit EditMenu(Workbench& bench) : bench_(&bench) {}

    void add_to_menu(std::string_view menu) override {
        if (menu != "Edit") {
            return;
        }
        Editing& editing = bench_->editing();
        if (ui::menu_item("Undo " + editing.undo_label(), "Ctrl+Z",
                          !editing.undo_label().empty())) {
            editing.undo();
        }
        if (ui::menu_item("Redo " + editing.redo_label(), "Ctrl+Y",
                          !editing.redo_label().empty())) {
            editing.redo();
        }
        ImGui::Separator();
        const bool any = !selected().empty();
        if (ui::menu_item("Duplicate", "Ctrl+D", any)) {
            editing.duplicate(selected());
        }
        if (ui::menu_item("Delete", "Delete", any)) {
            editing.erase(selected());
        }
        if (ui::menu_item("Select nothing", "Escape", !bench_->selection().empty())) {
            bench_->selection().set({});
        }
    }

    void update() override {
        constexpr ImGuiKeyModFlags control = ImGuiKeyModFlags_Ctrl;
        Editing& editing = bench_->editing();
        if (ImGui::IsAnyItemActive() || ImGui::IsAnyMouseDown()) {
            return;
        }
        if (ui::shortcut(GLFW_KEY_Z, control)) {
            editing.undo();
        } else if (ui::shortcut(GLFW_KEY_Y, control) ||
                   ui::shortcut(GLFW_KEY_Z, control | ImGuiKeyModFlags_Shift)) {
            editing.redo();
        } else if (ui::shortcut(GLFW_KEY_D, control) && !selected().empty()) {
            editing.duplicate(selected());
        } else if (ui::shortcut(GLFW_KEY_DELETE) && !selected().empty()) {
            editing.erase(selected());
        } else if (ui::shortcut(GLFW_KEY_ESCAPE)) {
            bench_->selection().set({});
        }
    }

private:
    [[nodiscard]] std::vector<Entity> selected() const {
        return editable_selection(*bench_, bench_->engine().world());
    }

    Workbench* bench_;
};

} // namespace

std::unique_ptr<Panel> make_edit_menu(Workbench& bench) {
    return std::make_unique<EditMenu>(bench);
}

} // namespace orrery::studio
