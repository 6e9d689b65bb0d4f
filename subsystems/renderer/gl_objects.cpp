#include "gl_objects.hpp"

namespace orrery::renderer {

Gl load_gl(GlContext context) {
    context.make_current();

    Gl gl{};
    const auto find = [](void* user, const char* name) {
        return static_cast<const GlContext*>(user)->find_function(name);
    };
    if (gladLoadGLContextUserPtr(&gl, find, &context) == 0 || gl.VERSION_4_5 == 0) {
        throw Error("it needs OpenGL 4.5, which the host's context does not offer");
    }
    return gl;
}

Buffer make_buffer(const Gl& gl) {
    GLuint name = 0;
    gl.CreateBuffers(1, &name);
    return {gl, name};
}

Sampler make_sampler(const Gl& gl) {
    GLuint name = 0;
    gl.CreateSamplers(1, &name);
    return {gl, name};
}

Texture make_texture(const Gl& gl, GLenum target) {
    GLuint name = 0;
    gl.CreateTextures(target, 1, &name);
    return {gl, name};
}

VertexArray make_vertex_array(const Gl& gl) {
    GLuint name = 0;
    gl.CreateVertexArrays(1, &name);
    return {gl, name};
}

VertexArray make_instance_array(const Gl& gl, GLuint buffer, GLsizei instance_bytes) {
    constexpr GLuint column_bytes = 4 * sizeof(float);
    VertexArray vertices = make_vertex_array(gl);
    for (GLuint column = 0; column < instance_bytes / column_bytes; ++column) {
        gl.VertexArrayAttribFormat(vertices, column, 4, GL_FLOAT, GL_FALSE, column * column_bytes);
        gl.VertexArrayAttribBinding(vertices, column, 0);
        gl.EnableVertexArrayAttrib(vertices, column);
    }
    gl.VertexArrayVertexBuffer(vertices, 0, buffer, 0, instance_bytes);
    gl.VertexArrayBindingDivisor(vertices, 0, 1);
    return vertices;
}

Framebuffer make_framebuffer(const Gl& gl, GLuint color, GLuint depth) {
    GLuint name = 0;
    gl.CreateFramebuffers(1, &name);
    Framebuffer framebuffer(gl, name);

    gl.NamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, color, 0);
    gl.NamedFramebufferTexture(name, GL_DEPTH_ATTACHMENT, depth, 0);
    if (gl.CheckNamedFramebufferStatus(name, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw Error("the OpenGL driver cannot draw a picture of this size; try a smaller one");
    }
    return framebuffer;
}

Canvas::Canvas(const Gl& gl, orr_size pixels, GLenum format)
    : size(pixels), texture(make_texture(gl, GL_TEXTURE_2D)) {
    gl.TextureStorage2D(texture, 1, format, static_cast<GLsizei>(size.width),
                        static_cast<GLsizei>(size.height));
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    framebuffer = make_framebuffer(gl, texture, 0);
}

void set_ground_state(const Gl& gl) {
    gl.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl.DepthMask(GL_TRUE);
    gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.CullFace(GL_BACK);
    gl.Enable(GL_MULTISAMPLE);
    gl.Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    for (const GLenum feature :
         {GL_BLEND, GL_DITHER, GL_FRAMEBUFFER_SRGB, GL_SCISSOR_TEST, GL_STENCIL_TEST}) {
        gl.Disable(feature);
    }
}

void draw_to(const Gl& gl, GLuint framebuffer, orr_size size, orr_offset offset) {
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.Viewport(offset.x, offset.y, static_cast<GLsizei>(size.width),
                static_cast<GLsizei>(size.height));
}

} // namespace orrery::renderer
