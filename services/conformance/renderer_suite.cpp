#include "expect.hpp"
#include "suites.hpp"

#include <orrery/renderer.hpp>

#include <algorithm>
#include <array>

namespace orrery::conformance {
namespace {

constexpr orr_size size{80, 80};

/// The camera sees the plane z = 0 from -5 to 5, at eight pixels a metre. The box's front face lies
/// in that plane, up and to the right: from pixel 48, 8 to pixel 64, 24.
constexpr std::string_view red_box = R"(
    [[entity]]
    transform.position = [0, 0, 10]
    camera.field_of_view = 0.9272952
    [[entity]]
    name = "aside"
    transform.position = [2, 3, 10]
    camera.field_of_view = 0.9272952
    [[entity]]
    name = "box"
    transform.position = [2, 3, -0.05]
    collider = { shape = "box", half_extents = [1, 1, 0.05] }
    model.color = [0.5, 0, 0]
)";

struct Stage {
    explicit Stage(const OptionsFor& options_for)
        : engine(options_for(red_box)), renderer(*engine.find<orr_renderer>()) {}

    /// Expects the red pixels of a picture to be a square of 16 around a point.
    void expect_box_at(double x, double y) const {
        const std::vector<std::uint8_t> pixels = renderer.capture(size).pixels;
        double count = 0;
        double xs = 0;
        double ys = 0;
        for (std::uint32_t row = 0; row < size.height; ++row) {
            for (std::uint32_t column = 0; column < size.width; ++column) {
                const std::uint8_t* color = &pixels[std::size_t{3} * (row * size.width + column)];
                if (color[0] > 2 * std::max(color[1], color[2])) {
                    ++count;
                    xs += column + 0.5;
                    ys += row + 0.5;
                }
            }
        }
        expect_between(count, 14 * 14, 18 * 18, "the number of red pixels");
        expect_near(xs / count, x, 1, "the box's column");
        expect_near(ys / count, y, 1, "the box's row");
    }

    Engine engine;
    Renderer renderer;
};

void projection(const OptionsFor& options_for) {
    Stage stage(options_for);
    stage.expect_box_at(56, 16);
    expect(stage.renderer.draw_counts().triangles > 0, "draw_counts has the box's triangles");

    set(stage.engine, "box/transform.position.x=-2");
    stage.expect_box_at(24, 16);
    stage.renderer.look_through(stage.engine.world().find("aside"));
    stage.expect_box_at(8, 40);
}

void repeatable(const OptionsFor& options_for) {
    Stage stage(options_for);
    stage.engine.step();
    const Engine::Snapshot before = stage.engine.snapshot();
    const std::uint64_t hash = stage.engine.hash();
    const Picture picture = stage.renderer.capture(size);
    expect_equal(stage.engine.hash(), hash, "the hash after a capture");

    set(stage.engine, "box/transform.position.x=-2");
    stage.engine.step();
    expect(stage.renderer.capture(size).pixels != picture.pixels, "an edit changes the picture");
    stage.engine.restore(before);
    expect(stage.renderer.capture(size).pixels == picture.pixels,
           "a restored tick gives the same pixels");
}

void picking(const OptionsFor& options_for) {
    const Stage stage(options_for);
    const PickHit hit = stage.renderer.pick(56, 16, size).value_or(PickHit{});
    expect(hit.entity == stage.engine.world().find("box"), "the box is picked");
    expect_near(hit.point.x, 2.0625, 0.02, "the point's x");
    expect_near(hit.point.y, 2.9375, 0.02, "the point's y");
    expect_near(hit.point.z, 0, 0.02, "the point's z");
    expect(!stage.renderer.pick(10, 10, size), "the sky is no hit");
    expect_refusal([&] { static_cast<void>(stage.renderer.pick(80, 0, size)); },
                   "pick outside the picture");
}

void placing(const OptionsFor& options_for) {
    const Stage stage(options_for);
    expect(!stage.renderer.last_view(), "there is no last view without a window");
    orr_orbit orbit{
        .distance = 10, .target = {4, 3, 0}, .field_of_view = 0.9272952F, .steered = true};
    stage.renderer.set_orbit(orbit);
    stage.expect_box_at(24, 40);

    orbit.distance = 0;
    expect_refusal([&] { stage.renderer.set_orbit(orbit); }, "set an orbit of no distance");
    stage.renderer.look_through({});
    stage.expect_box_at(56, 16);
}

void boxes(const OptionsFor& options_for) {
    const Stage stage(options_for);
    const World world = stage.engine.world();
    const std::array entities{world.find("aside"), world.find("box")};
    stage.renderer.hide(entities);
    stage.expect_box_at(56, 16);

    const std::vector<DrawnBox> drawn = stage.renderer.drawn_boxes(entities);
    expect(!drawn[0].entity, "a camera has no box");
    expect(drawn[1].entity == entities[1], "the box has one");
    expect_near(length(drawn[1].centre - DVec3{2, 3, -0.05}), 0, 1e-4, "the error of its centre");
    const auto [x, y, z] = drawn[1].half_edges;
    expect_near(std::abs(dot(x, cross(y, z))), 0.05, 1e-4, "an eighth of its volume");
}

void line_layers(const OptionsFor& options_for) {
    int calls = 0;
    const Stage stage(options_for);
    const orr_renderer& renderer = *stage.engine.find<orr_renderer>();
    const orr_line_layer layer{
        .struct_size = sizeof layer,
        .name = to_abi("conformance"),
        .user = &calls,
        .draw = [](void* user, const orr_line_sink*, orr_error*) -> orr_status {
            ++*static_cast<int*>(user);
            return ORR_OK;
        }};
    const auto add = [&] { call(renderer, &orr_renderer::add_line_layer, &layer); };
    add();
    expect_refusal(add, "add a layer under a name that is taken");
    static_cast<void>(stage.renderer.capture(size));
    expect_equal(calls, 0, "the number of calls to a hidden layer");

    stage.renderer.show_lines("conformance");
    static_cast<void>(stage.renderer.capture(size));
    expect_equal(calls, 1, "the number of calls to a layer in one picture");

    renderer.remove_line_layer(&renderer, layer.name);
    expect_refusal([&] { stage.renderer.show_lines("conformance"); }, "show a removed layer");
}

constexpr std::array renderer_checks{
    Case{"a box is drawn where the camera sees it, top row first", projection},
    Case{"one tick gives one picture, and drawing changes no hash", repeatable},
    Case{"a pick finds the entity and the point under a pixel", picking},
    Case{"the orbit camera goes where it is put", placing},
    Case{"what is drawn has a box, and a capture shows what the window hides", boxes},
    Case{"a layer of lines is asked once for each picture that shows it", line_layers}};

} // namespace

Suite renderer_suite() {
    return {ORR_RENDERER_ID, renderer_checks};
}

} // namespace orrery::conformance
