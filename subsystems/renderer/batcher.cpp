#include "batcher.hpp"

#include "poses.hpp"

#include <algorithm>
#include <array>

namespace orrery::renderer {
namespace {

/// The uniforms of shaders/mesh.vert.
constexpr GLint fit_location = 2;
constexpr GLint target_count_location = 17;
constexpr GLint crowd_origin_location = 19;
constexpr GLint crowd_placement_location = 20;

/// The blocks of shaders/deform.glsl.
constexpr GLuint palettes_binding = 6;
constexpr GLuint targets_binding = 7;

constexpr std::size_t most_drawn_instances = 4'000'000;

/// How far a level of detail may stray in the picture.
constexpr float allowed_error_pixels = 0.5F;

std::size_t choose_level(const Part& part, const glm::mat3& axes, float pixels_per_metre) {
    std::size_t level = part.levels.size() - 1;
    if (level != 0) {
        const float pixels_per_unit = pixels_per_metre * largest_scale(axes);
        while (level != 0 && part.levels[level].error * pixels_per_unit > allowed_error_pixels) {
            --level;
        }
    }
    return level;
}

glm::uvec2 pose_of(const Placement& placement, std::uint32_t first_row) {
    return {first_row + placement.bone_row, 4 * first_row + placement.first_weight};
}

} // namespace

/// The four sides of a view, and the plane through the eye that hides what is behind it.
class Batcher::Frustum {
public:
    explicit Frustum(const Projection& seen) : projection(seen) {
        const glm::mat4 rows = glm::transpose(seen.to_clip);
        sides_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1],
                  rows[3]};
    }

    [[nodiscard]] bool touches(const Box& box) const { return clearance(box, 1) >= 0; }
    [[nodiscard]] bool holds(const Box& box) const { return clearance(box, -1) >= 0; }

    Projection projection;

private:
    [[nodiscard]] float clearance(const Box& box, float outwards) const {
        const glm::vec4 centre(box.centre - projection.eye, 1);
        float least = 0;
        for (const glm::vec4& side : sides_) {
            least = std::min(least, glm::dot(side, centre) + outwards * box.reach(side));
        }
        return least;
    }

    std::array<glm::vec4, 5> sides_{};
};

Batcher::Batcher(const Gl& gl, Host host)
    : gl_(&gl), instance_limit_(host, most_drawn_instances, "parts of models"),
      buffer_(make_buffer(gl)), palettes_(make_buffer(gl)), command_(make_buffer(gl)) {}

std::span<const Batch> Batcher::gather(const Scene& scene, const Projection& projection) {
    const Frustum frustum(projection);
    Poses& poses = *scene.poses;
    eye_ = projection.eye;
    instances_.clear();
    batches_.clear();

    for (const Group& group : scene.groups) {
        const std::size_t first_batch = batches_.size();
        cull(group, frustum, poses);
        auto first = visible_.begin();
        for (const GpuModel* model = group.model; model != nullptr; model = model->coarser.get()) {
            const auto end = std::partition(first, visible_.end(), [&](Visible visible) {
                return model->coarser == nullptr ||
                       2 * glm::length(visible.object->bounds.half_extents) *
                               visible.pixels_per_metre >=
                           model->coarser_below_pixels;
            });
            for (const Part& part : model->parts) {
                add_part(*model, part, {first, end}, poses);
            }
            first = end;
        }
        for (Batch& batch : std::span(batches_).subspan(first_batch)) {
            batch.style = group.style;
        }
    }
    for (const Crowd& crowd : scene.crowds) {
        if (frustum.touches(crowd.bounds)) {
            add_crowd(crowd, poses);
        }
    }

    upload(*gl_, buffer_, std::span(instances_), GL_STREAM_DRAW);
    if (std::ranges::any_of(batches_, [](const Batch& batch) { return batch.part->deforms(); })) {
        upload(*gl_, palettes_, poses.rows(), GL_STREAM_DRAW);
    }
    return batches_;
}

void Batcher::cull(const Group& group, const Frustum& frustum, Poses& poses) {
    visible_.clear();
    animated_.clear();
    for (std::size_t run = 0; run < group.runs.size(); ++run) {
        if (!frustum.touches(group.runs[run])) {
            continue;
        }
        const bool all = frustum.holds(group.runs[run]);
        const auto rest = std::span(group.objects).subspan(run * Group::run_length);
        for (const Object& object : rest.first(std::min(rest.size(), Group::run_length))) {
            if (!all && !frustum.touches(object.bounds)) {
                continue;
            }
            if (object.pose != Object::at_rest) {
                animated_.push_back(&object);
            } else {
                visible_.push_back(
                    {&object, frustum.projection.pixels_per_metre_at(object.bounds)});
            }
        }
    }

    poses.require(*group.model, animated_);
    for (const Object* object : animated_) {
        if (const Box& posed = poses.of(*object).bounds; frustum.touches(posed)) {
            visible_.push_back({object, frustum.projection.pixels_per_metre_at(posed)});
        }
    }
}

