#pragma once

#include "gl_objects.hpp"

namespace orrery::renderer {

/// An array that shaders fetch from. Where neighbouring pixels want different elements, a software
/// driver reads this faster than a storage buffer.
class BufferTexture {
public:
    BufferTexture(const Gl& gl, GLenum format)
        : gl_(&gl), format_(format), buffer_(make_buffer(gl)),
          texture_(make_texture(gl, GL_TEXTURE_BUFFER)) {}

    template <class T> void bind(GLuint unit, std::span<T> values) const {
        upload(*gl_, buffer_, values, GL_STREAM_DRAW);
        gl_->TextureBuffer(texture_, format_, buffer_);
        gl_->BindTextureUnit(unit, texture_);
    }

private:
    const Gl* gl_;
    GLenum format_;
    Buffer buffer_;
    Texture texture_;
};

} // namespace orrery::renderer
