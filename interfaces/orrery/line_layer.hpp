// A plugin's own layer of debug lines. The plugin lists `orr_renderer` in its `CanUse`.
#pragma once

#include <orrery/host.hpp>
#include <orrery/lines.hpp>
#include <orrery/renderer.hpp>
#include <orrery/world.hpp>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace orrery {

/// Offers the renderer a named layer, for as long as this lives. With no renderer it does nothing.
class LineLayer {
public:
    using Draw = std::function<void(std::vector<Line>& lines)>;

    /// `draw` adds its lines to an empty list, and `access` lists what it reads.
    LineLayer(Host host, std::string name, Draw draw, const Access& access = {})
        : renderer_(host.find<orr_renderer>()), name_(std::move(name)), draw_(std::move(draw)) {
        if (renderer_ != nullptr) {
            const orr_line_layer layer{sizeof layer, 0, to_abi(name_), access.abi(), &draw_, give};
            call(*renderer_, &orr_renderer::add_line_layer, &layer);
        }
    }
    LineLayer(const LineLayer&) = delete;
    LineLayer& operator=(const LineLayer&) = delete;
    ~LineLayer() {
        if (renderer_ != nullptr) {
            renderer_->remove_line_layer(renderer_, to_abi(name_));
        }
    }

private:
    static orr_status give(void* draw, const orr_line_sink* sink, orr_error* error) {
        return guard(error, [&] {
            std::vector<Line> lines;
            (*static_cast<Draw*>(draw))(lines);
            sink->add(sink->user, reinterpret_cast<const orr_line*>(lines.data()),
                      static_cast<std::uint32_t>(lines.size()));
        });
    }

    const orr_renderer* renderer_;
    std::string name_;
    Draw draw_;
};

} // namespace orrery
