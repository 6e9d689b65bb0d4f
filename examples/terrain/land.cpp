#include "land.hpp"

#include "painted_mesh.hpp"

#include <orrery/abi/random.h>
#include <orrery/recipe.hpp>

namespace terrain {
namespace {

using namespace orrery;

constexpr int cells = 32;
constexpr int lines = cells + 1;
constexpr double deepest = 1.5;

/// Value noise from -1 to 1. Each layer's lattice is slanted in its own way, so that none shows.
double noise(std::uint64_t seed, std::uint32_t layer, double wavelength, double x, double z) {
    const double slant = 0.3 + 0.27 * layer;
    const double scale = 1 / (wavelength * std::sqrt(1 + slant * slant));
    const double u = std::clamp((x + slant * z) * scale, -1e15, 1e15);
    const double v = std::clamp((z - slant * x) * scale, -1e15, 1e15);
    const auto below = [](double where) {
        const auto whole = static_cast<std::int64_t>(where);
        return static_cast<double>(whole) > where ? whole - 1 : whole;
    };
    const auto corner = [&](int right, int down) -> double {
        const std::uint64_t column = orr_splitmix64(orr_splitmix64(seed, layer), below(u) + right);
        return 2 * orr_random_unit(orr_splitmix64(column, below(v) + down)) - 1;
    };
    const auto ease = [&](double from, double to, double where) {
        const double part = where - static_cast<double>(below(where));
        return from + (to - from) * part * part * (3 - 2 * part);
    };
    return ease(ease(corner(0, 0), corner(1, 0), u), ease(corner(0, 1), corner(1, 1), u), v);
}

/// One chunk's lattice, whose lines may be asked for beyond its edges.
class Patch {
public:
    explicit Patch(const Load& load) : seed_(load.seed()) {
        const RecipeParameters given(load.parameters(), {"x", "z", "size"});
        constexpr std::int64_t farthest = 100'000'000;
        column_ = cells * given.number<std::int64_t>("x", 0, -farthest, farthest);
        row_ = cells * given.number<std::int64_t>("z", 0, -farthest, farthest);
        step_ = given.number("size", 64.0, 1.0, 8192.0) / cells;
    }

    [[nodiscard]] float height(int column, int row) const {
        return static_cast<float>(land_height(seed_, x(column), z(row)));
    }

    /// From the chunk's centre.
    [[nodiscard]] Vec3 position(int column, int row) const {
        return narrow(
            {(column - cells / 2.0) * step_, height(column, row), (row - cells / 2.0) * step_});
    }

    [[nodiscard]] Vec3 normal(int column, int row) const {
        return normalize(Vec3{height(column - 1, row) - height(column + 1, row),
                              static_cast<float>(2 * step_),
                              height(column, row - 1) - height(column, row + 1)});
    }

    [[nodiscard]] Color color(int column, int row, float height, Vec3 normal) const {
        const auto patches = [&](std::uint32_t layer, double wavelength) {
            return static_cast<float>(noise(seed_, layer, wavelength, x(column), z(row)));
        };
        const float mottle = patches(5, 4);
        Color color = blend({0.075F, 0.2F, 0.03F}, {0.2F, 0.33F, 0.04F},
                            0.5F + 0.6F * patches(6, 30) + 0.15F * mottle);
        color = blend(color, {0.46F, 0.38F, 0.08F},
                      1.4F * patches(7, 70) + height / 30 - 0.6F + 0.12F * mottle);
        color = blend(color, {0.24F, 0.11F, 0.24F},
                      std::min(3 * patches(8, 22) + mottle - 1.9F, (height - 5) / 6));
        color = blend(color, {0.26F, 0.22F, 0.16F}, (0.86F - normal.y + 0.03F * mottle) * 10);
        color = blend(color, {0.5F, 0.42F, 0.24F}, (0.5F - height + 0.15F * mottle) * 2.5F);
        return blend(color, {0.01F, 0.09F, 0.13F}, -height * 1.3F);
    }

private:
    [[nodiscard]] double x(int column) const {
        return static_cast<double>(column_ + column) * step_;
    }
    [[nodiscard]] double z(int row) const { return static_cast<double>(row_ + row) * step_; }

    std::uint64_t seed_;
    std::int64_t column_;
    std::int64_t row_;
    double step_;
};

/// A cell's two triangles, cut as a height field's are.
std::array<std::uint32_t, 6> corners_of(std::uint32_t cell) {
    const std::uint32_t first = cell + cell / cells;
    return {first, first + lines, first + lines + 1, first, first + lines + 1, first + 1};
}

PaintedMesh ground_of(const Patch& patch) {
    PaintedMesh ground;
    ground.material.roughness = 1;
    for (int row = 0; row < lines; ++row) {
        for (int column = 0; column < lines; ++column) {
            ground.positions.push_back(patch.position(column, row));
            ground.normals.push_back(patch.normal(column, row));
            ground.colors.push_back(
                patch.color(column, row, ground.positions.back().y, ground.normals.back()));
        }
    }
    for (std::uint32_t cell = 0; cell < cells * cells; ++cell) {
        std::ranges::copy(corners_of(cell), std::back_inserter(ground.indices));
    }
    return ground;
}

/// It is clear at the shore, and darker over the deep. At half opacity it would cast a shadow.
PaintedMesh water_over(const PaintedMesh& ground) {
    PaintedMesh water;
    water.material.roughness = 0.1F;
    water.material.alpha_mode = ORR_ALPHA_BLEND;
    for (const Vec3 bed : ground.positions) {
        water.positions.push_back({bed.x, 0, bed.z});
        water.normals.push_back(up);
        water.colors.push_back(
            blend({0.06F, 0.42F, 0.5F, 0.3F}, {0.02F, 0.24F, 0.5F, 0.48F}, -bed.y * 1.5F));
    }
    for (std::uint32_t cell = 0; cell < cells * cells; ++cell) {
        const std::array corners = corners_of(cell);
        if (std::ranges::any_of(corners, [&](auto at) { return ground.positions[at].y < 0; })) {
            std::ranges::copy(corners, std::back_inserter(water.indices));
        }
    }
    return water;
}

} // namespace

double land_height(std::uint64_t seed, double x, double z) {
    const double upland = (noise(seed, 0, 230, x, z) + 1) / 2;
    const double height = -1.5 + upland * upland * (26 + 11 * noise(seed, 1, 85, x, z)) +
                          4.5 * noise(seed, 2, 48, x, z) + 1.1 * noise(seed, 3, 19, x, z) +
                          0.2 * noise(seed, 4, 7, x, z);

    // Ponds are shallow enough to wade through.
    return height < 0 ? height / (1 - height / deepest) : height;
}

const orr_heightfield* make_land_heights(const Load& load) {
    const Patch patch(load);
    const std::span heights = load.allocate<float>(std::size_t{lines} * lines);
    for (int index = 0; index < lines * lines; ++index) {
        heights[index] = patch.height(index % lines, index / lines);
    }
    return load.keep(
        std::array{orr_heightfield{sizeof(orr_heightfield), lines, lines, 0, heights.data()}});
}

const orr_model* make_land_model(const Load& load) {
    std::vector meshes{ground_of(Patch(load))};
    if (PaintedMesh water = water_over(meshes.front()); !water.indices.empty()) {
        meshes.push_back(std::move(water));
    }
    return keep_painted(load, meshes);
}

} // namespace terrain
