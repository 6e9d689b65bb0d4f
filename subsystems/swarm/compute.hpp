// Buffers and compute programs in the host's OpenGL context, which must be current.
#pragma once

#include <orrery/gl.hpp>

#include <glad/gl.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace orrery::swarm {

using Gl = GladGLContext;

/// Makes the context current. Throws if it has no compute shaders.
Gl load_compute(GlContext context);

class StorageBuffer {
public:
    explicit StorageBuffer(const Gl& gl) : gl_(&gl) { gl.CreateBuffers(1, &name_); }
    StorageBuffer(const StorageBuffer&) = delete;
    StorageBuffer& operator=(const StorageBuffer&) = delete;
    ~StorageBuffer() { gl_->DeleteBuffers(1, &name_); }

    [[nodiscard]] GLuint name() const { return name_; }

    /// Loses the content if it has to grow. Throws if the driver cannot give that much.
    void reserve(std::size_t bytes);

    void write(std::size_t offset, std::span<const std::byte> bytes) const;
    void read(std::size_t offset, std::span<std::byte> bytes) const;

    /// Sets the first bytes to zero.
    void clear(std::size_t bytes) const;

    void bind(GLuint binding) const {
        gl_->BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, name_);
    }

private:
    const Gl* gl_;
    GLuint name_ = 0;
    std::size_t size_ = 0;
};

class ComputeProgram {
public:
    /// Compiles shaders/rule.glsl followed by `file`.
    ComputeProgram(const Gl& gl, std::string_view file);
    ComputeProgram(const ComputeProgram&) = delete;
    ComputeProgram& operator=(const ComputeProgram&) = delete;
    ~ComputeProgram() { gl_->DeleteProgram(name_); }

    /// Runs it for at least `count` items. Whatever follows sees what it wrote.
    void run(std::size_t count) const;

private:
    const Gl* gl_;
    GLuint name_ = 0;
};

} // namespace orrery::swarm
