#include "quad_batch.hpp"

#include "program.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace orrery::renderer {
namespace {

/// As in shaders/quad.vert and shaders/quad.frag.
constexpr GLint quad_to_clip_location = 0;
constexpr GLuint image_unit = 0;

} // namespace

QuadBatch::QuadBatch(const Gl& gl, bool in_world)
    : gl_(&gl),
      program_(make_program(gl, "quad.vert", "quad.frag", in_world ? "#define IN_WORLD" : "")),
      buffer_(make_buffer(gl)), vertices_(make_instance_array(gl, buffer_, sizeof(Instance))) {}

void QuadBatch::add(const Quad& quad) {
    const GLuint texture = quad.cell.texture;
    if (runs_.empty() ||
        (texture != 0 && runs_.back().texture != 0 && runs_.back().texture != texture)) {
        runs_.push_back({0, static_cast<GLuint>(instances_.size()), 0});
    }
    runs_.back().texture = texture != 0 ? texture : runs_.back().texture;
    runs_.back().count += 1;

    instances_.push_back({{quad.corner, static_cast<float>(quad.cell.fill)},
                          {quad.across, quad.softness},
                          {quad.down, quad.corner_radius},
                          {quad.cell.corner, quad.cell.size},
                          {quad.color.r, quad.color.g, quad.color.b, quad.color.a},
                          {quad.tiles, quad.additive ? 1 : 0, quad.snapped ? 1 : 0}});
}

void QuadBatch::draw(Frame& frame, GLuint framebuffer, const glm::mat4& to_clip) {
    if (instances_.empty()) {
        return;
    }
    upload(*gl_, buffer_, std::span(instances_), GL_STREAM_DRAW);
    draw_to(*gl_, framebuffer, frame.target.size, frame.offset);
    bind(to_clip);

    gl_->Enable(GL_BLEND);
    gl_->BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (const Run& run : runs_) {
        gl_->BindTextureUnit(image_unit, run.texture);
        gl_->DrawArraysInstancedBaseInstance(GL_TRIANGLE_STRIP, 0, 4, run.count, run.first);
    }
    gl_->Disable(GL_BLEND);

    frame.counts.draw_calls += runs_.size();
    frame.counts.instances += instances_.size();
    frame.counts.triangles += 2 * instances_.size();
    instances_.clear();
    runs_.clear();
}

void QuadBatch::bind(const glm::mat4& to_clip) const {
    gl_->Disable(GL_DEPTH_TEST);
    gl_->Disable(GL_CULL_FACE);
    gl_->UseProgram(program_);
    gl_->BindVertexArray(vertices_);
    gl_->BindSampler(image_unit, 0);
    gl_->UniformMatrix4fv(quad_to_clip_location, 1, GL_FALSE, glm::value_ptr(to_clip));
}

} // namespace orrery::renderer
