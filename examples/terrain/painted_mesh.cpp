#include "painted_mesh.hpp"

namespace terrain {

const orr_model* keep_painted(const orrery::Load& load, std::span<const PaintedMesh> meshes) {
    const auto count = static_cast<std::uint32_t>(meshes.size());
    const std::span primitives = load.allocate<orr_primitive>(count);
    const std::span materials = load.allocate<orr_material>(count);
    orr_model& model = load.allocate<orr_model>(1).front();
    for (std::uint32_t index = 0; index < count; ++index) {
        const orr_model& part = *keep_model(load, meshes[index]);
        primitives[index] = *part.primitives;
        primitives[index].colors = &load.keep(meshes[index].colors)->r;
        primitives[index].material = index;
        materials[index] = *part.materials;
        if (index == 0) {
            model = part;
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            model.bounds.min[axis] = std::min(model.bounds.min[axis], part.bounds.min[axis]);
            model.bounds.max[axis] = std::max(model.bounds.max[axis], part.bounds.max[axis]);
        }
    }
    model.meshes = load.keep(std::array{orr_mesh{0, count}});
    model.primitives = primitives.data();
    model.materials = materials.data();
    model.primitive_count = model.material_count = count;
    return &model;
}

} // namespace terrain
