#include "bare_loop.hpp"

#include <orrery/math.hpp>

namespace orrery::bench {
namespace {

/// OpenGL's functions take no instance, so their watcher cannot have one.
struct Watch {
    GladGLContext gl{};
    GLint program = 0;
};

Watch& watch() {
    static Watch only;
    return only;
}

void draw_watched(GLenum mode, GLsizei count, GLenum type, const void* first, GLsizei instances) {
    watch().gl.GetIntegerv(GL_CURRENT_PROGRAM, &watch().program);
    watch().gl.DrawElementsInstanced(mode, count, type, first, instances);
}

template <class T> GLuint make_buffer(const GladGLContext& gl, std::span<const T> values) {
    GLuint buffer = 0;
    gl.CreateBuffers(1, &buffer);
    gl.NamedBufferData(buffer, static_cast<GLsizeiptr>(values.size_bytes()), values.data(),
                       GL_STATIC_DRAW);
    return buffer;
}

void attach(const GladGLContext& gl, GLuint framebuffer, GLenum attachment, GLenum format,
            GLsizei samples, orr_size size) {
    GLuint storage = 0;
    gl.CreateRenderbuffers(1, &storage);
    gl.NamedRenderbufferStorageMultisample(storage, samples, format,
                                           static_cast<GLsizei>(size.width),
                                           static_cast<GLsizei>(size.height));
    gl.NamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, storage);
}

void describe(const GladGLContext& gl, GLuint vertices, GLuint slot, GLuint binding, GLint width,
              GLuint first_float) {
    gl.VertexArrayAttribFormat(vertices, slot, width, GL_FLOAT, GL_FALSE,
                               first_float * GLuint{sizeof(float)});
    gl.VertexArrayAttribBinding(vertices, slot, binding);
    gl.EnableVertexArrayAttrib(vertices, slot);
}

/// A cube from -1 to 1: 24 vertices of a position and a normal, and 12 triangles.
void add_cube(const GladGLContext& gl, GLuint vertices) {
    constexpr std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    std::vector<Vec3> values;
    std::vector<GLuint> indices;
    for (GLuint face = 0; face < 6; ++face) {
        const Vec3 normal = axes[face / 2] * (face % 2 == 0 ? 1.0F : -1.0F);
        const Vec3 across = axes[(face / 2 + 1) % 3];
        const Vec3 along = cross(normal, across);
        for (const Vec3 corner :
             {-across - along, across - along, along - across, across + along}) {
            values.insert(values.end(), {normal + corner, normal});
        }
        for (const GLuint corner : {0, 1, 3, 0, 3, 2}) {
            indices.push_back(4 * face + corner);
        }
    }
    gl.VertexArrayVertexBuffer(vertices, 0, make_buffer<Vec3>(gl, values), 0, 2 * sizeof(Vec3));
    gl.VertexArrayElementBuffer(vertices, make_buffer<GLuint>(gl, indices));
    describe(gl, vertices, 0, 0, 3, 0);
    describe(gl, vertices, 1, 0, 3, 3);
}

} // namespace

WatchedContext::WatchedContext() {
    make_current();
    const auto find = [](void* context, const char* name) {
        return GlContext(static_cast<OffscreenContext*>(context)->abi()).find_function(name);
    };
    gladLoadGLContextUserPtr(&watch().gl, find, &context_);

    table_.make_current = method<&WatchedContext::make_current>;
    table_.find_function = method<&WatchedContext::find_function>;
    table_.window_size = [](const orr_gl*) { return orr_size{}; };
}

const GladGLContext& WatchedContext::gl() {
    return watch().gl;
}

GLuint WatchedContext::last_mesh_program() {
    return watch().program;
}

orr_gl_function WatchedContext::find_function(std::string_view name) {
    return name == "glDrawElementsInstanced" ? reinterpret_cast<orr_gl_function>(draw_watched)
                                             : GlContext(context_.abi()).find_function(name);
}

BareLoop::BareLoop(orr_size size, std::span<const BareInstance> instances)
    : count_(static_cast<GLsizei>(instances.size())),
      picture_{size, std::vector<std::uint8_t>(std::size_t{3} * size.width * size.height)} {
    const GladGLContext& gl = WatchedContext::gl();
    gl.CreateVertexArrays(1, &vertices_);
    add_cube(gl, vertices_);
    gl.VertexArrayVertexBuffer(vertices_, 1, make_buffer(gl, instances), 0, sizeof(BareInstance));
    gl.VertexArrayBindingDivisor(vertices_, 1, 1);
    for (GLuint column = 0; column < 4; ++column) {
        describe(gl, vertices_, 5 + column, 1, 4, 4 * column);
    }

    gl.CreateFramebuffers(1, &samples_);
    attach(gl, samples_, GL_COLOR_ATTACHMENT0, GL_RGBA16F, 4, size);
    attach(gl, samples_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, 4, size);
    gl.CreateFramebuffers(1, &resolved_);
    attach(gl, resolved_, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, size);
}

const Picture& BareLoop::draw() {
    const GladGLContext& gl = WatchedContext::gl();
    const auto width = static_cast<GLsizei>(picture_.size.width);
    const auto height = static_cast<GLsizei>(picture_.size.height);
    gl.BindFramebuffer(GL_FRAMEBUFFER, samples_);
    gl.Viewport(0, 0, width, height);
    gl.ClearColor(0, 0, 0, 0);
    gl.ClearDepth(0);
    gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    gl.Enable(GL_DEPTH_TEST);
    gl.DepthFunc(GL_GREATER);
    gl.Enable(GL_CULL_FACE);
    gl.UseProgram(WatchedContext::last_mesh_program());
    gl.BindVertexArray(vertices_);
    gl.DrawElementsInstanced(GL_TRIANGLES, 36, GL_UNSIGNED_INT, nullptr, count_);

    gl.BlitNamedFramebuffer(samples_, resolved_, 0, 0, width, height, 0, 0, width, height,
                            GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl.BindFramebuffer(GL_FRAMEBUFFER, resolved_);
    gl.ReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, picture_.pixels.data());
    return picture_;
}

} // namespace orrery::bench
