#include "pictures.hpp"

#include "png.hpp"

#include "kernel/files.hpp"

#include <orrery/name_list.hpp>

namespace orrery {
namespace {

constexpr orr_size usual_size{1280, 720};
constexpr std::uint64_t longest_side = 8192;

Renderer renderer_of(const Engine& engine) {
    const auto* renderer = engine.find<orr_renderer>();
    if (renderer == nullptr) {
        throw Error("nothing can be drawn, because no module provides " ORR_RENDERER_ID);
    }
    return Renderer(*renderer);
}

Entity find_camera(const Engine& engine, const std::string& name) {
    try {
        return name.empty() ? Entity{} : engine.reader().entity(name);
    } catch (const Error& error) {
        throw Error(std::string("--camera: ") + error.what());
    }
}

void show_lines(Renderer renderer, const std::string& layers) {
    try {
        for (const std::string_view layer : split_names(layers)) {
            renderer.show_lines(layer);
        }
    } catch (const Error& error) {
        throw Error(std::string("--lines: ") + error.what());
    }
}

} // namespace

void PictureOptions::add_to(CommandLine& line) {
    line.option("--screenshot", "FILE.png", screenshot, "Draw the last tick into a PNG file");
    line.option("--size", "WxH", size, "The picture's size in pixels; 1280x720 by default");
    line.option("--camera", "ENTITY", camera, "Look from this entity");
    line.option("--lines", "LAYER,...", lines,
                "Draw these layers of debug lines, such as colliders, contacts and joints");
}

bool PictureOptions::asks_for_any() const {
    const auto needs_picture = [this](const std::string& option, bool given) {
        if (given && screenshot.empty()) {
            throw Error(option + ": there is no picture without --screenshot");
        }
    };
    needs_picture("--size", !size.empty());
    needs_picture("--camera", !camera.empty());
    needs_picture("--lines", !lines.empty());
    return !screenshot.empty();
}

orr_size PictureOptions::pixels() const {
    if (size.empty()) {
        return usual_size;
    }
    const std::size_t cross = size.find('x');
    if (cross == std::string::npos) {
        throw Error("--size: \"" + size + "\" must be WIDTHxHEIGHT, as in 1280x720");
    }
    const auto side = [](const std::string& text) {
        return static_cast<std::uint32_t>(parse_whole_number("--size", text, 1, longest_side));
    };
    return {side(size.substr(0, cross)), side(size.substr(cross + 1))};
}

EngineOptions with_renderer(EngineOptions options, const orr_gl& context) {
    options.roles.emplace_back("renderer");
    options.interfaces.emplace(ORR_GL_ID, &context);
    return options;
}

std::string photograph(Engine& engine, std::uint32_t width, std::uint32_t height) {
    const orr_size size = width == 0 && height == 0 ? usual_size : orr_size{width, height};
    if (size.width - 1 >= longest_side || size.height - 1 >= longest_side) {
        throw Error("each side of a picture has from 1 to " + std::to_string(longest_side) +
                    " pixels");
    }
    engine.add_role("renderer");
    return encode_png(renderer_of(engine).capture(size));
}

Pictures::Pictures(const PictureOptions& options, const Engine& engine)
    : screenshot_(options.screenshot), size_(options.pixels()), renderer_(renderer_of(engine)),
      camera_(find_camera(engine, options.camera)) {
    if (!screenshot_.empty()) {
        check_writable(screenshot_);
    }
    renderer_.look_through(camera_);
    for (const std::string& layers : options.lines) {
        show_lines(renderer_, layers);
    }
}

void Pictures::finish() const {
    if (!screenshot_.empty()) {
        replace_file(screenshot_, encode_png(renderer_.capture(size_)));
    }
}

} // namespace orrery
