// Shows warnings, errors and news over the view.
#pragma once

#include "widgets.hpp"

#include "editor/workbench.hpp"

#include <vector>

namespace orrery::studio {

class Notices {
public:
    /// An error stays until it is clicked or dismissed, and the others fade.
    void draw(std::vector<Workbench::Notice> arrived, ui::Area view);
    void dismiss_errors();

private:
    struct Shown {
        Workbench::Notice notice;
        double since;
        int id;
    };

    std::vector<Shown> shown_;
    int newest_id_ = 0;
};

} // namespace orrery::studio
