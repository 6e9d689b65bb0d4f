// Marks the selection in the view.
#pragma once

#include "extents.hpp"

#include <span>

namespace orrery::studio {

class Outlines {
public:
    /// The last is the primary. A large selection has one box round it all.
    void draw(const ViewFrame& frame, std::span<const Entity> selected);

private:
    void measure_a_slice(const ViewFrame& frame, std::span<const Entity> selected);

    Extent whole_;
    Extent growing_;
    std::size_t measured_ = 0;
    std::pair<std::size_t, Entity> selection_; ///< Its size and its primary.
};

} // namespace orrery::studio
