#include "generators.hpp"

#include "noise.hpp"
#include "tile_maps.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/recipe.hpp>

namespace orrery::streaming {
namespace {

constexpr std::int64_t farthest_chunk = 100'000'000;

Landscape read_landscape(const RecipeParameters& given, std::uint64_t seed) {
    const Landscape usual;
    return {.seed = seed,
            .wavelength = given.number("wavelength", usual.wavelength, 1.0, 1e6),
            .amplitude = given.number("amplitude", usual.amplitude, 0.0, 1e4),
            .octaves = given.number("octaves", usual.octaves, 1U, 12U),
            .gain = given.number("gain", usual.gain, 0.0, 1.0),
            .erosion = given.number("erosion", usual.erosion, 0.0, 100.0)};
}

/// The chunk that reaches from (x, z) * size to (x + 1, z + 1) * size. Heights are in metres.
const orr_heightfield* noise_heights(const Load& load) {
    const RecipeParameters given(load.parameters(), {"x", "z", "cells", "size", "wavelength",
                                                     "amplitude", "octaves", "gain", "erosion"});
    const auto x = given.number<std::int64_t>("x", 0, -farthest_chunk, farthest_chunk);
    const auto z = given.number<std::int64_t>("z", 0, -farthest_chunk, farthest_chunk);
    const std::uint32_t cells = given.number("cells", 32U, 1U, 2048U);
    const double size = given.number("size", 64.0, 0.01, 8192.0);
    const Landscape landscape = read_landscape(given, load.seed());

    const std::uint32_t lines = cells + 1;
    const std::span heights = load.allocate<float>(std::size_t{lines} * lines);
    for (std::uint32_t row = 0; row < lines; ++row) {
        for (std::uint32_t column = 0; column < lines; ++column) {
            heights[std::size_t{row} * lines + column] = static_cast<float>(landscape.height(
                grid_line(x, column, cells, size), grid_line(z, row, cells, size)));
        }
    }
    orr_heightfield& field = load.allocate<orr_heightfield>(1).front();
    field = {sizeof field, lines, lines, 0, heights.data()};
    return &field;
}

} // namespace

void add_generators(const Resources& resources) {
    resources.add_loader<noise_heights>("noise_heights");
    resources.add_loader<random_walk>("random_walk");
    resources.add_loader<rooms_and_corridors>("rooms");
}

} // namespace orrery::streaming
