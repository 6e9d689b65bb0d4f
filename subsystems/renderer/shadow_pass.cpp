#include "shadow_pass.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace orrery::renderer {
namespace {

constexpr std::size_t max_cascades = 4;

/// A cascade ends at most this many times as far away as it starts.
constexpr double cascade_ratio = 3.2;

/// What is closer than this many near distances gets no cascade of its own.
constexpr double nearest_split = 20;

/// Room at a map's edge for the filter, and for snapping to whole texels.
constexpr double border_texels = 8;

/// The block `Shadows` of shaders/shadows.glsl.
struct ShadowBlock {
    static constexpr GLuint binding = 1;

    std::array<glm::mat4, max_cascades> to_clip;
    glm::vec4 ends;
    glm::vec4 texel_sizes;
    glm::uvec4 count;
};

/// Z points at the sun.
glm::mat3 axes_of(const Sun& sun) {
    const glm::vec3 pole =
        std::abs(sun.direction.y) < 0.99F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
    const glm::vec3 x = glm::normalize(glm::cross(pole, sun.direction));
    return {x, glm::cross(sun.direction, x), sun.direction};
}

/// The distances at which the cascades start, and at which the last one ends.
std::vector<double> split_view(const Frame& frame) {
    Extent seen;
    const glm::mat3 axes = glm::mat3_cast(frame.view.rotation);
    frame.scene.each_box([&](const Box& box) { seen.add(box, axes, frame.view.eye); });
    const double closest = std::max<double>(-seen.high.z, frame.view.near_distance);
    const double farthest = std::min<double>(-seen.low.z, frame.view.far_distance);

    std::vector<double> splits{closest};
    double end = std::max(closest, frame.view.near_distance * nearest_split);
    while (splits.size() <= max_cascades && splits.back() <= farthest) {
        end *= cascade_ratio;
        splits.push_back(end);
    }
    return splits;
}

/// The extent of a slice of the view along `axes`, from the eye.
Extent slice_of(const Frame& frame, double start, double end, const glm::mat3& axes) {
    Extent slice;
    for (const glm::vec2 corner : {glm::vec2(-1, -1), {-1, 1}, {1, -1}, {1, 1}}) {
        const glm::dvec3 ray = (frame.view.rotation * glm::vec3(corner * frame.slopes, -1)) * axes;
        slice.add(ray * start);
        slice.add(ray * end);
    }
    return slice;
}

struct Cascade {
    glm::mat4 to_clip;
    float texel_size;
};

/// Covers `region` sideways and `all` in depth. The size moves in steps, and the centre by whole
/// texels of the world, so that shadows do not shimmer when the view or the scene moves.
Cascade fit_cascade(const Extent& region, const Extent& all, const glm::mat3& axes, glm::dvec3 eye,
                    double side) {
    const glm::dvec2 size = glm::dvec2(region.high - region.low);
    const double needed = std::max({size.x, size.y, 1e-9}) / (side - 2 * border_texels);
    const double texel = std::exp2(std::ceil(std::log2(needed) * 3) / 3);
    const glm::dvec2 offset = eye * glm::dmat3(axes);
    const glm::dvec2 centre =
        glm::round((glm::dvec2(region.box().centre) + offset) / texel) * texel - offset;

    const double half = texel * side / 2;
    const glm::mat4 box(glm::orthoRH_ZO(centre.x - half, centre.x + half, centre.y - half,
                                        centre.y + half, -all.high.z - half, -all.low.z + half));
    return {box * glm::mat4(glm::transpose(axes)), static_cast<float>(texel)};
}

} // namespace

ShadowPass::ShadowPass(const Gl& gl)
    : gl_(&gl), programs_(gl, "shadow.frag"), block_(make_buffer(gl)) {}

void ShadowPass::run(Frame& frame) {
    const glm::mat3 axes = axes_of(frame.scene.sun);
    Extent all;
    frame.scene.each_box([&](const Box& box) { all.add(box, axes, frame.view.eye); });

    const std::vector<double> splits = all.empty() ? std::vector{0.0} : split_view(frame);
    const orr_size size = frame.target.size;
    reserve_maps(std::clamp(std::bit_ceil(std::max(size.width, size.height) * 3 / 2), 256U, 4096U),
                 splits.size() - 1);

    ShadowBlock block{};
    for (std::size_t i = 1; i < splits.size(); ++i) {
        const Extent region = slice_of(frame, splits[i - 1], splits[i], axes).overlap(all);
        if (region.empty()) {
            continue;
        }
        const Cascade cascade = fit_cascade(region, all, axes, frame.view.eye, side_);
        const auto layer = static_cast<GLint>(block.count.x++);
        block.to_clip[layer] = cascade.to_clip;
        block.ends[layer] = static_cast<float>(splits[i]);
        block.texel_sizes[layer] = cascade.texel_size;
        draw_casters(frame, {frame.view.eye, cascade.to_clip, frame.projection.pixels_per_metre},
                     layer);
    }

    upload(*gl_, block_, std::span(&block, 1), GL_STREAM_DRAW);
    gl_->BindBufferBase(GL_UNIFORM_BUFFER, ShadowBlock::binding, block_);
    gl_->BindTextureUnit(unit::shadows, maps_);
}

void ShadowPass::reserve_maps(std::uint32_t side, std::size_t layers) {
    if (side == side_ && layers <= layers_) {
        return;
    }
    layers = std::max<std::size_t>(layers, 1);
    Texture maps = make_texture(*gl_, GL_TEXTURE_2D_ARRAY);
    gl_->TextureStorage3D(maps, 1, GL_DEPTH_COMPONENT32F, static_cast<GLsizei>(side),
                          static_cast<GLsizei>(side), static_cast<GLsizei>(layers));
    gl_->TextureParameteri(maps, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl_->TextureParameteri(maps, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl_->TextureParameteri(maps, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl_->TextureParameteri(maps, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

    framebuffer_ = make_framebuffer(*gl_, 0, maps);
    maps_ = std::move(maps);
    side_ = side;
    layers_ = layers;
}

void ShadowPass::draw_casters(Frame& frame, const Projection& projection, GLint layer) const {
    const float farthest = 1;
    gl_->NamedFramebufferTextureLayer(framebuffer_, GL_DEPTH_ATTACHMENT, maps_, 0, layer);
    draw_to(*gl_, framebuffer_, {side_, side_});
    gl_->ClearNamedFramebufferfv(framebuffer_, GL_DEPTH, 0, &farthest);

    // Both sides cast, so that a sheet has a shadow whichever way it faces.
    gl_->Disable(GL_CULL_FACE);
    gl_->Enable(GL_DEPTH_TEST);
    gl_->DepthFunc(GL_LESS);
    gl_->Enable(GL_POLYGON_OFFSET_FILL);
    gl_->PolygonOffset(1.5F, 4);

    programs_.project(projection);
    for (const Batch& batch : frame.batcher.gather(frame.scene, projection)) {
        if (batch.part->mode == GL_TRIANGLES) {
            programs_.use(batch.part->material->masked);
            batch.part->material->bind(*gl_);
            frame.batcher.draw(batch, frame.counts);
        }
    }
    gl_->Disable(GL_POLYGON_OFFSET_FILL);
}

} // namespace orrery::renderer
