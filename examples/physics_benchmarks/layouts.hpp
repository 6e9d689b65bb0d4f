// The bodies of the three physics benchmarks, as plain data that any engine can be given.
#pragma once

#include <orrery/math.hpp>

#include <cstdint>
#include <vector>

namespace orrery::layouts {

inline constexpr Vec3 gravity{0, -9.81F, 0};
inline constexpr float density = 1000;
inline constexpr float friction = 0.5F;
inline constexpr float step_seconds = 1.0F / 60;

/// A box along the world's axes or, if it has a radius, a sphere.
struct Solid {
    Vec3 position;
    Vec3 half_extents{0.5F, 0.5F, 0.5F};
    float radius = 0;
    Vec3 velocity;
    std::uint32_t layer = 0; ///< Of the grid that it starts in, from the bottom.

    [[nodiscard]] bool is_sphere() const { return radius > 0; }
};

struct Layout {
    std::vector<Solid> statics; ///< The floor comes first.
    std::vector<Solid> bodies;  ///< From the bottom layer up.
    float restitution = 0;
};

/// How many bodies start along X, Z and Y.
struct Grid {
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    std::uint32_t layers = 0;
};

inline constexpr std::uint32_t pyramid_layers = 15;
inline constexpr Grid pile_grid{20, 20, 10};
inline constexpr Grid rain_grid{25, 25, 16};

/// Numbers from -1 to 1, by a generator that is short enough to repeat in any engine's benchmark.
class Draws {
public:
    float next() {
        state_ = state_ * 1664525U + 1013904223U;
        return static_cast<float>(state_ >> 8U) / 0x1p23F - 1;
    }

private:
    std::uint32_t state_ = 12345;
};

/// Calls `visit` with the layer, column and row of each cell, and the cell's place from the middle.
template <class Visit> void each_cell(Grid grid, const Visit& visit) {
    const auto from_middle = [](std::uint32_t index, std::uint32_t count) {
        return static_cast<float>(index) - static_cast<float>(count - 1) / 2;
    };
    for (std::uint32_t layer = 0; layer < grid.layers; ++layer) {
        for (std::uint32_t column = 0; column < grid.columns; ++column) {
            for (std::uint32_t row = 0; row < grid.rows; ++row) {
                visit(layer, column, row,
                      Vec3{from_middle(column, grid.columns), static_cast<float>(layer),
                           from_middle(row, grid.rows)});
            }
        }
    }
}

/// A floor and four walls, 2 thick, whose inner faces are at ±x and ±z.
inline std::vector<Solid> pit(float x, float z, float height) {
    const float middle = height / 2;
    return {{{0, -1, 0}, {x + 2, 1, z + 2}},
            {{x + 1, middle, 0}, {1, middle, z + 2}},
            {{-x - 1, middle, 0}, {1, middle, z + 2}},
            {{0, middle, z + 1}, {x + 2, middle, 1}},
            {{0, middle, -z - 1}, {x + 2, middle, 1}}};
}

inline Layout pyramid(std::uint32_t layers = pyramid_layers) {
    Layout layout{.statics = {{{0, -1, 0}, {50, 1, 50}}}};
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
        const std::uint32_t side = layers - layer;
        each_cell({side, side, 1}, [&](std::uint32_t, std::uint32_t, std::uint32_t, Vec3 cell) {
            const Vec3 position{cell.x * 1.05F, 0.5F + static_cast<float>(layer), cell.z * 1.05F};
            layout.bodies.push_back({.position = position, .layer = layer});
        });
    }
    return layout;
}

inline Layout pile(Grid grid = pile_grid) {
    const auto reach = [](std::uint32_t count) {
        return static_cast<float>(count) * 0.625F + 0.5F;
    };
    Layout layout{
        .statics = pit(reach(grid.columns), reach(grid.rows), 3 * static_cast<float>(grid.layers))};
    Draws draws;
    each_cell(grid, [&](std::uint32_t layer, std::uint32_t column, std::uint32_t row, Vec3 cell) {
        const float stagger = layer % 2 == 1 ? 0.3F : -0.3F;
        const float x = cell.x * 1.25F + stagger + 0.1F * draws.next();
        const float z = cell.z * 1.25F + stagger + 0.1F * draws.next();
        layout.bodies.push_back({.position = {x, 1 + 1.5F * cell.y, z},
                                 .radius = (layer + column + row) % 2 == 0 ? 0 : 0.5F,
                                 .layer = layer});
    });
    return layout;
}

inline Layout rain(Grid grid = rain_grid) {
    const float reach_x = 2 * static_cast<float>(grid.columns);
    const float reach_z = 2 * static_cast<float>(grid.rows);
    const float height = 12 + 3 * static_cast<float>(grid.layers);
    Layout layout{.statics = pit(reach_x, reach_z, height), .restitution = 0.6F};
    layout.statics.push_back({{0, height + 1, 0}, {reach_x + 2, 1, reach_z + 2}});

    Draws draws;
    each_cell(grid, [&](std::uint32_t layer, std::uint32_t, std::uint32_t, Vec3 cell) {
        const Vec3 jitter{draws.next(), draws.next(), draws.next()};
        const Vec3 heading{draws.next(), draws.next(), draws.next()};
        layout.bodies.push_back(
            {.position = Vec3{cell.x * 3.8F, 5 + 3 * cell.y, cell.z * 3.8F} + jitter,
             .radius = 0.25F,
             .velocity = 5.0F * heading,
             .layer = layer});
    });
    return layout;
}

} // namespace orrery::layouts
