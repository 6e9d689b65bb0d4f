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

/// Code that is copied from a web page has no-break spaces, which a compiler takes for a stray
/// token.
std::string with_plain_spaces(std::string text) {
    constexpr std::string_view no_break_space = "\u00a0";
    for (std::size_t at = text.find(no_break_space); at != std::string::npos;
         at = text.find(no_break_space, at)) {
        text.replace(at, no_break_space.size(), "  ");
    }
    return text;
}

const orr_glsl* load_glsl(const Load& load) {
    if (load.text().size() > most_mebibytes << 20U) {
        throw Error("a shader may take " + std::to_string(most_mebibytes) + " MiB at most");
    }
    const std::string text = with_plain_spaces(decode_text(load.text()));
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
