#pragma once

#include "gpu_model.hpp"
#include "program.hpp"

#include <orrery/abi/renderer.h>

#include <span>
#include <string_view>
#include <vector>

namespace orrery::renderer {

/// How a pass sees the scene. Positions become floats only once they are relative to the eye, so a
/// scene looks the same however far it is from the origin.
struct Projection {
    glm::dvec3 eye;
    glm::mat4 to_clip;

    /// The size in the picture of one metre at a distance of one metre. It chooses the level of
    /// detail in every pass, because a finer mesh would cast specks of shadow on a coarser one.
    float pixels_per_metre;
};

/// The instances of one part that are drawn with one call.
struct Batch {
    const Part* part;
    bool mirrored;
    std::size_t first;
    std::size_t count;
};

/// The two variants of a fragment shader for meshes: with and without MAPPED defined.
class MeshPrograms {
public:
    MeshPrograms(const Gl& gl, std::string_view fragment_file);

    void project(const Projection& projection) const;
    void use(bool mapped) const;

private:
    const Gl* gl_;
    Program plain_;
    Program mapped_;
};

/// Culls a scene, chooses levels of detail, and gathers what is left into instanced draws.
class Batcher {
public:
    explicit Batcher(const Gl& gl);

    /// The batches live until the next call.
    std::span<const Batch> gather(const Scene& scene, const Projection& projection);

    /// Draws with the program and material that are bound, and adds to `counts`.
    void draw(const Batch& batch, orr_draw_counts& counts) const;

private:
    struct Visible {
        const Object* object;
        float pixels;
    };

    void cull(const Group& group, const Projection& projection);
    void add_part(const Part& part, std::span<const Visible> objects, glm::dvec3 eye);

    const Gl* gl_;
    Buffer buffer_;
    std::vector<Visible> visible_;
    std::vector<Instance> instances_;
    std::vector<Instance> mirrored_;
    std::vector<Batch> batches_;
};

} // namespace orrery::renderer
