// Owners of OpenGL names. The context must be current when one is made or destroyed.
#pragma once

#include <orrery/gl.hpp>

#include <glad/gl.h>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace orrery::renderer {

/// The functions of one context.
using Gl = GladGLContext;

/// Makes the context current and finds its functions.
Gl load_gl(GlContext context);

template <auto Delete> class GlName {
public:
    GlName() = default;
    GlName(const Gl& gl, GLuint name) : gl_(&gl), name_(name) {}
    GlName(GlName&& other) noexcept : gl_(other.gl_), name_(std::exchange(other.name_, 0)) {}
    GlName& operator=(GlName&& other) noexcept {
        std::swap(gl_, other.gl_);
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlName() {
        if (name_ == 0) {
            return;
        }
        if constexpr (std::is_invocable_v<decltype(gl_->*Delete), GLuint>) {
            (gl_->*Delete)(name_);
        } else {
            (gl_->*Delete)(1, &name_);
        }
    }

    operator GLuint() const { return name_; }

private:
    const Gl* gl_ = nullptr;
    GLuint name_ = 0;
};

using Buffer = GlName<&Gl::DeleteBuffers>;
using Framebuffer = GlName<&Gl::DeleteFramebuffers>;
using Program = GlName<&Gl::DeleteProgram>;
using Sampler = GlName<&Gl::DeleteSamplers>;
using Shader = GlName<&Gl::DeleteShader>;
using Texture = GlName<&Gl::DeleteTextures>;
using VertexArray = GlName<&Gl::DeleteVertexArrays>;

Buffer make_buffer(const Gl& gl);
Sampler make_sampler(const Gl& gl);
Texture make_texture(const Gl& gl, GLenum target);
VertexArray make_vertex_array(const Gl& gl);

/// Reads each instance from `buffer` as attributes of four floats, numbered from zero.
VertexArray make_instance_array(const Gl& gl, GLuint buffer, GLsizei instance_bytes);

/// Either attachment may be zero. Throws if the driver cannot draw to them.
Framebuffer make_framebuffer(const Gl& gl, GLuint color, GLuint depth);

/// Replaces a buffer's storage, so that it need not wait for draws that use the old one.
template <class T, std::size_t Count>
void upload(const Gl& gl, GLuint buffer, std::span<T, Count> values, GLenum usage) {
    gl.NamedBufferData(buffer, static_cast<GLsizeiptr>(values.size_bytes()), values.data(), usage);
}

/// Fills the uniform block at `Block::binding`.
template <class Block> void bind_block(const Gl& gl, GLuint buffer, const Block& block) {
    upload(gl, buffer, std::span(&block, 1), GL_STREAM_DRAW);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, Block::binding, buffer);
}

/// A colour texture that a pass draws to, and a later one samples with a linear filter.
struct Canvas {
    Canvas() = default;
    Canvas(const Gl& gl, orr_size pixels, GLenum format);

    orr_size size{};
    Texture texture;
    Framebuffer framebuffer;
};

/// Sets the state that every pass relies on, and puts back if it changes it.
void set_ground_state(const Gl& gl);

/// Directs drawing to the whole of a framebuffer.
void draw_to(const Gl& gl, GLuint framebuffer, orr_size size, orr_offset offset = {});

inline bool same_size(orr_size a, orr_size b) {
    return a.width == b.width && a.height == b.height;
}

} // namespace orrery::renderer
