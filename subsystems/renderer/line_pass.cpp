#include "line_pass.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::renderer {
namespace {

/// Cuts a line, along the view's axes, to what the picture and a small margin show, and returns
/// whether any is left. In doubles, so that a line of any length keeps its place.
bool clip(glm::dvec3& from, glm::dvec3& to, const Frame& frame) {
    const glm::dvec2 slopes = frame.lens.slopes * 1.1F;
    const glm::dvec2 spans = frame.lens.spans * 1.1F;
    const std::array<glm::dvec4, 6> planes{{{0, 0, -1, -frame.view.near_distance},
                                            {0, 0, 1, std::min(frame.view.far_distance, 1e30F)},
                                            {1, 0, -slopes.x, spans.x},
                                            {-1, 0, -slopes.x, spans.x},
                                            {0, 1, -slopes.y, spans.y},
                                            {0, -1, -slopes.y, spans.y}}};
    for (const glm::dvec4& plane : planes) {
        const double start = glm::dot(plane, glm::dvec4(from, 1));
        const double end = glm::dot(plane, glm::dvec4(to, 1));
        if (!std::isfinite(start - end) || (start < 0 && end < 0)) {
            return false;
        }
        if (start < 0 || end < 0) {
            (start < 0 ? from : to) = glm::mix(from, to, start / (start - end));
        }
    }
    return true;
}

} // namespace

LinePass::LinePass(const Gl& gl)
    : gl_(&gl), program_(make_program(gl, "line.vert", "line.frag")), buffer_(make_buffer(gl)),
      vertices_(make_instance_array(gl, buffer_, sizeof(Stroke))) {}

void LinePass::run(Frame& frame, GLuint framebuffer) {
    gather(frame);
    if (strokes_.empty()) {
        return;
    }
    upload(*gl_, buffer_, std::span(strokes_), GL_STREAM_DRAW);

    draw_to(*gl_, framebuffer, frame.target.size, frame.offset);
    gl_->Disable(GL_DEPTH_TEST);
    gl_->Disable(GL_CULL_FACE);
    gl_->UseProgram(program_);
    gl_->BindVertexArray(vertices_);

    gl_->Enable(GL_BLEND);
    gl_->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    gl_->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(strokes_.size()));
    gl_->Disable(GL_BLEND);

    frame.counts.draw_calls += 1;
    frame.counts.instances += strokes_.size();
    frame.counts.triangles += 2 * strokes_.size();
}

void LinePass::gather(const Frame& frame) {
    const glm::dmat3 to_view = glm::mat3_cast(glm::conjugate(frame.view.rotation));
    strokes_.clear();
    for (const Segment& line : frame.scene.lines) {
        glm::dvec3 from = to_view * (line.from - frame.view.eye);
        glm::dvec3 to = to_view * (line.to - frame.view.eye);
        if (clip(from, to, frame)) {
            strokes_.push_back({glm::vec4(from, 1), glm::vec4(to, 1), line.color});
        }
    }
}

} // namespace orrery::renderer
