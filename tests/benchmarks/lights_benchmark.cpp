// What many small lights cost, in the processor time of all the driver's threads.
#include "comparison.hpp"

#include "graphics/offscreen_context.hpp"
#include "support/test_engine.hpp"

#include <orrery/renderer.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery::bench {
namespace {

constexpr orr_size size{1280, 720};

/// A floor that fills the picture, with pillars on it, in the dark. Each light hangs over a cell of
/// a 16x16 grid that is all in view, and reaches into the eight cells around.
std::string hall(int light_count) {
    std::string scene = R"(
        settings.sky.brightness = 0
        [[entity]]
        transform = { position = [0, 26, 17], euler_degrees = [-60, 0, 0] }
        camera = {}
        [[entity]]
        transform = { position = [0, -0.5, 0], scale = [200, 1, 200] }
        model = {}
    )";
    for (int cell = 0; cell < 256; ++cell) {
        const int row = cell / 16;
        const double x = (cell % 16 - 7.5) * 2.4;
        const double z = (row - 8.5) * 1.8;
        scene += fmt::format("[[entity]]\nmodel = {{}}\ntransform = {{ position = [{}, 0.5, {}], "
                             "scale = [0.4, 1, 0.4] }}\n",
                             x + 1.2, z + 0.9);
        if (cell * 37 % 256 < light_count) {
            scene += fmt::format("[[entity]]\ntransform = {{ position = [{}, 0.8, {}] }}\n"
                                 "light = {{ kind = 'point', intensity = 0.5, range = 2.5 }}\n",
                                 x, z);
        }
    }
    return scene;
}

class Hall {
public:
    explicit Hall(int light_count)
        : engine_(options(light_count)), renderer_(*engine_.find<orr_renderer>()) {}

    [[nodiscard]] auto lit_values() const {
        return std::ranges::count_if(renderer_.capture(size).pixels,
                                     [](std::uint8_t value) { return value > 16; });
    }

    [[nodiscard]] Contender timed() const {
        return [this] { return process_seconds([this] { keep(renderer_.capture(size)); }); };
    }

private:
    EngineOptions options(int light_count) {
        EngineOptions options = test::options_for(hall(light_count));
        options.roles = {"renderer"};
        options.interfaces = {{ORR_GL_ID, &context_.abi()}};
        return options;
    }

    OffscreenContext context_;
    Engine engine_;
    Renderer renderer_;
};

} // namespace

std::vector<Row> lights_benchmark(const Choice& choice) {
    const Row row{.measure = "256 small lights", .peer = "8 of them", .target = 3};
    if (!choice.has(row)) {
        return {};
    }
    const Hall many(256);
    const Hall few(8);
    if (many.lit_values() <= 8 * few.lit_values()) {
        throw Error("256 lights do not light far more of the picture than 8");
    }
    return {compare(row, many.timed(), few.timed(), 11)};
}

} // namespace orrery::bench
