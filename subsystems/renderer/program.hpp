// Builds programs from the files in shaders/, which may `#include "NAME"` one another.
#pragma once

#include "gl_objects.hpp"

#include <map>
#include <string>
#include <string_view>

namespace orrery::renderer {

/// The driver refused a shader.
class ShaderError : public Error {
public:
    ShaderError(const std::string& fault, const std::string& log)
        : Error(fault + ": " + log), log_start_(fault.size() + 2) {}

    [[nodiscard]] std::string_view log() const {
        return std::string_view(what()).substr(log_start_);
    }

private:
    std::size_t log_start_;
};

/// `defines` is put before both files, and `epilogue` after the fragment file.
Program make_program(const Gl& gl, std::string_view vertex_file, std::string_view fragment_file,
                     std::string_view defines = {}, std::string_view epilogue = {});

/// A fragment shader that runs on every pixel of the target, at the farthest depth.
class ScreenProgram {
public:
    ScreenProgram(const Gl& gl, std::string_view fragment_file, std::string_view defines = {});

    [[nodiscard]] GLuint name() const { return program_; }
    void draw() const;

private:
    const Gl* gl_;
    Program program_;
    VertexArray no_vertices_;
};

/// The variants of one such shader. Each is built when it is first asked for.
class ScreenPrograms {
public:
    ScreenPrograms(const Gl& gl, std::string_view fragment_file)
        : gl_(&gl), fragment_file_(fragment_file) {}

    const ScreenProgram& with(const std::string& defines) {
        return programs_.try_emplace(defines, *gl_, fragment_file_, defines).first->second;
    }

private:
    const Gl* gl_;
    std::string_view fragment_file_;
    std::map<std::string, ScreenProgram> programs_;
};

} // namespace orrery::renderer
