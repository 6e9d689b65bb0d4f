#include "program.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace orrery::renderer {
namespace {

struct ShaderFile {
    std::string_view name;
    std::string_view text;
};

constexpr std::array shader_files{
#include "generated/shaders.inc"
};

/// Each file's lines keep their numbers, with the file's place in the list as the source number.
void append_file(std::string_view name, std::string& source) {
    const auto* file = std::ranges::find(shader_files, name, &ShaderFile::name);
    if (file == shader_files.end()) {
        throw Error("there is no shader file " + std::string(name));
    }
    const auto mark_line = [&](int line) {
        source += "#line " + std::to_string(line) + ' ' +
                  std::to_string(file - shader_files.begin()) + '\n';
    };

    constexpr std::string_view directive = "#include \"";
    std::string_view rest = file->text;
    mark_line(1);
    for (int number = 1; !rest.empty(); ++number) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (line.starts_with(directive)) {
            append_file(line.substr(directive.size(), line.size() - directive.size() - 1), source);
            mark_line(number + 1);
        } else {
            source.append(line).push_back('\n');
        }
    }
}

std::string read_log(PFNGLGETSHADERINFOLOGPROC read, GLuint name) {
    std::array<char, 8192> log{};
    read(name, log.size(), nullptr, log.data());
    return log.data();
}

Shader compile(const Gl& gl, GLenum stage, std::string_view file, std::string_view defines,
               std::string_view epilogue = {}) {
    std::string source = "#version 450 core\n" + std::string(defines) + '\n';
    append_file(file, source);
    source += epilogue;

    Shader shader(gl, gl.CreateShader(stage));
    const char* text = source.c_str();
    gl.ShaderSource(shader, 1, &text, nullptr);
    gl.CompileShader(shader);

    GLint compiled = 0;
    gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == 0) {
        throw ShaderError("the shader " + std::string(file) + " does not compile",
                          read_log(gl.GetShaderInfoLog, shader));
    }
    return shader;
}

} // namespace

Program make_program(const Gl& gl, std::string_view vertex_file, std::string_view fragment_file,
                     std::string_view defines, std::string_view epilogue) {
    const Shader vertex = compile(gl, GL_VERTEX_SHADER, vertex_file, defines);
    const Shader fragment = compile(gl, GL_FRAGMENT_SHADER, fragment_file, defines, epilogue);

    Program program(gl, gl.CreateProgram());
    gl.AttachShader(program, vertex);
    gl.AttachShader(program, fragment);
    gl.LinkProgram(program);

    GLint linked = 0;
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        throw ShaderError("the shader " + std::string(fragment_file) + " does not link",
                          read_log(gl.GetProgramInfoLog, program));
    }
    return program;
}

ScreenProgram::ScreenProgram(const Gl& gl, std::string_view fragment_file, std::string_view defines)
    : gl_(&gl), program_(make_program(gl, "screen.vert", fragment_file, defines)),
      no_vertices_(make_vertex_array(gl)) {}

void ScreenProgram::draw() const {
    gl_->Disable(GL_CULL_FACE);
    gl_->UseProgram(program_);
    gl_->BindVertexArray(no_vertices_);
    gl_->DrawArrays(GL_TRIANGLES, 0, 3);
}

} // namespace orrery::renderer
