// Scenes and readings for the tests of sprites, particles and the HUD.
#pragma once

#include "stage.hpp"

#include <orrery/components/overlays.hpp>
#include <orrery/image.hpp>

namespace orrery::test {

using Rgb = std::array<int, 3>;

inline constexpr Rgb black{0, 0, 0};
inline constexpr Rgb white{255, 255, 255};
inline constexpr Rgb pure_red{255, 0, 0};
inline constexpr Rgb pure_green{0, 255, 0};
inline constexpr Rgb pure_blue{0, 0, 255};

inline std::string with(const std::string& components) {
    return "\n[[entity]]\n" + components + '\n';
}

/// `camera`, and a black backdrop behind all else.
inline const std::string night =
    camera + with("transform.position = [0, 0, -30]\n"
                  "sprite = { tiles = [900, 900], color = [0, 0, 0], order = -100 }");

/// Each pixel of "recipe:atlas", which has 12x8, is unlike the others.
inline Rgb atlas_pixel(int x, int y) {
    return {10 + 20 * x, 15 + 30 * y, (x + y) % 2 * 200 + 3};
}

inline const orr_rgba_image* make_atlas(const Load& load) {
    const NewImage image(load, 12, 8);
    for (int y = 0; y < 8; ++y) {
        for (int x = 0; x < 12; ++x) {
            const auto byte = [&](int i) {
                return static_cast<std::uint8_t>(atlas_pixel(x, y)[i]);
            };
            image.set(x, y, {byte(0), byte(1), byte(2), 255});
        }
    }
    return image.result();
}

/// "recipe:halves" has 32x16 pixels: a red square, and a green one that is half clear.
inline const orr_rgba_image* make_halves(const Load& load) {
    const NewImage image(load, 32, 16);
    for (std::size_t i = 0; i < image.pixels().size(); ++i) {
        image.pixels()[i] = i % 32 < 16 ? orr_pixel{255, 0, 0, 255} : orr_pixel{0, 255, 0, 128};
    }
    return image.result();
}

inline void add_images(Setup& setup) {
    setup.resources().add_loader<make_atlas>("atlas");
    setup.resources().add_loader<make_halves>("halves");
}

/// A stage at night, with the two recipes.
class OverlayStage {
    InlineModule game_;

public:
    explicit OverlayStage(const std::string& scene, const TemporaryFolder* files = nullptr,
                          std::function<void(Setup&)> start = add_images)
        : game_("game", std::move(start)), stage(night + scene, files, &game_) {}

    [[nodiscard]] Picture shoot(orr_size size = {side, side}, float lag = 0) const {
        return stage.renderer.capture(size, lag);
    }
    void set(const std::string& assignment) { test::set(stage.engine, assignment); }
    void step_to(std::uint64_t tick) { step(stage.engine, tick - stage.engine.tick()); }

    Stage stage;
};

inline Rgb pixel_of(const Picture& picture, int x, int y) {
    const auto* color = &picture.pixels.at(3 * (std::size_t{picture.size.width} * y + x));
    return {color[0], color[1], color[2]};
}

/// Calls `visit(x, y)` for each pixel that is not black.
template <class Visit> void each_lit(const Picture& picture, const Visit& visit) {
    for (int y = 0; std::cmp_less(y, picture.size.height); ++y) {
        for (int x = 0; std::cmp_less(x, picture.size.width); ++x) {
            if (pixel_of(picture, x, y) != black) {
                visit(x, y);
            }
        }
    }
}

/// Left, top, right and bottom, of which the last two lie just outside. Zeros if all is black.
using PixelBox = std::array<int, 4>;

inline PixelBox lit_box(const Picture& picture) {
    std::optional<PixelBox> box;
    each_lit(picture, [&](int x, int y) {
        const auto [left, top, right, bottom] = box.value_or(PixelBox{x, y, x, y});
        box = {std::min(left, x), std::min(top, y), std::max(right, x + 1),
               std::max(bottom, y + 1)};
    });
    return box.value_or(PixelBox{});
}

inline auto is_near(PixelBox box, double pixels) {
    return testing::Pointwise(testing::DoubleNear(pixels), box);
}

} // namespace orrery::test
