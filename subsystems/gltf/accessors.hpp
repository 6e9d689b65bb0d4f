// Reads accessors of any component type, interleaved or sparse, into plain arrays.
#pragma once

#include "document.hpp"

#include <cstdint>
#include <vector>

namespace orrery::gltf {

/// Gives `width` finite floats an element. Elements of three are widened to four with a one, as
/// colours need; any other difference in width is an error.
std::vector<float> read_floats(const Document& document, int accessor, std::size_t width);

std::vector<std::uint32_t> read_indices(const Document& document, int accessor);

} // namespace orrery::gltf
