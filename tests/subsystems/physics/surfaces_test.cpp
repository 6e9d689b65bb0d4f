// Bodies on meshes and height fields, through the real engine.
#include "support/test_engine.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/simple_model.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

namespace orrery::physics {
namespace {

using test::number_at;
using testing::HasSubstr;

constexpr std::uint32_t cells = 40;

/// Level, 40 m a side, in cells of one metre.
const orr_model* make_grid(const Load& load) {
    SimpleModel grid;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            grid.positions.push_back(
                {static_cast<float>(column) - 20, 0, static_cast<float>(row) - 20});
            const std::uint32_t at = row * (cells + 1) + column;
            if (row < cells && column < cells) {
                grid.indices.insert(grid.indices.end(), {at, at + cells + 1, at + 1, at + 1,
                                                         at + cells + 1, at + cells + 2});
            }
        }
    }
    return keep_model(load, grid);
}

const orr_heightfield* make_plain(const Load& load) {
    const std::span heights = load.allocate<float>(std::size_t{cells + 1} * (cells + 1));
    return load.keep(std::array{
        orr_heightfield{sizeof(orr_heightfield), cells + 1, cells + 1, 0, heights.data()}});
}

class Surfaces : public testing::Test {
protected:
    [[nodiscard]] EngineOptions scene(const std::string& text) const {
        return recipes_.in(test::options_for(text));
    }

    static std::string entity(const std::string& name, const std::string& collider,
                              const std::string& rest = "") {
        return "[[entity]]\nname = '" + name + "'\ncollider = { " + collider + " }\n" + rest + '\n';
    }

    const std::string mesh = "shape = 'mesh', file = 'recipe:grid'";
    const std::string field =
        "shape = 'heightfield', file = 'recipe:plain', half_extents = [20, 1, 20]";

private:
    test::InlineModule recipes_{"recipes", [](orrery::Setup& setup) {
                                    setup.resources().add_loader<make_grid>("grid");
                                    setup.resources().add_loader<make_plain>("plain");
                                }};
};

TEST_F(Surfaces, BodiesSlideOverInnerEdgesWithNoSnagAndNoHop) {
    for (const std::string& ground : {mesh, field}) {
        for (const std::string shape : {"shape = 'box'", "shape = 'sphere'",
                                        "shape = 'capsule', radius = 0.3, half_height = 0.2"}) {
            Engine engine(scene(
                entity("ground", ground) +
                entity("body", shape + ", friction = 0",
                       "body = {}\nvelocity = { linear = [8, 0, 3] }\n"
                       "transform = { position = [-15, 0.5, -6], euler_degrees = [0, 20, 0] }")));
            for (int tick = 0; tick < 360; ++tick) {
                engine.step();
                ASSERT_NEAR(number_at(engine, "body/transform.position.y"), 0.5, 1e-3)
                    << shape << " on " << ground;
            }
            EXPECT_NEAR(number_at(engine, "body/velocity.linear.x"), 8, 0.01)
                << shape << " on " << ground;
            EXPECT_NEAR(number_at(engine, "body/velocity.linear.z"), 3, 0.01)
                << shape << " on " << ground;
        }
    }
}

TEST_F(Surfaces, ABallAtAKilometreASecondStopsOnThem) {
    for (const std::string& ground : {mesh, field}) {
        for (const std::string rate : {"30", "60", "120", "240"}) {
            Engine engine(scene("tick_rate = " + rate + '\n' + entity("ground", ground) +
                                entity("ball", "radius = 0.025",
                                       "body = {}\nvelocity = { linear = [0, -1000, 0] }\n"
                                       "transform = { position = [1, 50, 2] }")));
            test::step(engine, 30);
            EXPECT_NEAR(number_at(engine, "ball/transform.position.y"), 0.025, 0.005)
                << ground << " at " << rate;
        }
    }
}

TEST_F(Surfaces, ADynamicMeshAndAFlatHullAreRefusedByNameAsTheSceneLoads) {
    const auto error_with = [&](const std::string& collider) {
        return test::error_of(
            [&] { const Engine engine(scene(entity("sail", collider, "body = {}"))); });
    };
    EXPECT_THAT(error_with(mesh),
                HasSubstr(R"(entity "sail": a mesh or a height field cannot be)"));
    EXPECT_THAT(error_with(field),
                HasSubstr(R"(entity "sail": a mesh or a height field cannot be)"));
    EXPECT_THAT(error_with("shape = 'hull', file = 'recipe:grid'"),
                testing::ContainsRegex(R"(entity "sail": .*flat)"));
}

} // namespace
} // namespace orrery::physics
