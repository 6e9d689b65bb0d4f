#include "stage.hpp"

#include <orrery/components/rendering.hpp>

namespace orrery::test {
namespace {

constexpr std::uint32_t steps = 64;
constexpr std::uint32_t ball_triangles = 2 * steps * steps;

/// Writes a red ball of radius 3, and returns the entity that shows it.
std::string fine_ball(const TemporaryFolder& files) {
    std::vector<Vec3> points;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t ring = 0; ring <= steps; ++ring) {
        for (std::uint32_t i = 0; i < steps; ++i) {
            const float latitude = (static_cast<float>(ring) / steps - 0.5F) * 3.1F;
            const float longitude = static_cast<float>(i) / steps * 2 * pi;
            points.push_back(Vec3{std::sin(longitude), std::tan(latitude), std::cos(longitude)} *
                             (3 * std::cos(latitude)));
            const std::uint32_t a = ring * steps + i;
            const std::uint32_t b = ring * steps + (i + 1) % steps;
            if (ring < steps) {
                indices.insert(indices.end(), {a, b, b + steps, a, b + steps, a + steps});
            }
        }
    }
    files.write("points.bin", {reinterpret_cast<const char*>(points.data()), 12 * points.size()});
    files.write("indices.bin", {reinterpret_cast<const char*>(indices.data()), 4 * indices.size()});
    files.write("ball.gltf", R"({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4160, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5125, "count": 24576, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 49920}, {"buffer": 1, "byteLength": 98304}],
        "buffers": [{"uri": "points.bin", "byteLength": 49920},
                    {"uri": "indices.bin", "byteLength": 98304}]})");
    return "[[entity]]\nname = 'ball'\ntransform = {}\n"
           "model = { file = 'ball.gltf', color = [0.5, 0, 0] }\n";
}

std::uint64_t triangles_an_instance(const Stage& stage) {
    const orr_draw_counts counts = stage.renderer.draw_counts();
    return counts.triangles / counts.instances;
}

TEST(Detail, FallsWithTheSizeInPixelsAndKeepsTheOutline) {
    const TemporaryFolder files;
    Stage stage(camera + fine_ball(files), &files);
    EXPECT_FALSE(stage.renderer.capture({8, 2000}).pixels.empty());
    EXPECT_EQ(triangles_an_instance(stage), ball_triangles);

    EXPECT_THAT(stage.shoot().red_extent(), spans(-3.14F, 3.14F, -3.14F, 3.14F));
    const std::uint64_t small = triangles_an_instance(stage);
    EXPECT_LE(small, ball_triangles / 4);

    set(stage.engine, "ball/transform.scale=[0.2, 0.2, 0.2]");
    EXPECT_THAT(stage.shoot().red_extent(), spans(-0.6F, 0.6F, -0.6F, 0.6F));
    EXPECT_LT(triangles_an_instance(stage), small);
}

/// Adds boxes in a row along X, and returns what a picture then costs.
orr_draw_counts counts_with_boxes(const Stage& stage, std::uint32_t count, DVec3 start) {
    const Write<Transform> transforms(stage.engine.world());
    const Write<Model> models(stage.engine.world());
    edit(stage.engine, [&] {
        for (const Entity entity : Entities(stage.engine.world()).spawn(count)) {
            transforms.attach(entity, {.position = start, .scale = {0.01F, 0.01F, 0.01F}});
            models.attach(entity);
            start.x += 1.0 / count;
        }
    });
    EXPECT_FALSE(stage.shoot().pixels.empty());
    return stage.renderer.draw_counts();
}

TEST(Motion, AnEntityThatHasStoppedStaysStillBetweenTicks) {
    const InlineModule game("game", [](orrery::Setup& setup) {
        setup.system("nudge", Phase::logic, [](const Tick& tick, Write<Transform> transforms) {
            if (tick.number == 3) {
                transforms.edit(transforms.world().find("box"))->translate({2, 0, 0});
            }
        });
    });
    Stage stage(camera + "[[entity]]\nname = 'box'\ntransform = { position = [0, 0, -0.5] }\n"
                         "model = { color = [0.5, 0, 0] }",
                nullptr, &game);
    step(stage.engine, 3);
    EXPECT_THAT(stage.shoot(1).red_extent(), spans(-0.5F, 0.5F, -0.5F, 0.5F));
    stage.engine.step();
    EXPECT_THAT(stage.shoot(1).red_extent(), spans(1.35F, 2.5F, -0.5F, 0.5F));
}

TEST(Culling, DrawCallsDoNotGrowWithInstancesAndWhatIsOutOfViewCostsNone) {
    const Stage stage(camera);
    const orr_draw_counts few = counts_with_boxes(stage, 10, {0, 0, 0});
    const orr_draw_counts many = counts_with_boxes(stage, 9'990, {0, 0, 0});
    const orr_draw_counts aside = counts_with_boxes(stage, 10'000, {0, 500, 0});

    EXPECT_EQ(many.draw_calls, few.draw_calls);
    EXPECT_EQ(many.instances, 1000 * few.instances);
    EXPECT_EQ(aside.instances, many.instances);
}

} // namespace
} // namespace orrery::test
