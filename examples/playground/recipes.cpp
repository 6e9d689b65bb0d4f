#include "recipes.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/math.hpp>
#include <orrery/random.hpp>
#include <orrery/recipe.hpp>
#include <orrery/simple_model.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

namespace playground {
namespace {

using namespace orrery;

Random draws_for(const Load& load) {
    const RecipeParameters only_seed(load.parameters(), {});
    return {load.seed(), "playground.recipe", 0, 0};
}

struct Wave {
    Vec2 radians; ///< Across half the field.
    float phase = 0;
    float height = 0;
};

/// Each is shorter and lower than the one before. Their heights sum to less than a fifth.
std::array<Wave, 6> draw_waves(Random random) {
    std::array<Wave, 6> waves;
    float frequency = 4;
    for (Wave& wave : waves) {
        const float heading = random.between(0, 2 * pi);
        wave = {{orrery::cos(heading) * frequency, orrery::sin(heading) * frequency},
                random.between(0, 2 * pi),
                0.22F / frequency};
        frequency *= 1.3F;
    }
    return waves;
}

const orr_heightfield* make_hills(const Load& load) {
    constexpr std::uint32_t cells = 32;
    const auto waves = draw_waves(draws_for(load));

    std::vector<float> heights;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const float x = 2 * static_cast<float>(column) / cells - 1;
            const float z = 2 * static_cast<float>(row) / cells - 1;
            float height = 0.2F + 0.3F * (x * x + z * z);
            for (const Wave& wave : waves) {
                height +=
                    wave.height * orrery::sin(wave.radians.x * x + wave.radians.y * z + wave.phase);
            }
            heights.push_back(height);
        }
    }
    return load.keep(std::array{
        orr_heightfield{sizeof(orr_heightfield), cells + 1, cells + 1, 0, load.keep(heights)}});
}

/// Turns an outline of (radius, height) around Y. It starts and ends on the axis, and runs up the
/// outside.
SimpleModel lathe(std::span<const Vec2> outline, std::uint32_t sides) {
    SimpleModel mesh{.positions = {up * outline.front().y}};
    for (const Vec2 ring : outline.subspan(1, outline.size() - 2)) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float angle = 2 * pi * static_cast<float>(side) / static_cast<float>(sides);
            mesh.positions.push_back(
                {ring.x * orrery::sin(angle), ring.y, ring.x * orrery::cos(angle)});
        }
    }
    const auto last = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.push_back(up * outline.back().y);

    const auto at = [&](std::uint32_t ring, std::uint32_t side) {
        return ring == 0 ? 0 : std::min(1 + (ring - 1) * sides + side % sides, last);
    };
    const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        if (a != b && b != c) {
            mesh.indices.insert(mesh.indices.end(), {a, b, c});
        }
    };
    for (std::uint32_t ring = 0; ring + 1 < outline.size(); ++ring) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            add(at(ring, side), at(ring, side + 1), at(ring + 1, side + 1));
            add(at(ring, side), at(ring + 1, side + 1), at(ring + 1, side));
        }
    }
    return mesh;
}

const orr_model* make_rock(const Load& load) {
    constexpr std::array<Vec2, 5> outline{
        {{0, -0.38F}, {0.36F, -0.28F}, {0.52F, 0}, {0.34F, 0.28F}, {0, 0.4F}}};
    Random random = draws_for(load);
    SimpleModel mesh = lathe(outline, 6);
    for (Vec3& point : mesh.positions) {
        point += Vec3{random.between(-0.1F, 0.1F), random.between(-0.1F, 0.1F),
                      random.between(-0.1F, 0.1F)};
    }
    return keep_model(load, mesh);
}

const orr_model* make_bowl(const Load& load) {
    if (!load.parameters().empty()) {
        throw Error("it has no parameters");
    }
    constexpr std::array<Vec2, 11> outline{{{0, 0},
                                            {0.5F, 0},
                                            {0.75F, 0.14F},
                                            {0.91F, 0.31F},
                                            {1, 0.5F},
                                            {0.93F, 0.5F},
                                            {0.84F, 0.34F},
                                            {0.7F, 0.2F},
                                            {0.52F, 0.11F},
                                            {0.3F, 0.07F},
                                            {0, 0.07F}}};
    return keep_model(load, lathe(outline, 24));
}

} // namespace

void add_recipes(Resources resources) {
    resources.add_loader<make_hills>("hills");
    resources.add_loader<make_rock>("rock");
    resources.add_loader<make_bowl>("bowl");
}

} // namespace playground
