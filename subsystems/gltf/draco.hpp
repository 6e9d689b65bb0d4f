// KHR_draco_mesh_compression.
#pragma once

#include "document.hpp"

namespace orrery::gltf {

/// Gives each compressed primitive plain accessors, in buffers that it adds to the document.
void decompress_meshes(Document& document);

} // namespace orrery::gltf
