// The steps from a parsed file to a model, in their order. Each throws if the file is at fault.
#pragma once

#include "document.hpp"

#include <orrery/model.hpp>

namespace orrery::gltf {

/// Fills in the images, the warnings and the materials, of which the last is glTF's default.
void import_materials(const Document& document, const Load& load, orr_model& model);

/// Fills in the meshes and their primitives.
void import_meshes(const Document& document, const Load& load, orr_model& model);

/// Fills in the nodes, the placements and the bounds.
void import_nodes(const Document& document, const Load& load, orr_model& model);

} // namespace orrery::gltf
