#include "props.hpp"

#include "painted_mesh.hpp"

#include <orrery/random.hpp>
#include <orrery/recipe.hpp>

namespace terrain {
namespace {

using namespace orrery;

constexpr Color bark{0.13F, 0.075F, 0.04F};

/// Makes faceted shapes by turning an outline, with some play in each vertex.
class Lathe {
public:
    struct Shape {
        Vec3 centre;
        Vec3 size;
        Color bottom;
        Color top;
        std::uint32_t sides = 7;
        float play = 0.12F;
    };

    explicit Lathe(std::uint64_t seed) : random_(seed, "lathe", 0, 0) {}

    /// It stands on its centre.
    void cone(const Shape& shape) { turn(shape, std::to_array<Vec2>({{0, 0.1F}, {1, 0}, {0, 1}})); }

    void ball(const Shape& shape) {
        turn(shape,
             std::to_array<Vec2>({{0, -1}, {0.7F, -0.7F}, {1, -0.1F}, {0.75F, 0.6F}, {0, 1}}));
    }

    Vec3 somewhere(float radius) {
        return Vec3{random_.between(-1, 1), 0, random_.between(-1, 1)} * radius;
    }

    PaintedMesh mesh;

private:
    /// The outline is radii and heights, from the bottom up.
    void turn(const Shape& shape, std::span<const Vec2> outline) {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (std::uint32_t ring = 0; ring < outline.size(); ++ring) {
            const auto [radius, height] = outline[ring];
            const float part = static_cast<float>(ring) / static_cast<float>(outline.size() - 1);
            for (std::uint32_t side = 0; side < shape.sides; ++side) {
                const float angle =
                    static_cast<float>(2 * side + ring) * pi / static_cast<float>(shape.sides);
                const float play = shape.play * radius * random_.between(-1, 1);
                const Vec3 point{(radius + play) * orrery::cos(angle), height + play / 2,
                                 (radius + play) * orrery::sin(angle)};
                mesh.positions.push_back(shape.centre + point * shape.size);
                mesh.colors.push_back(blend(shape.bottom, shape.top, part));
                if (ring != 0) {
                    const std::uint32_t start = first + ring * shape.sides;
                    const std::uint32_t here = start + side;
                    const std::uint32_t next = start + (side + 1) % shape.sides;
                    mesh.indices.insert(mesh.indices.end(),
                                        {here - shape.sides, here, next - shape.sides,
                                         next - shape.sides, here, next});
                }
            }
        }
    }

    Random random_;
};

void pine(Lathe& lathe) {
    lathe.cone({{0, -0.6F, 0}, {0.32F, 6, 0.32F}, bark, bark, 5});
    for (const float tier : {0.0F, 1.0F, 2.0F, 3.0F}) {
        const float radius = 2.1F - 0.42F * tier;
        lathe.cone({{0, 1.9F + 1.45F * tier, 0},
                    {radius, 3.1F - 0.2F * tier, radius},
                    {0.008F, 0.04F, 0.025F},
                    {0.05F, 0.19F, 0.07F}});
    }
}

void broadleaf(Lathe& lathe, Color shade, Color light) {
    lathe.cone({{0, -0.6F, 0}, {0.42F, 6.5F, 0.42F}, bark, bark, 5});
    lathe.ball({{0, 5.3F, 0}, {2.1F, 1.8F, 2.1F}, shade, light});
    for (const Vec3 centre : {Vec3{1.5F, 4, 0.3F}, {-1, 4.3F, 1.3F}, {-0.8F, 3.8F, -1.3F}}) {
        lathe.ball({centre, {1.5F, 1.2F, 1.5F}, shade, light, 6});
    }
}

void rock(Lathe& lathe) {
    constexpr Color shade{0.13F, 0.125F, 0.12F};
    constexpr Color light{0.38F, 0.36F, 0.33F};
    lathe.ball({{}, {0.9F, 0.8F, 0.75F}, shade, light, 6, 0.25F});
    lathe.ball({{0.8F, -0.05F, 0.4F}, {0.4F, 0.35F, 0.35F}, shade, light, 5, 0.25F});
}

void reeds(Lathe& lathe) {
    for (int blade = 0; blade < 14; ++blade) {
        const float height = 1.1F + 0.05F * static_cast<float>(blade);
        lathe.cone({lathe.somewhere(0.55F) - up * 0.2F,
                    {0.045F, height, 0.045F},
                    {0.05F, 0.13F, 0.02F},
                    {0.42F, 0.42F, 0.1F},
                    3});
    }
}

void flowers(Lathe& lathe) {
    constexpr std::array petals{Color{0.9F, 0.85F, 0.75F}, Color{0.9F, 0.55F, 0.03F},
                                Color{0.75F, 0.06F, 0.04F}};
    for (std::size_t flower = 0; flower < 12; ++flower) {
        const Vec3 root = lathe.somewhere(1.3F);
        const Color petal = petals.at(flower % petals.size());
        lathe.cone({root - up * 0.3F,
                    {0.04F, 0.7F, 0.04F},
                    {0.04F, 0.14F, 0.02F},
                    {0.14F, 0.32F, 0.04F},
                    3});
        lathe.cone({root + up * 0.32F, {0.085F, 0.07F, 0.085F}, petal, petal, 5});
    }
}

/// It faces -Z.
void fish(Lathe& lathe) {
    constexpr Color belly{1, 0.75F, 0.5F};
    constexpr Color back{1, 0.22F, 0.01F};
    lathe.ball({{}, {0.09F, 0.09F, 0.28F}, belly, back, 8, 0});
    lathe.ball({{0, 0, 0.32F}, {0.1F, 0.04F, 0.08F}, belly, back, 4, 0});
}

} // namespace

const orr_model* make_prop(const Load& load) {
    constexpr std::array<void (*)(Lathe&), 7> makers{
        pine,
        [](Lathe& lathe) { broadleaf(lathe, {0.025F, 0.1F, 0.02F}, {0.19F, 0.38F, 0.04F}); },
        [](Lathe& lathe) { broadleaf(lathe, {0.3F, 0.04F, 0.01F}, {0.8F, 0.32F, 0.02F}); },
        rock,
        reeds,
        flowers,
        fish};
    const std::size_t kind =
        RecipeParameters(load.parameters(), {"kind"})
            .choice("kind", {"pine", "oak", "maple", "rock", "reeds", "flowers", "fish"});
    Lathe lathe(load.seed());
    lathe.mesh.material.roughness = 1;
    makers.at(kind)(lathe);
    return keep_painted(load, std::span(&lathe.mesh, 1));
}

} // namespace terrain
