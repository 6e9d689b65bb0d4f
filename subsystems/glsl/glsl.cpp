// Loads GLSL files as the layout of <orrery/abi/glsl.h>. It is apart from the renderer so that a
// scene that names one also runs without OpenGL.
#include <orrery/glsl.hpp>
#include <orrery/plugin.hpp>
#include <orrery/text_file.hpp>

#include <array>
#include <string>

namespace orrery::glsl {
namespace {

constexpr std::size_t most_mebibytes = 1;

const orr_glsl* load_glsl(const Load& load) {
    if (load.text().size() > most_mebibytes << 20U) {
        throw Error("a shader may take " + std::to_string(most_mebibytes) + " MiB at most");
    }
    const std::string text = decode_text(load.text());
    if (text.find('\0') != std::string::npos) {
        throw Error("it is not text: it has a zero byte");
    }

    orr_glsl& file = load.allocate<orr_glsl>(1).front();
    file = {.struct_size = sizeof file, .text = {load.keep(text), text.size()}};
    return &file;
}

class Glsl {
public:
    static constexpr std::array file_types{".glsl"};

    explicit Glsl(Setup& setup) { setup.resources().add_loader<load_glsl>(".glsl"); }
};

} // namespace
} // namespace orrery::glsl

ORRERY_PLUGIN(orrery::glsl::Glsl, "glsl", "1.0.0");
