#include "sky_image.hpp"

#include "frame.hpp"

#include <algorithm>
#include <bit>
#include <string>

namespace orrery::renderer {
namespace {

constexpr GLsizei glossy_side = 128;
constexpr GLsizei diffuse_side = 16;

/// From a mirror to a roughness of one, as in shaders/sky.glsl.
constexpr GLsizei glossy_levels = 6;

/// The uniforms of shaders/sky_filter.frag.
enum : GLint { face_location, side_location, roughness_location };

GLsizei levels_for(std::uint32_t side) {
    return static_cast<GLsizei>(std::bit_width(side));
}

Texture upload_panorama(const Gl& gl, const orr_panorama& picture) {
    GLint longest = 0;
    gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &longest);
    const auto width = static_cast<GLsizei>(picture.width);
    const auto height = static_cast<GLsizei>(picture.height);
    if (std::max(width, height) > longest) {
        throw Error("the sky's picture has a side of more than the driver's " +
                    std::to_string(longest) + " pixels");
    }

    Texture texture = make_texture(gl, GL_TEXTURE_2D);
    gl.TextureStorage2D(texture, levels_for(std::max(width, height)), GL_RGBA16F, width, height);
    gl.TextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGB, GL_FLOAT, picture.pixels);
    gl.GenerateTextureMipmap(texture);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

Texture make_cube(const Gl& gl, GLsizei side, GLsizei levels) {
    Texture cube = make_texture(gl, GL_TEXTURE_CUBE_MAP);
    gl.TextureStorage2D(cube, levels, GL_RGBA16F, side, side);
    gl.TextureParameteri(cube, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return cube;
}

struct Level {
    GLuint cube;
    GLint number;
    GLsizei side;
};

void draw_faces(const Gl& gl, const ScreenProgram& filter, Level level) {
    const Framebuffer framebuffer = make_framebuffer(gl, level.cube, 0);
    const auto side = static_cast<std::uint32_t>(level.side);
    gl.ProgramUniform1f(filter.name(), side_location, static_cast<float>(side));
    for (GLint face = 0; face < 6; ++face) {
        gl.NamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, level.cube, level.number,
                                        face);
        draw_to(gl, framebuffer, {side, side});
        gl.ProgramUniform1i(filter.name(), face_location, face);
        filter.draw();
    }
}

} // namespace

SkyImage::SkyImage(const Gl& gl, const orr_panorama& picture)
    : panorama_(upload_panorama(gl, picture)), glossy_(make_cube(gl, glossy_side, glossy_levels)),
      diffuse_(make_cube(gl, diffuse_side, 1)) {
    set_ground_state(gl);
    gl.Disable(GL_DEPTH_TEST);

    const Texture copy = make_cube(gl, glossy_side, levels_for(glossy_side));
    gl.BindTextureUnit(unit::panorama, panorama_);
    draw_faces(gl, ScreenProgram(gl, "sky_filter.frag", "#define COPY"), {copy, 0, glossy_side});
    gl.GenerateTextureMipmap(copy);
    gl.BindTextureUnit(unit::sky_glossy, copy);

    const ScreenProgram mirror(gl, "sky_filter.frag");
    for (GLint level = 0; level < glossy_levels; ++level) {
        gl.ProgramUniform1f(mirror.name(), roughness_location,
                            static_cast<float>(level) / (glossy_levels - 1));
        draw_faces(gl, mirror, {glossy_, level, glossy_side >> level});
    }

    const ScreenProgram gather(gl, "sky_filter.frag", "#define DIFFUSE");
    gl.ProgramUniform1f(gather.name(), roughness_location, 1);
    draw_faces(gl, gather, {diffuse_, 0, diffuse_side});
}

void SkyImage::bind(const Gl& gl) const {
    gl.BindTextureUnit(unit::panorama, panorama_);
    gl.BindTextureUnit(unit::sky_glossy, glossy_);
    gl.BindTextureUnit(unit::sky_diffuse, diffuse_);
}

} // namespace orrery::renderer
