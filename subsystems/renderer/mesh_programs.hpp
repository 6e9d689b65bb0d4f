#pragma once

#include "batcher.hpp"
#include "surface_variant.hpp"

#include <map>
#include <string_view>
#include <utility>

namespace orrery::renderer {

/// Those that a batch's material and style ask for.
Features features_of(const Batch& batch);

/// The variants of one fragment shader for meshes. Each is built when it is first used.
class MeshPrograms {
public:
    MeshPrograms(const Gl& gl, std::string_view fragment_file)
        : gl_(&gl), fragment_file_(fragment_file) {}

    /// A user's shader that does not build is rejected, and gives way to a magenta surface.
    void use(const Projection& projection, Features features, UserShader* shader = nullptr);

private:
    const Program& find(Features features, UserShader* shader);

    const Gl* gl_;
    std::string_view fragment_file_;
    std::map<std::pair<Features, const UserShader*>, Program> programs_;
};

} // namespace orrery::renderer
