#pragma once

#include <orrery/abi/renderer.h>
#include <orrery/fields.hpp>
#include <orrery/interface.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

ORRERY_INTERFACE(orr_renderer, ORR_RENDERER_ID);

namespace orrery {

/// Three bytes a pixel (sRGB), top row first.
struct Picture {
    orr_size size{};
    std::vector<std::uint8_t> pixels;
};

/// The nearest surface at a pixel. <orrery/abi/renderer.h> describes the members.
struct PickHit {
    Entity entity;
    DVec3 point;
    float distance = 0;
    std::uint32_t instance = 0;
    std::uint64_t batch = 0;
};

/// A box round what is drawn of an entity. <orrery/abi/renderer.h> describes the members.
struct DrawnBox {
    Entity entity;
    DVec3 origin;
    DVec3 centre;
    std::array<Vec3, 3> half_edges{};
    std::uint32_t padding = 0;
};
static_assert(sizeof(DrawnBox) == sizeof(orr_drawn_box));

/// What a host does with the renderer, between ticks.
class Renderer {
public:
    explicit Renderer(const orr_renderer& renderer) : renderer_(&renderer) {}

    void look_through(Entity camera) const { renderer_->look_through(renderer_, to_abi(camera)); }

    void steer(orr_steering steering) const {
        steering.struct_size = sizeof steering;
        renderer_->steer(renderer_, &steering);
    }

    void set_orbit(orr_orbit orbit) const {
        orbit.struct_size = sizeof orbit;
        call(*renderer_, &orr_renderer::set_orbit, &orbit);
    }

    [[nodiscard]] std::optional<orr_viewpoint> last_view() const {
        orr_viewpoint seen{};
        return renderer_->last_view(renderer_, &seen) ? std::optional(seen) : std::nullopt;
    }

    /// One for each entity.
    [[nodiscard]] std::vector<DrawnBox> drawn_boxes(std::span<const Entity> entities) const {
        std::vector<DrawnBox> boxes(entities.size());
        renderer_->drawn_boxes(renderer_, reinterpret_cast<const orr_entity*>(entities.data()),
                               static_cast<std::uint32_t>(entities.size()),
                               reinterpret_cast<orr_drawn_box*>(boxes.data()));
        return boxes;
    }

    void hide(std::span<const Entity> entities) const {
        renderer_->hide(renderer_, reinterpret_cast<const orr_entity*>(entities.data()),
                        static_cast<std::uint32_t>(entities.size()));
    }

    [[nodiscard]] Picture capture(orr_size size, float lag = 0) const {
        Picture picture{size, std::vector<std::uint8_t>(std::size_t{3} * size.width * size.height)};
        const orr_capture request{sizeof request, lag, size, picture.pixels.data()};
        call(*renderer_, &orr_renderer::capture, &request);
        return picture;
    }

    /// What a capture of `size` shows at a pixel, from the top left. With no size, the window.
    [[nodiscard]] std::optional<PickHit> pick(std::uint32_t x, std::uint32_t y, orr_size size = {},
                                              float lag = 0) const {
        const orr_pick request{sizeof request, lag, size, x, y};
        orr_pick_hit hit{};
        bool found = false;
        call(*renderer_, &orr_renderer::pick, &request, &hit, &found);
        return found ? std::optional(std::bit_cast<PickHit>(hit)) : std::nullopt;
    }

    [[nodiscard]] orr_draw_counts draw_counts() const { return renderer_->draw_counts(renderer_); }

    void show_lines(std::string_view layer, bool shown = true) const {
        call(*renderer_, &orr_renderer::show_lines, to_abi(layer), shown);
    }

    [[nodiscard]] std::optional<orr_line_layer_status> line_layer_at(std::uint32_t index) const {
        orr_line_layer_status status{};
        const bool found = renderer_->line_layer_at(renderer_, index, &status);
        return found ? std::optional(status) : std::nullopt;
    }

private:
    const orr_renderer* renderer_;
};

} // namespace orrery
