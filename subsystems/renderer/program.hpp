// Builds programs from the files in shaders/, which may `#include "NAME"` one another.
#pragma once

#include "gl_objects.hpp"

#include <string_view>

namespace orrery::renderer {

/// `defines` is put before both files. A failure quotes the compiler.
Program make_program(const Gl& gl, std::string_view vertex_file, std::string_view fragment_file,
                     std::string_view defines = {});

/// A fragment shader that runs on every pixel of the target, at the farthest depth.
class ScreenProgram {
public:
    ScreenProgram(const Gl& gl, std::string_view fragment_file);

    void draw() const;

private:
    const Gl* gl_;
    Program program_;
    VertexArray no_vertices_;
};

} // namespace orrery::renderer
