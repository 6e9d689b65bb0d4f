#pragma once

#include "gpu_model.hpp"

#include <orrery/abi/geometry.h>

#include <cstddef>

namespace orrery::renderer {

/// A plugin's generated mesh: a model of one part, whose buffers are filled again and again.
class KeptMesh {
public:
    KeptMesh(const Gl& gl, const orr_mesh_finish& finish);

    /// Returns the number of bytes that it uploaded. Throws, and changes nothing, if the data is
    /// bad.
    std::size_t write(const orr_mesh_data& data);

    /// Null while it is empty.
    [[nodiscard]] const GpuModel* model() const { return empty_ ? nullptr : &model_; }

private:
    std::size_t fill(GLuint slot, const float* values, GLint width, std::size_t count);

    const Gl* gl_;
    GpuModel model_;
    std::array<Buffer, attribute::color + 1> streams_;
    bool empty_ = true;
};

} // namespace orrery::renderer
