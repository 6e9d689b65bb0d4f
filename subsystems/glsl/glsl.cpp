// Loads GLSL files as the layout of <orrery/abi/glsl.h>. It is apart from the renderer so that a
// scene that names one also runs without OpenGL.
#include <orrery/glsl.hpp>
#include <orrery/plugin.hpp>

#include <array>
#include <string_view>

namespace orrery::glsl {
namespace {

const orr_glsl* load_glsl(const Load& load) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::string_view text = load.text();
    if (text.find('\0') != std::string_view::npos) {
        throw Error("it is not text in UTF-8");
    }
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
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
