// A part of the studio's window. Each is in a file of panels/.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace orrery::studio {

class Workbench;

/// What one of its calls throws becomes a notice.
class Panel {
public:
    Panel() = default;
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;
    virtual ~Panel() = default;

    /// For the viewport alone: before the renderer draws, and outside ImGui's frame.
    virtual void before_picture() {}

    /// Fills the current ImGui window, while the panel is in front.
    virtual void draw() {}

    /// On each frame after all have been drawn, outside any window: for keys, pop-ups and work that
    /// is done in slices.
    virtual void update() {}

    /// Adds its items to a menu of the bar: "File", "Edit", "Add", "View", "Run" or "Help".
    virtual void add_to_menu(std::string_view /*menu*/) {}

    /// Returns whether it took a file that was dropped on the window.
    virtual bool take_file(const std::filesystem::path& /*file*/) { return false; }
};

/// On the left.
std::unique_ptr<Panel> make_playground_panel(Workbench& bench);
std::unique_ptr<Panel> make_entities_panel(Workbench& bench);

/// On the right.
std::unique_ptr<Panel> make_properties_panel(Workbench& bench);
std::unique_ptr<Panel> make_world_panel(Workbench& bench);

/// Below. The timeline is always in view, over the others.
std::unique_ptr<Panel> make_timeline_panel(Workbench& bench);
std::unique_ptr<Panel> make_history_panel(Workbench& bench);
std::unique_ptr<Panel> make_modules_panel(Workbench& bench);
std::unique_ptr<Panel> make_profile_panel(Workbench& bench);
std::unique_ptr<Panel> make_log_panel(Workbench& bench);

/// Its window is clear, and lies exactly over the renderer's picture.
std::unique_ptr<Panel> make_viewport(Workbench& bench);

/// These have no place of their own.
std::unique_ptr<Panel> make_scene_menu(Workbench& bench);
std::unique_ptr<Panel> make_edit_menu(Workbench& bench);
std::unique_ptr<Panel> make_add_menu(Workbench& bench);
std::unique_ptr<Panel> make_tour(Workbench& bench);

} // namespace orrery::studio
