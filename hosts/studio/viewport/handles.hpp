// The handles on the selection: drawing them, and editing the world while one is dragged.
#pragma once

#include "arrange.hpp"
#include "tool_strip.hpp"

namespace orrery::studio {

class Handles {
public:
    /// On the selection's primary, if that can be moved. `pointer` lights up the handle under it.
    void draw(const ViewFrame& frame, const ToolChoice& choice, std::optional<Spot> pointer);

    /// Among those last drawn.
    [[nodiscard]] std::optional<Handle> at(Spot spot) const;

    /// A drag ends with `finish` or `cancel`, or by itself if the world is replaced or refuses it.
    void begin(const ViewFrame& frame, Handle handle, Spot from);
    void drag_to(const ViewFrame& frame, Spot to, const std::optional<Steps>& steps);
    void finish(const ViewFrame& frame);
    void cancel(const ViewFrame& frame);

private:
    struct Drag {
        Handle handle;
        HandleFrame frame;
        Sight sight; ///< As it began, since the camera may follow what is dragged.
        Spot from;
        std::vector<Placed> entities;
        WorldStamp stamp;
        Dragged now;
    };

    static void apply(const ViewFrame& frame, Drag& drag);
    static void draw_drag(const ViewFrame& frame, const Drag& drag);

    HandleFrame frame_;
    std::vector<HandleShape> shapes_;
    std::optional<Drag> drag_;
};

} // namespace orrery::studio
