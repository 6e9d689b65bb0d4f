// Lays the panels out round the view, under the menu bar.
#pragma once

#include "notices.hpp"
#include "panel.hpp"
#include "toolkit.hpp"

#include <memory>
#include <string>
#include <vector>

namespace orrery::studio {

class Desk {
public:
    Desk(Window& window, Landmarks& landmarks, Workbench& bench);

    /// Whether the window has room for the panels, and they are wanted.
    [[nodiscard]] bool is_shown() const;
    void set_wanted(bool wanted) { is_wanted_ = wanted; }

    /// Returns whether the game and the studio's plain keys should have the event too.
    bool feed(const WindowEvent& event);

    /// Tells the window where the renderer should draw. It comes before the picture.
    void place_view();

    /// After the picture.
    void draw(float seconds);

private:
    struct Tab {
        const char* title;
        std::unique_ptr<Panel> panel;
    };

    /// In the window's coordinates.
    struct Layout {
        ui::Area left, right, timeline, drawer, view;
    };

    [[nodiscard]] Layout layout() const;
    void draw_menu_bar();
    void add_view_items();
    void draw_status();
    void draw_tabs(const char* name, ui::Area area, std::vector<Tab>& tabs);
    void draw_inside(Panel& panel, bool is_fixed);
    void draw_splitters(const Layout& areas);
    void guarded(const std::function<void()>& part);
    void take_file(const std::filesystem::path& file);

    Window* window_;
    Workbench* bench_;
    Toolkit toolkit_;
    Notices notices_;
    std::vector<Tab> left_;
    std::vector<Tab> right_;
    std::vector<Tab> drawer_;
    std::unique_ptr<Panel> timeline_;
    std::unique_ptr<Panel> viewport_;
    std::vector<std::unique_ptr<Panel>> placeless_;
    std::vector<Panel*> all_;

    /// In lines of text.
    float left_width_ = 17;
    float right_width_ = 21;
    float drawer_height_ = 13;
    bool is_drawer_open_ = false;
    std::string wished_panel_;
    bool is_wanted_ = true;
    bool was_shown_ = false;
    bool is_over_view_ = true;

    /// The status changes a few times a second, so that it can be read and costs few hashes.
    std::string status_;
    std::string hash_;
    float status_age_ = 1;
    int frames_counted_ = 0;
    float frames_per_second_ = 0;
};

} // namespace orrery::studio
