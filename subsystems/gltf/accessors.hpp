// Reads accessors of any component type, interleaved or sparse, into plain arrays.
#pragma once

#include "document.hpp"

#include <cstdint>
#include <vector>

namespace orrery::gltf {

/// Gives `width` finite floats an element.
std::vector<float> read_floats(const Document& document, int accessor, std::size_t width);

std::vector<std::uint32_t> read_integers(const Document& document, int accessor, std::size_t width);

} // namespace orrery::gltf
