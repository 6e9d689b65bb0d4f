// The menu Add, and the import of files that are dropped on the window.
#include "add_menu.hpp"

#include "add_files.hpp"
#include "add_presets.hpp"
#include "editor_widgets.hpp"
#include "shown_world.hpp"
#include "steering.hpp"

#include "ui/file_dialog.hpp"
#include "ui/panel.hpp"

#include <orrery/physics.hpp>

#include <fmt/core.h>
#include <imgui_internal.h>

#include <cmath>

namespace orrery::studio {
namespace {

namespace fs = std::filesystem;

/// The same in every window.
ImGuiID popup_id() {
    return ImHashStr("Add an entity");
}

/// The point itself if nothing is under it. It is on a grid of a tenth of a metre.
DVec3 ground_at(const Engine& engine, DVec3 point) {
    constexpr double lift = 0.25;
    point.x = std::round(point.x * 10) / 10;
    point.z = std::round(point.z * 10) / 10;
    if (const auto* table = engine.find<orr_physics>()) {
        engine.control().in_scope(ORR_SCOPE_PRESENTATION, [&] {
            const Physics physics(*table);
            physics.refresh();
            const Hit hit =
                physics.cast(Ray{.origin = point + DVec3{0, lift, 0}, .direction = -up});
            point.y = hit && hit.distance > 0 ? hit.point.y : point.y;
        });
    }
    return point;
}

class AddMenu final : public Panel {
public:
    explicit AddMenu(Workbench& bench) : bench_(&bench) {}

    void add_to_menu(std::string_view menu) override {
        if (menu == "Add") {
            draw_items();
        }
    }

    void update() override {
        if (ImGui::BeginPopupEx(popup_id(), ImGuiWindowFlags_AlwaysAutoResize |
                                                ImGuiWindowFlags_NoTitleBar |
                                                ImGuiWindowFlags_NoSavedSettings)) {
            draw_items();
            ImGui::EndPopup();
        }
        dialog_.update();
    }

    bool take_file(const fs::path& file) override {
        const auto is_for = [&](const char* module) {
            return std::ranges::count(endings_of(module), source_of(file.string())) != 0;
        };
        const bool is_model = is_for("gltf");
        if (!is_model && !is_for("sound_file")) {
            return false;
        }
        bench_->later([this, file, is_model] { import_file(file, is_model); });
        return true;
    }

private:
    void draw_items() {
        const std::string hindrance = why_not_edit(*bench_);
        if (!hindrance.empty()) {
            ui::text(ui::dim, hindrance);
            return;
        }
        for (std::span<const Preset> rest = presets(); !rest.empty();) {
            const std::string menu(rest.front().menu);
            const auto count =
                static_cast<std::size_t>(std::ranges::count(rest, menu, &Preset::menu));
            if (menu.empty()) {
                draw_presets(rest.first(count));
            } else if (ui::begin_menu(menu.c_str())) {
                draw_presets(rest.first(count));
                ImGui::EndMenu();
            }
            rest = rest.subspan(count);
        }
        ImGui::Separator();
        if (ui::begin_menu("Prefab")) {
            draw_prefabs();
            ImGui::EndMenu();
        }
        offer_import("Import a model", "gltf");
        offer_import("Import a sound", "sound_file");
    }

    void draw_presets(std::span<const Preset> some) {
        const WorldReader reader(shown_world(*bench_));
        for (const Preset& preset : some) {
            const bool can_add = preset.needs.empty() || bench_->editing().edits_scene() ||
                                 reader.find_table(preset.needs).schema != nullptr;
            if (ui::menu_item(preset.label, nullptr, can_add)) {
                add(entity_of(preset));
            }
            if (!can_add) {
                ui::tooltip("Its module does not run. Reset to tick 0, and add it there.");
            }
        }
    }

    void draw_prefabs() {
        if (ImGui::IsWindowAppearing()) {
            const Engine& engine = bench_->engine();
            prefabs_ = find_prefabs(engine.kernel().roots.folders(), engine.scene().name);
        }
        for (const Prefab& prefab : prefabs_) {
            if (ui::menu_item(prefab.file)) {
                add(prefab.entity);
            }
        }
        if (prefabs_.empty()) {
            ui::text(ui::dim, "None found. Any scene file in a folder\n\"prefabs\" beside the "
                              "scene shows here.");
        }
    }

    void offer_import(const std::string& title, const char* module) {
        if (ui::menu_item(title + "…")) {
            dialog_.open({.title = title,
                          .explanation = "The file stays where it is. You can also drop one on the "
                                         "window.",
                          .verb = "Import",
                          .endings = endings_of(module),
                          .start = bench_->engine().scene().folder,
                          .chosen = [this](const fs::path& file) { import_chosen(file); }});
        }
    }

    void import_chosen(const fs::path& file) {
        if (!take_file(file)) {
            throw Error(fmt::format("{} is no glTF model and no sound", file.filename().string()));
        }
    }

    /// The folder of a file that is outside the roots becomes one more.
    void import_file(const fs::path& given, bool is_model) {
        const fs::path file = fs::absolute(given).lexically_normal();
        const Roots& roots = bench_->engine().kernel().roots;
        const bool is_inside = roots.contains(file);
        const std::string name =
            is_inside ? roots.name_for(file.string(), {}) : file.filename().string();
        if (!is_inside && roots.find(name)) {
            throw Error(
                fmt::format("the scene's folders have another {}; rename one of them", name));
        }
        add(is_model ? entity_of_model(file, name, roots.folders()) : entity_of_sound(file, name),
            is_inside ? fs::path() : file.parent_path());
    }

    void add(Value entity, fs::path folder = {}) {
        if (const std::string hindrance = why_not_edit(*bench_); !hindrance.empty()) {
            throw Error(hindrance);
        }
        const DVec3 ground = ground_at(bench_->engine(), bench_->focus_point());
        bench_->editing().add(placed_at(std::move(entity), ground), std::move(folder));
    }

    Workbench* bench_;
    FileDialog dialog_;
    std::vector<Prefab> prefabs_;
};

} // namespace

void open_add_menu() {
    ImGui::OpenPopupEx(popup_id());
}

std::unique_ptr<Panel> make_add_menu(Workbench& bench) {
    return std::make_unique<AddMenu>(bench);
}

} // namespace orrery::studio