void Batcher::add_part(const GpuModel& model, const Part& part, std::span<const Visible> objects,
                       Poses& poses) {
    if (!instance_limit_.allows(instances_.size() + objects.size() * part.placements.size())) {
        const std::size_t room =
            instance_limit_.most() - std::min(instance_limit_.most(), instances_.size());
        objects = objects.first(room / std::max<std::size_t>(part.placements.size(), 1));
    }
    if (objects.empty()) {
        return;
    }
    const std::uint32_t rest_row = part.deforms() ? poses.rest_row(model.rig) : 0;
    bins_.resize(std::max(bins_.size(), 2 * part.levels.size()));

    for (const auto& [object, pixels_per_metre] : objects) {
        const bool animated = object->pose != Object::at_rest;
        const std::uint32_t row = animated ? poses.of(*object).first_row : rest_row;
        const glm::mat4x3 to_world(object->basis[0], object->basis[1], object->basis[2],
                                   glm::vec3(object->position - eye_));
        for (const Placement& placement : part.placements) {
            // The shader applies a skin's bones. Its first tells the size and the winding.
            const glm::mat4x3 matrix =
                to_world * (animated ? from_rows(&poses.rows()[row + placement.bone_row])
                                     : placement.to_model);
            const glm::mat3 axes(matrix);
            const std::size_t mirrored = glm::determinant(axes) < 0 ? 1 : 0;
            bins_[2 * choose_level(part, axes, pixels_per_metre) + mirrored].push_back(
                {glm::transpose(part.skinned ? to_world : matrix), object->color,
                 pose_of(placement, row), object->entity, object->finish});
        }
    }

    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
        if (!bins_[bin].empty()) {
            batches_.push_back(
                {&part, bin % 2 == 1, instances_.size(), bins_[bin].size(), bin / 2});
            instances_.insert(instances_.end(), bins_[bin].begin(), bins_[bin].end());
            bins_[bin].clear();
        }
    }
}

void Batcher::add_crowd(const Crowd& crowd, Poses& poses) {
    for (const Part& part : crowd.model->parts) {
        const std::uint32_t row = part.deforms() ? poses.rest_row(crowd.model->rig) : 0;
        for (const Placement& placement : part.placements) {
            const bool mirrored = glm::determinant(placement.to_model) < 0;
            batches_.push_back({&part, mirrored, instances_.size(), crowd.count, 0, &crowd});
            instances_.push_back(
                {glm::mat3x4(part.skinned ? glm::mat4(1) : glm::transpose(placement.to_model)),
                 glm::vec4(1), pose_of(placement, row), crowd.entity});
        }
    }
}

void Batcher::draw(const Batch& batch, orr_draw_counts& counts) const {
    const Part& part = *batch.part;
    const Level& level = part.levels[batch.level];

    // These stand in for the streams that a part lacks, and a draw that has them may spoil them.
    gl_->VertexAttrib3f(attribute::normal, 0, 0, 0);
    gl_->VertexAttrib4f(attribute::color, 1, 1, 1, 1);
    gl_->VertexAttrib2f(attribute::uv0, 0, 0);
    gl_->VertexAttrib2f(attribute::uv1, 0, 0);
    gl_->VertexAttrib4f(attribute::tangent, 0, 0, 0, 0);

    bind_instances(batch);
    gl_->Uniform1i(fit_location, static_cast<GLint>(part.fit));
    gl_->BindVertexArray(part.vertices);
    gl_->FrontFace(batch.mirrored ? GL_CW : GL_CCW);
    if (batch.crowd != nullptr && batch.crowd->count_buffer != 0) {
        draw_counted_by_driver(batch);
    } else {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes this offset as a pointer.
        const auto* first = reinterpret_cast<const void*>(level.first * sizeof(GLuint));
        gl_->DrawElementsInstanced(part.mode, static_cast<GLsizei>(level.count), GL_UNSIGNED_INT,
                                   first, static_cast<GLsizei>(batch.count));
    }

    counts.draw_calls += 1;
    counts.instances += batch.count;
    counts.triangles += part.mode == GL_TRIANGLES ? batch.count * (level.count / 3) : 0;
}

void Batcher::bind_instances(const Batch& batch) const {
    const Part& part = *batch.part;
    const Crowd* crowd = batch.crowd;
    const auto first = static_cast<GLintptr>(batch.first * sizeof(Instance));
    (batch.style.finished ? gl_->EnableVertexArrayAttrib
                          : gl_->DisableVertexArrayAttrib)(part.vertices, attribute::finish);
    if (crowd != nullptr) {
        const glm::vec3 origin(crowd->origin - eye_);
        gl_->Uniform3fv(crowd_origin_location, 1, &origin.x);
        gl_->UniformMatrix3x4fv(crowd_placement_location, 1, GL_FALSE,
                                &instances_[batch.first].rows[0].x);
        gl_->VertexArrayVertexBuffer(part.vertices, attribute::instance, crowd->buffer,
                                     static_cast<GLintptr>(crowd->offset),
                                     offsetof(Instance, pose));
    } else {
        gl_->VertexArrayVertexBuffer(part.vertices, attribute::instance, buffer_, first,
                                     sizeof(Instance));
    }

    if (part.deforms()) {
        gl_->VertexArrayVertexBuffer(part.vertices, attribute::pose, buffer_, first,
                                     crowd != nullptr ? 0 : sizeof(Instance));
        gl_->BindBufferBase(GL_SHADER_STORAGE_BUFFER, palettes_binding, palettes_);
    }
    if (part.target_count != 0) {
        gl_->Uniform1ui(target_count_location, part.target_count);
        gl_->BindBufferBase(GL_SHADER_STORAGE_BUFFER, targets_binding, part.targets);
    }
}

/// The count goes from buffer to buffer, so nobody waits for whatever works it out.
void Batcher::draw_counted_by_driver(const Batch& batch) const {
    const Level& level = batch.part->levels[batch.level];
    const std::array<GLuint, 5> command{level.count, 0, level.first, 0, 0};
    upload(*gl_, command_, std::span(command), GL_STREAM_DRAW);
    gl_->CopyNamedBufferSubData(batch.crowd->count_buffer, command_,
                                static_cast<GLintptr>(batch.crowd->count_offset), sizeof(GLuint),
                                sizeof(GLuint));
    gl_->BindBuffer(GL_DRAW_INDIRECT_BUFFER, command_);
    gl_->DrawElementsIndirect(batch.part->mode, GL_UNSIGNED_INT, nullptr);
}

} // namespace orrery::renderer
