#include "compute.hpp"

#include "rule.hpp"

#include <algorithm>
#include <string>

namespace orrery::swarm {
namespace {

constexpr std::uint32_t group_size = 128;

struct ShaderFile {
    std::string_view name;
    std::string_view text;
};

constexpr std::array shader_files{
#include "generated/shaders.inc"
};

std::string source_of(std::string_view file) {
    std::string source = "#version 450 core\n";
    for (const auto& [name, value] : {std::pair{"group_size", group_size},
                                      {"crowd", crowd},
                                      {"top_velocity", top_velocity},
                                      {"death_delay", Swarm::death_delay},
                                      {"in_a_crowd", Boid::in_a_crowd},
                                      {"most_flocks", Swarm::most_flocks},
                                      {"most_leaders", most_leaders},
                                      {"most_planes", most_planes + wall_count}}) {
        source += std::string("const int ") + name + " = " + std::to_string(value) + ";\n";
    }
    for (const std::string_view part : {std::string_view("rule.glsl"), file}) {
        source += "#line 1\n";
        source += std::ranges::find(shader_files, part, &ShaderFile::name)->text;
    }
    return source;
}

} // namespace

Gl load_compute(GlContext context) {
    context.make_current();
    Gl gl{};
    const auto find = [](void* user, const char* name) {
        return static_cast<const GlContext*>(user)->find_function(name);
    };
    if (gladLoadGLContextUserPtr(&gl, find, &context) == 0 || gl.VERSION_4_5 == 0 ||
        gl.DispatchCompute == nullptr) {
        throw Error("the host's context lacks OpenGL 4.5 with compute shaders");
    }
    return gl;
}

void StorageBuffer::reserve(std::size_t bytes) {
    if (bytes <= size_) {
        return;
    }
    GLint64 most = 0;
    gl_->GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most);
    GLint64 given = 0;
    if (bytes <= static_cast<std::size_t>(most)) {
        gl_->NamedBufferData(name_, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
        gl_->GetNamedBufferParameteri64v(name_, GL_BUFFER_SIZE, &given);
        size_ = static_cast<std::size_t>(given);
    }
    if (size_ < bytes) {
        throw Error("the graphics driver gives no buffer of " + std::to_string(bytes) +
                    " bytes (its limit is " + std::to_string(most) +
                    "); lower swarm.count or swarm.cells, or set swarm.backend = \"cpu\"");
    }
}

void StorageBuffer::write(std::size_t offset, std::span<const std::byte> bytes) const {
    gl_->NamedBufferSubData(name_, static_cast<GLintptr>(offset),
                            static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

void StorageBuffer::read(std::size_t offset, std::span<std::byte> bytes) const {
    if (!bytes.empty()) {
        gl_->GetNamedBufferSubData(name_, static_cast<GLintptr>(offset),
                                   static_cast<GLsizeiptr>(bytes.size()), bytes.data());
    }
}

void StorageBuffer::clear(std::size_t bytes) const {
    gl_->ClearNamedBufferSubData(name_, GL_R32UI, 0, static_cast<GLsizeiptr>(bytes), GL_RED_INTEGER,
                                 GL_UNSIGNED_INT, nullptr);
}

ComputeProgram::ComputeProgram(const Gl& gl, std::string_view file) : gl_(&gl) {
    const std::string source = source_of(file);
    const char* text = source.c_str();
    name_ = gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);

    GLint linked = GL_FALSE;
    gl.GetProgramiv(name_, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 2048> log{};
        gl.GetProgramInfoLog(name_, log.size(), nullptr, log.data());
        gl.DeleteProgram(name_);
        throw Error("the driver refuses " + std::string(file) + ": " + log.data());
    }
}

void ComputeProgram::run(std::size_t count) const {
    gl_->ProgramUniform1ui(name_, 0, static_cast<GLuint>(count));
    gl_->UseProgram(name_);
    gl_->DispatchCompute(static_cast<GLuint>((count + group_size - 1) / group_size), 1, 1);
    gl_->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

} // namespace orrery::swarm
