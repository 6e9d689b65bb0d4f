// Opening and saving, and the questions that keep work from being lost.
#include "editor/workbench.hpp"
#include "ui/file_dialog.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include "timeline/save.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

namespace orrery::studio {
namespace {

namespace fs = std::filesystem;

/// Begins a question over the whole window. `EndPopup` ends it.
bool begin_question(const char* title, bool is_asked) {
    if (is_asked && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        ImGui::OpenPopup(title);
    }
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({ui::em(27), 0});
    return ImGui::BeginPopupModal(title, nullptr,
                                  ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

bool answer(const char* label) {
    ImGui::SameLine();
    const bool is_pressed = ImGui::Button(label, {ui::em(6), 0});
    ui::landmark(label);
    return is_pressed;
}

class SceneMenu final : public Panel {
public:
    explicit SceneMenu(Workbench& bench) : bench_(&bench) {
        bench.later([this] { draft_ = bench_->open_scene().draft(); });
    }

    void add_to_menu(std::string_view menu) override {
        if (menu != "File") {
            return;
        }
        const bool has_scene = bench_->open_scene().document() != nullptr;
        if (ui::menu_item("New scene", "Ctrl+N")) {
            make_new();
        }
        if (ui::menu_item("Open…", "Ctrl+O")) {
            ask_what_to_open();
        }
        add_built_in_scenes();
        ImGui::Separator();
        if (ui::menu_item("Save the starting scene", "Ctrl+S", has_scene)) {
            save_scene(false);
        }
        ui::tooltip("The world at tick 0, as a TOML file to read and edit.");
        if (ui::menu_item("Save the starting scene as…", "Ctrl+Shift+S", has_scene)) {
            save_scene(true);
        }
        if (ui::menu_item("Save this moment…")) {
            save_moment();
        }
        ui::tooltip("The whole world as it is now, as a save to go on from.");
        ImGui::Separator();
        if (ui::menu_item("Quit", "Ctrl+Q")) {
            bench_->wishes().quit = true;
        }
    }

    void update() override {
        constexpr ImGuiKeyModFlags control = ImGuiKeyModFlags_Ctrl;
        const bool has_scene = bench_->open_scene().document() != nullptr;
        if (ui::shortcut(GLFW_KEY_N, control)) {
            make_new();
        } else if (ui::shortcut(GLFW_KEY_O, control)) {
            ask_what_to_open();
        } else if (has_scene && ui::shortcut(GLFW_KEY_S, control)) {
            save_scene(false);
        } else if (has_scene && ui::shortcut(GLFW_KEY_S, control | ImGuiKeyModFlags_Shift)) {
            save_scene(true);
        }
        if (std::exchange(bench_->wishes().quit, false) || ui::shortcut(GLFW_KEY_Q, control)) {
            leave_scene([this] { bench_->session().quit(); });
        }
        if (const std::string name = std::exchange(bench_->wishes().open, {}); !name.empty()) {
            open(name);
        }
        files_.update();
        ask_about_run();
        ask_about_unsaved_work();
        ask_about_draft();
    }

    bool take_file(const fs::path& file) override {
        std::error_code ignored;
        const bool opens = file.extension() == ".toml" || file.extension() == ".orsave" ||
                           file.extension() == ".orrec" || fs::is_directory(file, ignored);
        if (opens) {
            open(file);
        }
        return opens;
    }

private:
    void add_built_in_scenes() {
        const bool is_open = ImGui::BeginMenu("Built-in scenes");
        if (!is_open) {
            ui::landmark("Built-in scenes");
            return;
        }
        for (const std::string& name : built_in_scenes()) {
            if (ui::menu_item(name)) {
                open(name);
            }
        }
        ImGui::EndMenu();
    }

    /// Does `deed` between frames, once any unsaved work is saved or given up.
    void leave_scene(std::function<void()> deed) {
        if (bench_->editing().has_unsaved_commands()) {
            after_asking_about_run_ = std::move(deed);
        } else {
            leave_document(std::move(deed));
        }
    }

    void leave_document(std::function<void()> deed) {
        bench_->has_unsaved_changes() ? void(after_asking_ = std::move(deed))
                                      : bench_->later(std::move(deed));
    }

    void take_up(OpenScene scene) {
        bench_->open(std::move(scene));
        draft_ = bench_->open_scene().draft();
    }

    void make_new() {
        leave_scene([this] { take_up(OpenScene::untitled(bench_->options_for("").modules)); });
    }

    /// A scene starts to run, and a save or a recording waits.
    void open(const std::string& name) {
        leave_scene([this, name] {
            take_up(OpenScene(bench_->options_for(name)));
            if (bench_->scene() != nullptr && !draft_) {
                bench_->session().resume();
            }
        });
    }

    [[nodiscard]] fs::path folder() const { return bench_->open_scene().file().parent_path(); }

    void ask_what_to_open() {
        files_.open({.title = "Open",
                     .explanation = "A scene (.toml), a save (.orsave) or a recording (.orrec).",
                     .verb = "Open",
                     .endings = {".toml", ".orsave", ".orrec"},
                     .start = folder(),
                     .chosen = [this](const fs::path& file) { open(file); }});
    }

    void save_scene(bool asks_where, const std::function<void()>& then = {}) {
        const auto write = [this, then](const fs::path& file) {
            bench_->later([this, then, file] {
                bench_->save_scene(file);
                if (then) {
                    then();
                }
            });
        };
        const OpenScene& scene = bench_->open_scene();
        if (!asks_where && !scene.file().empty() && !scene.has_changed_on_disk()) {
            write(scene.file());
            return;
        }
        files_.open(
            {.title = "Save the starting scene",
             .explanation = scene.has_changed_on_disk()
                                ? "Another program has changed the file since it was opened. Give "
                                  "another name, or replace what that wrote."
                                : "The world at tick 0, as TOML. What happened after that, your "
                                  "later edits too, is not in it.",
             .verb = "Save",
             .endings = {".toml"},
             .start = scene.file().empty() ? fs::path(scene.title() + ".toml") : scene.file(),
             .writes = true,
             .chosen = write});
    }

    void save_moment(const std::function<void()>& then = {}) {
        bench_->session().online() ? void() : bench_->session().pause();
        const std::uint64_t tick = bench_->engine().tick();
        files_.open(
            {.title = "Save this moment",
             .explanation = fmt::format(
                 "The whole world at tick {}, to go on from. It is no scene to edit.", tick),
             .verb = "Save",
             .endings = {".orsave"},
             .start = folder() / fmt::format("{}-{}.orsave", bench_->open_scene().title(), tick),
             .writes = true,
             .chosen = [this, then](const fs::path& file) {
                 bench_->later([this, then, file] {
                     write_save(bench_->engine(), file);
                     bench_->editing().note_run_saved();
                     bench_->notify(LogLevel::info,
                                    fmt::format("Saved tick {} as {}", bench_->engine().tick(),
                                                file.string()));
                     if (then) {
                         then();
                     }
                 });
             }});
    }

    void ask_about_run() {
        if (!begin_question("Edits in this run", after_asking_about_run_ != nullptr)) {
            return;
        }
        ui::wrapped("You have edited entities in this run, and those edits are no part of the "
                    "starting scene. Save this moment, to go on from it later?");
        ImGui::Spacing();
        const bool saves = ui::main_button("Save", {ui::em(6), 0});
        const bool discards = answer("Discard");
        if (saves || discards || answer("Cancel") || ImGui::IsKeyPressed(GLFW_KEY_ESCAPE, false)) {
            const auto go_on = [this, deed = std::exchange(after_asking_about_run_, nullptr)] {
                leave_document(deed);
            };
            if (saves) {
                save_moment(go_on);
            } else if (discards) {
                go_on();
            }
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }

    void ask_about_unsaved_work() {
        if (!begin_question("Unsaved changes", after_asking_ != nullptr)) {
            return;
        }
        ui::wrapped(fmt::format("The scene \"{}\" has changes that are not saved.",
                                bench_->open_scene().title()));
        ImGui::Spacing();
        const bool saves = ui::main_button("Save", {ui::em(6), 0});
        const bool discards = answer("Discard");
        if (saves || discards || answer("Cancel") || ImGui::IsKeyPressed(GLFW_KEY_ESCAPE, false)) {
            const std::function<void()> deed = std::exchange(after_asking_, nullptr);
            if (saves) {
                save_scene(false, deed);
            } else if (discards) {
                bench_->later([deed, scene = bench_->open_scene()] { discard(scene, deed); });
            }
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }

    /// If the next scene fails to open, this one stays, and so must its draft.
    static void discard(const OpenScene& scene, const std::function<void()>& deed) {
        scene.discard_draft();
        try {
            deed();
        } catch (const Error&) {
            scene.keep_draft();
            throw;
        }
    }

    void restore(const SceneDocument& draft) {
        bench_->editing().replace_document("restore", draft);
        bench_->later([this] {
            if (!bench_->has_unsaved_changes()) {
                bench_->notify(LogLevel::error,
                               "the unsaved work does not load, and is kept as " +
                                   bench_->open_scene().set_draft_aside().string());
            }
        });
    }

    void ask_about_draft() {
        if (!begin_question("Unsaved work was found", draft_.has_value())) {
            return;
        }
        ui::wrapped(fmt::format("The studio last ended with changes to \"{}\" that were not saved.",
                                bench_->open_scene().title()));
        ImGui::Spacing();
        const bool restores = ui::main_button("Restore", {ui::em(6), 0});
        if (restores || answer("Discard")) {
            restores ? restore(*draft_) : bench_->open_scene().discard_draft();
            draft_.reset();
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }

    Workbench* bench_;
    FileDialog files_;
    std::function<void()> after_asking_about_run_;
    std::function<void()> after_asking_;
    std::optional<SceneDocument> draft_;
};

} // namespace

std::unique_ptr<Panel> make_scene_menu(Workbench& bench) {
    return std::make_unique<SceneMenu>(bench);
}

} // namespace orrery::studio
