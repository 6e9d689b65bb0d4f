#include "batcher.hpp"

#include <algorithm>
#include <array>

namespace orrery::renderer {
namespace {

/// The uniforms of shaders/mesh.vert.
constexpr GLint to_clip_location = 0;
constexpr GLint fit_location = 2;

} // namespace

MeshPrograms::MeshPrograms(const Gl& gl, std::string_view fragment_file)
    : gl_(&gl), plain_(make_program(gl, "mesh.vert", fragment_file)),
      mapped_(make_program(gl, "mesh.vert", fragment_file, "#define MAPPED")) {}

void MeshPrograms::project(const Projection& projection) const {
    for (const Program* program : {&plain_, &mapped_}) {
        gl_->ProgramUniformMatrix4fv(*program, to_clip_location, 1, GL_FALSE,
                                     &projection.to_clip[0].x);
    }
}

void MeshPrograms::use(bool mapped) const {
    gl_->UseProgram(mapped ? mapped_ : plain_);
}

Batcher::Batcher(const Gl& gl) : gl_(&gl), buffer_(make_buffer(gl)) {}

std::span<const Batch> Batcher::gather(const Scene& scene, const Projection& projection) {
    instances_.clear();
    batches_.clear();
    for (const Group& group : scene.groups) {
        cull(group, projection);
        auto first = visible_.begin();
        for (const GpuModel* level = group.model; level != nullptr; level = level->coarser.get()) {
            const auto end = std::partition(first, visible_.end(), [&](Visible visible) {
                return visible.pixels >= level->coarser_below_pixels;
            });
            for (const Part& part : level->parts) {
                add_part(part, {first, end}, projection.eye);
            }
            first = end;
        }
    }

    upload(*gl_, buffer_, std::span(instances_), GL_STREAM_DRAW);
    return batches_;
}

void Batcher::cull(const Group& group, const Projection& projection) {
    const glm::mat4 rows = glm::transpose(projection.to_clip);
    const std::array sides{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                           rows[3] - rows[1], rows[3]};

    visible_.clear();
    for (const Object& object : group.objects) {
        const glm::vec4 centre(object.bounds.centre - projection.eye, 1);
        const bool seen = std::ranges::all_of(sides, [&](glm::vec4 side) {
            return glm::dot(side, centre) + object.bounds.reach(side) >= 0;
        });
        if (seen) {
            const float diagonal = 2 * glm::length(object.bounds.half_extents);
            const float distance = std::max(glm::length(glm::vec3(centre)), 1e-9F);
            visible_.push_back({&object, diagonal * projection.pixels_per_metre / distance});
        }
    }
}

void Batcher::add_part(const Part& part, std::span<const Visible> objects, glm::dvec3 eye) {
    const std::size_t first = instances_.size();
    mirrored_.clear();
    for (const auto& [object, pixels] : objects) {
        const glm::mat4x3 to_world(object->basis[0], object->basis[1], object->basis[2],
                                   glm::vec3(object->position - eye));
        for (const glm::mat4& placement : part.placements) {
            const glm::mat4x3 matrix = to_world * placement;
            (glm::determinant(glm::mat3(matrix)) < 0 ? mirrored_ : instances_)
                .push_back({glm::transpose(matrix), object->color});
        }
    }

    if (instances_.size() > first) {
        batches_.push_back({&part, false, first, instances_.size() - first});
    }
    if (!mirrored_.empty()) {
        batches_.push_back({&part, true, instances_.size(), mirrored_.size()});
        instances_.insert(instances_.end(), mirrored_.begin(), mirrored_.end());
    }
}

void Batcher::draw(const Batch& batch, orr_draw_counts& counts) const {
    const Part& part = *batch.part;

    // These stand in for the streams that a part lacks, and a draw that has them may spoil them.
    gl_->VertexAttrib3f(attribute::normal, 0, 0, 0);
    gl_->VertexAttrib4f(attribute::color, 1, 1, 1, 1);
    gl_->VertexAttrib2f(attribute::uv0, 0, 0);
    gl_->VertexAttrib2f(attribute::uv1, 0, 0);

    gl_->VertexArrayVertexBuffer(part.vertices, attribute::instance, buffer_,
                                 static_cast<GLintptr>(batch.first * sizeof(Instance)),
                                 sizeof(Instance));
    gl_->Uniform1i(fit_location, static_cast<GLint>(part.fit));
    gl_->BindVertexArray(part.vertices);
    gl_->FrontFace(batch.mirrored ? GL_CW : GL_CCW);
    gl_->DrawElementsInstanced(part.mode, part.index_count, GL_UNSIGNED_INT, nullptr,
                               static_cast<GLsizei>(batch.count));

    counts.draw_calls += 1;
    counts.instances += batch.count;
    counts.triangles += part.mode == GL_TRIANGLES ? batch.count * (part.index_count / 3) : 0;
}

} // namespace orrery::renderer
