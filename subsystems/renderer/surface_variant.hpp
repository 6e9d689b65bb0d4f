// A draw pays only for what it uses: each feature is a name that is defined for the shader.
#pragma once

#include <cstdint>

namespace orrery::renderer {

using Features = std::uint32_t;

/// The shaders have the same names in capitals.
namespace feature {
enum : Features {
    // The maps, in the order of an `orr_material`'s.
    base_color_map = 1U << 0U,
    metallic_roughness_map = 1U << 1U,
    emissive_map = 1U << 2U,
    normal_map = 1U << 3U,
    occlusion_map = 1U << 4U,

    masked = 1U << 5U,
    see_through = 1U << 6U, ///< The material's own alpha is its opacity.
    blended = 1U << 7U,
    unlit = 1U << 8U,
    finished = 1U << 9U,
    user_shader = 1U << 10U,
    broken = 1U << 11U,

    sun = 1U << 12U,
    sun_shadows = 1U << 13U,
    lamps = 1U << 14U,
    spot_shadows = 1U << 15U,
    sky_image = 1U << 16U,

    skinned = 1U << 17U,
    morphed = 1U << 18U,
    in_crowd = 1U << 19U,
};
} // namespace feature

/// Those that decide where a surface is, for a pass that needs none of its colour.
constexpr Features outline_features(Features features) {
    const bool has_holes = (features & (feature::masked | feature::see_through)) != 0;
    return features & (feature::masked | feature::see_through | feature::blended |
                       feature::skinned | feature::morphed | feature::in_crowd |
                       (has_holes ? feature::base_color_map : Features{}));
}

} // namespace orrery::renderer
