// Loads pictures of the sky as the layout of <orrery/abi/panorama.h>.
#pragma once

#include <orrery/panorama.hpp>
#include <orrery/resources.hpp>

namespace orrery::image {

/// A Radiance file, whose light is linear and may exceed one.
const orr_panorama* load_hdr_panorama(const Load& load);

/// A PNG or JPEG file, taken as sRGB.
const orr_panorama* load_srgb_panorama(const Load& load);

} // namespace orrery::image
