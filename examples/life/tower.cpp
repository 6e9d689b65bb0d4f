#include "tower.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace life {
namespace {

using namespace orrery;

constexpr float tower_width = 12;       ///< Metres, however many cells that is.
constexpr float layer_thickness = 0.6F; ///< In widths of a cell.
constexpr float cube_share = 0.9F;      ///< Of the room that its cell has.

/// They take 256 MiB in the driver. The layers below them are not drawn.
constexpr std::uint64_t most_cubes = 1U << 22U;

/// The colours go round once in this many generations, and by a part of that across the tower.
constexpr std::uint64_t generations_a_round = 320;
constexpr std::array<Vec3, 6> palette{{{0.02F, 0.10F, 0.80F},
                                       {0.35F, 0.03F, 0.75F},
                                       {0.95F, 0.04F, 0.25F},
                                       {1.00F, 0.50F, 0.03F},
                                       {0.25F, 0.80F, 0.20F},
                                       {0.01F, 0.55F, 0.70F}}};

std::uint32_t side_of(const Life& life) {
    return std::min(life.size, life.window);
}

float cell_width(std::uint32_t side) {
    return tower_width / static_cast<float>(side);
}

double height_of(std::uint64_t generation, std::uint32_t side) {
    return static_cast<double>(generation) * cell_width(side) * layer_thickness;
}

Color color_at(Vec3 place, std::uint64_t generation) {
    const float round = static_cast<float>(generation % generations_a_round) / generations_a_round +
                        (0.3F * place.x + 0.1F * place.z) / tower_width + 1;
    const float step = round * palette.size();
    const auto index = static_cast<std::size_t>(step);
    const float share = step - std::floor(step);
    const Vec3 mixed = palette[index % palette.size()] * (1 - share) +
                       palette[(index + 1) % palette.size()] * share;
    return {mixed.x, mixed.y, mixed.z};
}

Layer cut_layer(const Life& life, const Read<Cells>& cells) {
    Layer layer{.generation = life.generation, .side = side_of(life)};
    const std::uint32_t corner = (life.size - layer.side) / 2;
    const Grid grid(cells, life.size, corner);
    std::vector<std::uint64_t> words;
    words.reserve(std::size_t{layer.side} * parts_for(layer.side, strip_width));
    for (std::uint32_t y = 0; y < layer.side; ++y) {
        for (std::uint32_t x = 0; x < layer.side; x += strip_width) {
            words.push_back(grid.word_at(corner + x, corner + y) &
                            first_cells(std::min(strip_width, layer.side - x)));
            layer.population += static_cast<std::uint32_t>(std::popcount(words.back()));
        }
    }
    layer.cells = cells.world().store(std::span<const std::uint64_t>(words));
    return layer;
}

std::vector<MeshInstance> cubes_of(const Layer& layer, std::span<const std::uint64_t> words) {
    const float cell = cell_width(layer.side);
    const Vec3 scale = Vec3{cell, cell * layer_thickness, cell} * cube_share;
    const auto metres = [&](std::size_t cells) {
        return (static_cast<float>(cells) + 0.5F) * cell - tower_width / 2;
    };
    const std::uint32_t line_words = parts_for(layer.side, strip_width);
    std::vector<MeshInstance> cubes;
    for (std::size_t i = 0; i < words.size(); ++i) {
        for (std::uint64_t word = words[i]; word != 0; word &= word - 1) {
            const Vec3 place{metres(i % line_words * strip_width + std::countr_zero(word)), 0,
                             metres(i / line_words)};
            cubes.push_back(MeshInstance::at(place, color_at(place, layer.generation), {}, scale));
        }
    }
    return cubes;
}

} // namespace

void stack_layer(const Life& life, const Read<Cells>& cells, const Write<Layer>& layers) {
    std::vector<std::uint32_t> gone;
    layers.each([&](std::uint32_t row, const Layer& layer) {
        if (layer.generation >= life.generation ||
            life.generation - layer.generation >= life.layers || layer.side != side_of(life)) {
            gone.push_back(row);
        }
    });
    for (const std::uint32_t row : gone) {
        layers.erase(row);
    }
    if (life.layers > 0) {
        layers.put(life.generation % most_layers, cut_layer(life, cells));
    }
}

double top_of_tower(const Life& life) {
    return height_of(life.generation, side_of(life));
}

TowerView::TowerView(Host host, World world)
    : host_(host), layers_(world),
      feed_(host, [this](float /*lag*/) { update(); }, Access::of(layers_)) {}

void TowerView::update() {
    std::vector<Layer> layers;
    layers_.each([&](std::uint32_t /*row*/, const Layer& layer) { layers.push_back(layer); });
    std::ranges::sort(layers, std::greater(), &Layer::generation);

    std::map<std::uint64_t, Shown> before = std::exchange(shown_, {});
    std::uint64_t cubes = 0;
    for (const Layer& layer : layers) {
        cubes += layer.population;
        if (cubes > most_cubes) {
            break;
        }
        auto kept = before.extract(layer.generation);
        if (kept && kept.mapped().layer.cells.blob == layer.cells.blob &&
            kept.mapped().layer.side == layer.side) {
            shown_.insert(std::move(kept));
        } else if (layer.population > 0 && layer.side > 0) {
            shown_.emplace(layer.generation, upload(layer));
        }
    }
}

TowerView::Shown TowerView::upload(const Layer& layer) const {
    const std::vector cubes = cubes_of(layer, layers_.world().elements(layer.cells));
    const auto count = static_cast<std::uint32_t>(cubes.size());
    auto batch = std::make_unique<InstanceBatch>(host_, count);
    batch->write(0, cubes);
    batch->show(count, {0, height_of(layer.generation, layer.side), 0});
    return {layer, std::move(batch)};
}

} // namespace life
