// A material in the driver's memory.
#pragma once

#include "gl_objects.hpp"
#include "surface_variant.hpp"

#include <orrery/abi/model.h>

#include <array>
#include <vector>

namespace orrery::renderer {

struct GpuMaterial {
    Buffer factors;
    std::array<GLuint, ORR_MAP_COUNT> textures{}; ///< Zero for a map that it lacks.
    std::array<Sampler, ORR_MAP_COUNT> samplers;
    Features features = 0;
    bool double_sided = false;

    [[nodiscard]] bool blended() const { return (features & feature::blended) != 0; }

    /// Fills the bindings of shaders/material.glsl.
    void bind(const Gl& gl) const;
};

/// Adds each image to `textures` once, however many materials use it. A missing base colour map
/// becomes a magenta chequer, and any other is left out.
std::vector<GpuMaterial> upload_materials(const Gl& gl, const orr_model& model,
                                          std::vector<Texture>& textures);

} // namespace orrery::renderer
