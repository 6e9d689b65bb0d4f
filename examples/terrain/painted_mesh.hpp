#pragma once

#include <orrery/simple_model.hpp>

#include <span>
#include <vector>

namespace terrain {

/// Triangles with a colour at each vertex.
struct PaintedMesh : orrery::SimpleModel {
    std::vector<orrery::Color> colors;
};

/// Copies the meshes, of which none is empty, into a model that lives as long as the resource.
const orr_model* keep_painted(const orrery::Load& load, std::span<const PaintedMesh> meshes);

constexpr orrery::Color blend(orrery::Color from, orrery::Color to, float part) {
    part = std::clamp(part, 0.0F, 1.0F);
    return {from.r + (to.r - from.r) * part, from.g + (to.g - from.g) * part,
            from.b + (to.b - from.b) * part, from.a + (to.a - from.a) * part};
}

} // namespace terrain
