#include "recipes.hpp"

#include <orrery/random.hpp>
#include <orrery/simple_model.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace gallery {
namespace {

using namespace orrery;

const orr_model* make_ring(const Load& load) {
    constexpr std::uint32_t around = 96;
    constexpr std::uint32_t across = 12;
    constexpr float thickness = 0.018F;

    SimpleModel ring;
    for (std::uint32_t i = 0; i < around; ++i) {
        const Quat turn = Quat::around(up, 2 * pi * static_cast<float>(i) / around);
        for (std::uint32_t j = 0; j < across; ++j) {
            const Vec3 normal =
                Quat::around(forward, 2 * pi * static_cast<float>(j) / across) * right;
            ring.positions.push_back(turn * (right + normal * thickness));
            ring.normals.push_back(turn * normal);

            const auto at = [&](std::uint32_t along, std::uint32_t over) {
                return (i + along) % around * across + (j + over) % across;
            };
            ring.indices.insert(ring.indices.end(),
                                {at(0, 0), at(0, 1), at(1, 1), at(0, 0), at(1, 1), at(1, 0)});
        }
    }
    return keep_model(load, ring);
}

constexpr std::uint32_t stones_a_side = 4;
constexpr std::uint32_t stone_pixels = 64;
constexpr std::uint32_t image_side = stones_a_side * stone_pixels;

/// One pixel of the paving, which repeats in both directions.
class Paving {
public:
    Paving(std::uint64_t seed, std::uint32_t x, std::uint32_t y)
        : seed_(seed), x_(x % image_side), y_(y % image_side) {}

    /// From 0 in a joint to 1 on a stone.
    [[nodiscard]] float rise() const {
        const auto inset = [](std::uint32_t pixel) {
            return std::min(pixel % stone_pixels, stone_pixels - 1 - pixel % stone_pixels);
        };
        const float share = std::min(static_cast<float>(std::min(inset(x_), inset(y_))) / 3, 1.0F);
        return share * (2 - share);
    }

    [[nodiscard]] float stone() const {
        return Random(seed_, "gallery.stone", x_ / stone_pixels, y_ / stone_pixels).unit();
    }

    [[nodiscard]] float grain() const { return Random(seed_, "gallery.grain", x_, y_).unit(); }

    [[nodiscard]] Vec3 normal() const {
        const auto height = [this](std::uint32_t right_by, std::uint32_t down_by) {
            const Paving there(seed_, x_ + right_by, y_ + down_by);
            return there.rise() + 0.04F * there.grain();
        };
        return normalize(Vec3{height(image_side - 1, 0) - height(1, 0),
                              height(0, 1) - height(0, image_side - 1), 1.5F});
    }

private:
    std::uint64_t seed_;
    std::uint32_t x_;
    std::uint32_t y_;
};

/// `color` gives each pixel's red, green and blue, from 0 to 1.
template <class Paint> orr_image paint(const Load& load, const Paint& color) {
    const std::span pixels = load.allocate<std::uint8_t>(std::size_t{4} * image_side * image_side);
    std::size_t next = 0;
    for (std::uint32_t y = 0; y < image_side; ++y) {
        for (std::uint32_t x = 0; x < image_side; ++x) {
            const Vec3 rgb = color(Paving(load.seed(), x, y));
            for (const float part : {rgb.x, rgb.y, rgb.z, 1.0F}) {
                pixels[next++] = static_cast<std::uint8_t>(std::clamp(part, 0.0F, 1.0F) * 255);
            }
        }
    }
    return {pixels.data(), image_side, image_side};
}

const orr_model* make_paving(const Load& load) {
    SimpleModel square{.positions = {{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}},
                       .indices = {0, 2, 1, 0, 3, 2},
                       .normals = {up, up, up, up},
                       .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    square.images = {
        paint(load,
              [](const Paving& at) {
                  const float shade =
                      (0.5F + 0.5F * at.rise()) * (0.85F + 0.15F * at.stone()) + 0.04F * at.grain();
                  return Vec3{0.6F, 0.57F, 0.56F} * shade;
              }),
        paint(load, [](const Paving& at) { return at.normal() * 0.5F + Vec3{0.5F, 0.5F, 0.5F}; }),

        // Occlusion, roughness and metalness share one image, as they do in most files.
        paint(load, [](const Paving& at) {
            return Vec3{0.4F + 0.6F * at.rise(), 1 - at.rise() * (0.5F + 0.22F * at.stone()), 0};
        })};

    constexpr float repeats = 6;
    const auto map = [](std::uint32_t image) {
        return orr_texture{
            .image = image, .transformed = true, .transform = {repeats, 0, 0, repeats, 0, 0}};
    };
    square.material.roughness = 1;
    square.material.maps[ORR_MAP_BASE_COLOR] = map(0);
    square.material.maps[ORR_MAP_NORMAL] = map(1);
    square.material.maps[ORR_MAP_METALLIC_ROUGHNESS] = map(2);
    square.material.maps[ORR_MAP_OCCLUSION] = map(2);
    return keep_model(load, square);
}

} // namespace

void add_recipes(Resources resources) {
    resources.add_loader<make_ring>("ring");
    resources.add_loader<make_paving>("paving");
}

} // namespace gallery
