#include "pictures.hpp"

#include "png.hpp"

#include "kernel/files.hpp"
#include "reflection/outcome.hpp"

#include <orrery/name_list.hpp>

#include <fmt/core.h>

namespace orrery {
namespace {

constexpr orr_size usual_size{1280, 720};

Renderer renderer_of(const Engine& engine) {
    const auto* renderer = engine.find<orr_renderer>();
    if (renderer == nullptr) {
        throw Error("nothing can be drawn, because no module provides " ORR_RENDERER_ID);
    }
    return Renderer(*renderer);
}

Entity find_camera(const Engine& engine, const std::string& name) {
    return name.empty() ? Entity{}
                        : about("--camera", [&] { return engine.reader().entity(name); });
}

void show_lines(Renderer renderer, const std::string& layers) {
    for (const std::string_view layer : split_names(layers)) {
        about("--lines", [&] { renderer.show_lines(layer); });
    }
}

void check_within_run(const std::set<std::uint64_t>& wanted, std::uint64_t first,
                      std::optional<std::uint64_t> ticks) {
    for (const std::uint64_t tick : wanted) {
        if (tick < first) {
            throw Error(
                fmt::format("--screenshot-at: the run starts at tick {}, after {}", first, tick));
        }
        if (ticks && tick - first > *ticks) {
            throw Error(fmt::format("--screenshot-at: the run ends at tick {}, before {}",
                                    first + *ticks, tick));
        }
    }
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
        throw Error(fmt::format("--frames: cannot make the folder {}: {}", folder.string(),
                                failure.message()));
    }
}

} // namespace

void PictureOptions::add_to(CommandLine& line) {
    line.option("--screenshot", "FILE.png", screenshot, "Draw the last tick into a PNG file");
    line.option("--screenshot-at", "T,...", moments,
                "Draw these ticks instead; with several, the screenshots are FILE-T.png");
    line.option("--frames", "DIR", frames,
                "Draw every tick, or those of --screenshot-at, into DIR/T.png");
    line.option("--size", "WxH", size, "The picture's size in pixels; 1280x720 by default");
    line.option("--camera", "ENTITY", camera, "Look from this entity");
    line.option("--lines", "LAYER,...", lines,
                "Draw these layers of debug lines, such as colliders, contacts and joints");
}

bool PictureOptions::asks_for_any() const {
    const bool asks = !screenshot.empty() || !frames.empty();
    const auto needs_picture = [asks](const std::string& option, bool given) {
        if (given && !asks) {
            throw Error(option + ": there is no picture without --screenshot or --frames");
        }
    };
    needs_picture("--screenshot-at", !moments.empty());
    needs_picture("--size", !size.empty());
    needs_picture("--camera", !camera.empty());
    needs_picture("--lines", !lines.empty());
    return asks;
}

std::set<std::uint64_t> PictureOptions::ticks() const {
    std::set<std::uint64_t> ticks;
    for (const std::string& list : moments) {
        for (const std::string_view tick : split_names(list)) {
            ticks.insert(parse_whole_number("--screenshot-at", std::string(tick), 0, INT64_MAX));
        }
    }
    if (ticks.empty() && !moments.empty()) {
        throw Error("--screenshot-at needs a list of ticks, as in 60,120");
    }
    return ticks;
}

orr_size PictureOptions::pixels() const {
    if (size.empty()) {
        return usual_size;
    }
    const std::size_t cross = size.find_first_of("xX");
    if (cross == std::string::npos) {
        throw Error("--size: \"" + size + "\" must be WIDTHxHEIGHT, as in 1280x720");
    }
    const auto side = [](const std::string& text) {
        return static_cast<std::uint32_t>(
            parse_whole_number("--size", text, 1, longest_picture_side));
    };
    const orr_size given{side(size.substr(0, cross)), side(size.substr(cross + 1))};
    about("--size", [&] { check_picture_size(given.width, given.height); });
    return given;
}

EngineOptions with_renderer(EngineOptions options, const orr_gl& context) {
    options.roles.emplace_back("renderer");
    options.interfaces.emplace(ORR_GL_ID, &context);
    return options;
}

std::string photograph(Engine& engine, std::uint32_t width, std::uint32_t height) {
    const orr_size size = width == 0 && height == 0 ? usual_size : orr_size{width, height};
    check_picture_size(size.width, size.height);
    engine.add_role("renderer");
    return encode_png(renderer_of(engine).capture(size));
}

Pictures::Pictures(const PictureOptions& options, Engine& engine,
                   std::optional<std::uint64_t> ticks)
    : engine_(&engine), screenshot_(options.screenshot), frames_(options.frames),
      ticks_(options.ticks()), size_(options.pixels()), lines_(options.lines),
      camera_(find_camera(engine, options.camera)), listening_(engine, *this) {
    check_within_run(ticks_, engine.tick(), ticks);
    if (!screenshot_.empty()) {
        check_writable(screenshot_);
    }
    if (!frames_.empty()) {
        make_folder(frames_);
    }
    set_view();
}

Renderer Pictures::renderer() const {
    return renderer_of(*engine_);
}

void Pictures::set_view() const {
    const Renderer drawer = renderer();
    if (camera_) {
        drawer.look_through(camera_);
    }
    for (const std::string& layers : lines_) {
        show_lines(drawer, layers);
    }
}

void Pictures::modules_restarted(Engine& engine, const std::vector<Library>& /*modules*/) {
    try {
        set_view();
    } catch (const Error& error) {
        engine.kernel().log.write(LogLevel::warning, "", error.what());
    }
}

std::filesystem::path Pictures::screenshot_of(std::uint64_t tick) const {
    if (ticks_.size() == 1) {
        return screenshot_;
    }
    return screenshot_.parent_path() / fmt::format("{}-{}{}", screenshot_.stem().string(), tick,
                                                   screenshot_.extension().string());
}

bool Pictures::are_due() const {
    return ticks_.empty() ? !frames_.empty() : ticks_.contains(engine_->tick());
}

void Pictures::take() const {
    const std::uint64_t tick = engine_->tick();
    const bool as_screenshot = !screenshot_.empty() && ticks_.contains(tick);
    const bool as_frame = !frames_.empty() && (ticks_.empty() || ticks_.contains(tick));
    if (!as_screenshot && !as_frame) {
        return;
    }

    const std::string png = encode_png(renderer().capture(size_));
    if (as_screenshot) {
        replace_file(screenshot_of(tick), png);
    }
    if (as_frame) {
        replace_file(frames_ / fmt::format("{:06}.png", tick), png);
    }
}

void Pictures::finish() const {
    if (has_last()) {
        replace_file(screenshot_, encode_png(renderer().capture(size_)));
    }
}

} // namespace orrery
