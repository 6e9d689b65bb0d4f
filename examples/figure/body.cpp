#include "body.hpp"

namespace figure {
namespace {

using orrery::pi;
using orrery::Vec3;

struct Box {
    Paint paint;
    Joint joint;
    Vec3 centre; ///< From the joint.
    Vec3 half;
    float radius;
    Joint lower_joint = joint; ///< With another, the box stretches between the two.
    bool blinks = false;
};

/// The points along a quarter of a circle.
constexpr std::uint32_t arc = 5;
constexpr std::uint32_t sides = 4 * arc;
constexpr std::uint32_t rings = 2 * arc;

/// The angle of a point. The last of one quarter and the first of the next have the same, and a
/// flat face lies between them.
float angle_of(std::uint32_t point) {
    const std::uint32_t quarter = point / arc;
    return (static_cast<float>(quarter) + static_cast<float>(point % arc) / (arc - 1)) * pi / 2;
}

void add_vertices(Surface& surface, const Box& box) {
    const Vec3 core = box.half - Vec3{box.radius, box.radius, box.radius};
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float out = orrery::sin(angle_of(ring));
            const Vec3 normal{out * orrery::sin(angle_of(side)), -orrery::cos(angle_of(ring)),
                              out * orrery::cos(angle_of(side))};
            const Vec3 corner{side < 2 * arc ? 1.0F : -1.0F, ring < arc ? -1.0F : 1.0F,
                              side < arc || side >= 3 * arc ? 1.0F : -1.0F};
            const Vec3 point = corner * core + normal * box.radius;
            const Joint joint = ring < arc ? box.lower_joint : box.joint;

            surface.positions.push_back(bones[box.joint].place + box.centre + point);
            surface.normals.push_back(normal);
            surface.joints.push_back({static_cast<std::uint16_t>(joint)});
            surface.blink.push_back({0, box.blinks ? -0.88F * point.y : 0, 0});
        }
    }
}

void add_box(Surface& surface, const Box& box) {
    const auto first = static_cast<std::uint32_t>(surface.positions.size());
    add_vertices(surface, box);

    const auto at = [&](std::uint32_t ring, std::uint32_t side) {
        return first + ring * sides + side % sides;
    };
    const auto quad = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
        surface.indices.insert(surface.indices.end(), {a, b, c, a, c, d});
    };
    for (std::uint32_t ring = 0; ring + 1 < rings; ++ring) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            quad(at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side));
        }
    }
    quad(at(0, 3 * arc), at(0, 2 * arc), at(0, arc), at(0, 0));
    quad(at(rings - 1, 0), at(rings - 1, arc), at(rings - 1, 2 * arc), at(rings - 1, 3 * arc));
}

constexpr std::array trunk{
    Box{accent, hips, {0, -0.01F, 0}, {0.17F, 0.075F, 0.115F}, 0.07F},
    Box{rubber, chest, {0, -0.09F, 0}, {0.11F, 0.13F, 0.085F}, 0.07F, hips},
    Box{shell, chest, {0, 0.08F, 0}, {0.21F, 0.17F, 0.145F}, 0.1F},
    Box{accent, chest, {0, 0.08F, 0.125F}, {0.105F, 0.075F, 0.035F}, 0.03F},
    Box{glow, chest, {0, 0.08F, 0.145F}, {0.028F, 0.028F, 0.028F}, 0.028F},
    Box{accent, chest, {0, 0.09F, -0.16F}, {0.13F, 0.12F, 0.06F}, 0.045F},
    Box{rubber, head, {0, -0.02F, 0}, {0.06F, 0.09F, 0.06F}, 0.055F, chest},
    Box{shell, head, {0, 0.195F, 0}, {0.255F, 0.19F, 0.2F}, 0.13F},
    Box{glass, head, {0, 0.19F, 0.12F}, {0.2F, 0.13F, 0.095F}, 0.085F},
    Box{rubber, antenna, {0, 0.05F, 0}, {0.011F, 0.07F, 0.011F}, 0.011F},
    Box{accent, antenna, {0, 0.14F, 0}, {0.036F, 0.036F, 0.036F}, 0.036F},
};

std::array<Box, 11> boxes_of(Side side) {
    const float x = side.sign;
    return {{
        {glow, head, {0.078F * x, 0.2F, 0.197F}, {0.028F, 0.048F, 0.027F}, 0.027F, head, true},
        {accent, head, {0.25F * x, 0.19F, 0}, {0.042F, 0.07F, 0.07F}, 0.04F},
        {accent, side(left_arm), {}, {0.075F, 0.075F, 0.075F}, 0.075F},
        {rubber, side(left_arm), {0, -0.125F, 0}, {0.038F, 0.125F, 0.038F}, 0.038F},
        {shell, side(left_forearm), {0, -0.095F, 0}, {0.058F, 0.095F, 0.058F}, 0.048F},
        {accent, side(left_hand), {0, -0.03F, 0}, {0.042F, 0.062F, 0.055F}, 0.04F},
        {accent, side(left_hand), {-0.02F * x, -0.02F, 0.055F}, {0.02F, 0.033F, 0.02F}, 0.02F},
        {rubber, side(left_thigh), {0, -0.15F, 0}, {0.05F, 0.18F, 0.05F}, 0.05F},
        {shell, side(left_shin), {0, -0.13F, 0}, {0.072F, 0.135F, 0.075F}, 0.058F},
        {accent, side(left_foot), {0, -0.025F, 0.04F}, {0.078F, 0.052F, 0.13F}, 0.05F},
        {rubber, side(left_foot), {0, -0.072F, 0.04F}, {0.072F, 0.018F, 0.122F}, 0.018F},
    }};
}

} // namespace

std::array<Surface, paint_count> make_body() {
    std::array<Surface, paint_count> surfaces;
    for (const auto& boxes : {trunk, boxes_of(left_side), boxes_of(right_side)}) {
        for (const Box& box : boxes) {
            add_box(surfaces[box.paint], box);
        }
    }
    return surfaces;
}

} // namespace figure
