#pragma once

#include <orrery/resources.hpp>

namespace gallery {

/// Adds two models:
///
///     recipe:ring             a thin hoop of radius one around Y
///     recipe:paving?seed=7    a square of side two that faces +Y, with 24 by 24 stones
void add_recipes(orrery::Resources resources);

} // namespace gallery
