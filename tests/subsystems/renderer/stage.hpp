// An engine with a renderer, and pictures that are read in metres.
#pragma once

#include "graphics/offscreen_context.hpp"
#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <orrery/renderer.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace orrery::test {

inline constexpr std::uint32_t side = 80;

/// It sees the plane z = 0 from -5 to 5, at eight pixels a metre.
inline const std::string camera = R"(
[[entity]]
name = "camera"
transform = { position = [0, 0, 10] }
camera = { field_of_view = 0.9272952 }
)";

/// Its front face lies in the plane z = 0.
inline const std::string red_box = R"(
[[entity]]
name = "box"
transform = { position = [0, 0, -0.05] }
collider = { shape = "box", half_extents = [1, 1, 0.05] }
model = { color = [0.5, 0, 0] }
)";

/// A picture, read by the places in the plane z = 0 that `camera` shows.
struct Shot : Picture {
    [[nodiscard]] std::array<int, 3> at(float x, float y) const {
        const auto pixel =
            static_cast<std::size_t>((5 - y) * 8) * side + static_cast<std::size_t>((5 + x) * 8);
        return {pixels[3 * pixel], pixels[3 * pixel + 1], pixels[3 * pixel + 2]};
    }

    [[nodiscard]] float linear_red(float x, float y) const {
        return std::pow((static_cast<float>(at(x, y)[0]) / 255 + 0.055F) / 1.055F, 2.4F);
    }

    /// The box around the red pixels, in metres: left, right, bottom, top. Empty if there are none.
    [[nodiscard]] std::vector<float> red_extent() const {
        std::vector<float> xs;
        std::vector<float> ys;
        for (std::uint32_t pixel = 0; pixel < side * side; ++pixel) {
            const auto* color = &pixels[std::size_t{3} * pixel];
            if (color[0] > 2 * std::max(color[1], color[2])) {
                const std::uint32_t row = pixel / side;
                xs.push_back(static_cast<float>(pixel % side) / 8 - 5);
                ys.push_back(5 - static_cast<float>(row) / 8);
            }
        }
        if (xs.empty()) {
            return {};
        }
        return {std::ranges::min(xs), std::ranges::max(xs) + 0.125F, std::ranges::min(ys) - 0.125F,
                std::ranges::max(ys)};
    }
};

/// A pixel on an edge may count either way.
inline auto spans(float left, float right, float bottom, float top) {
    return testing::Pointwise(testing::FloatNear(0.16F), std::vector{left, right, bottom, top});
}

inline auto is_about(int red, int green, int blue) {
    return testing::Pointwise(testing::DoubleNear(3), std::array{red, green, blue});
}

class Stage {
    OffscreenContext context_;

public:
    explicit Stage(const std::string& scene, const TemporaryFolder* files = nullptr,
                   const InlineModule* game = nullptr)
        : engine(game != nullptr ? game->in(options(scene, files)) : options(scene, files)),
          renderer(*engine.find<orr_renderer>()) {}

    [[nodiscard]] Shot shoot(float lag = 0) const { return {renderer.capture({side, side}, lag)}; }

    std::vector<std::string> warnings;
    Engine engine;
    Renderer renderer;

private:
    EngineOptions options(const std::string& scene, const TemporaryFolder* files) {
        EngineOptions options = options_for(scene);
        options.scene.folder = files != nullptr ? files->path() : options.scene.folder;
        options.roles = {"renderer"};
        options.interfaces = {{ORR_GL_ID, &context_.abi()}};
        options.log = [this](LogLevel level, std::string_view, std::string_view text) {
            if (level >= LogLevel::warning) {
                warnings.emplace_back(text);
            }
        };
        return options;
    }
};

} // namespace orrery::test
