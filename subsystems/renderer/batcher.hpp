#pragma once

#include "gpu_model.hpp"
#include "omission.hpp"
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
    bool orthographic = false; ///< If so, that size holds at any distance.

    /// The same, at the point of a box that is nearest to the eye.
    [[nodiscard]] float pixels_per_metre_at(const Box& box) const {
        const glm::vec3 gap = glm::abs(glm::vec3(box.centre - eye)) - box.half_extents;
        return orthographic ? pixels_per_metre
                            : pixels_per_metre / std::max(glm::length(glm::max(gap, 0.0F)), 1e-9F);
    }
};

/// The instances of one part that are drawn with one call.
struct Batch {
    const Part* part;
    bool mirrored;
    std::size_t first;
    std::size_t count;
    std::size_t level = 0;

    /// If set, `count` of its instances are drawn, and instance `first` only places the part.
    const Crowd* crowd = nullptr;

    Style style{};

    [[nodiscard]] bool blended() const { return style.blended || part->material->blended(); }
};

/// Culls a scene, chooses levels of detail, and gathers what is left into instanced draws.
class Batcher {
public:
    Batcher(const Gl& gl, Host host);

    /// The batches live until the next call.
    std::span<const Batch> gather(const Scene& scene, const Projection& projection);

    /// Puts the blended instances of the last `gather` in the place of all its batches, farthest
    /// first. `backwards` points out of the picture. Neighbours in that order share a batch if they
    /// can.
    std::span<const Batch> sort_blended(glm::vec3 backwards);

    /// Draws with the program and material that are bound, and adds to `counts`.
    void draw(const Batch& batch, orr_draw_counts& counts) const;

    /// One of those that the batches count through.
    [[nodiscard]] const Instance& instance(std::size_t index) const { return instances_[index]; }

private:
    class Frustum;

    struct Visible {
        const Object* object;
        float pixels_per_metre;
    };

    void cull(const Group& group, const Frustum& frustum, Poses& poses);
    void add_part(const GpuModel& model, const Part& part, std::span<const Visible> objects,
                  Poses& poses);
    void add_crowd(const Crowd& crowd, Poses& poses);
    void bind_instances(const Batch& batch) const;
    void draw_counted_by_driver(const Batch& batch) const;

    const Gl* gl_;
    Omission instance_limit_;
    Buffer buffer_;
    Buffer palettes_;
    Buffer command_;
    glm::dvec3 eye_{0};
    std::vector<const Object*> animated_;
    std::vector<Visible> visible_;
    std::vector<Instance> instances_;
    std::vector<std::vector<Instance>> bins_; ///< Two for each level; the second is mirrored.
    std::vector<Batch> batches_;
};

} // namespace orrery::renderer
