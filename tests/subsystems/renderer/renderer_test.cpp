#include "stage.hpp"

#include "graphics/png.hpp"

#include <orrery/components/rendering.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Moves every model two metres to the right a tick.
void slide(Setup& setup) {
    setup.system("slide", Phase::logic,
                 [](Transform& transform, const Model&) { transform.translate({2, 0, 0}); });
}

/// Writes a black square from -2 to 2 that faces +Z and glows at half the strength of a 2x2 image,
/// and returns the entity that shows it.
std::string glowing_square(const TemporaryFolder& files) {
    constexpr std::array<float, 20> vertices{-2, -2, 0, 0, 1, 2, -2, 0, 1, 1,
                                             -2, 2,  0, 0, 0, 2, 2,  0, 1, 0};
    files.write("square.bin", {reinterpret_cast<const char*>(vertices.data()), sizeof vertices});
    files.write("glow.png", encode_png({{2, 2}, {255, 0, 0, 0, 255, 0, 0, 0, 255, 128, 0, 0}}));
    files.write("square.gltf", R"({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
                       "emissiveFactor": [0.5, 0.5, 0.5], "emissiveTexture": {"index": 0}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": 9728}],
        "images": [{"uri": "glow.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}],
        "buffers": [{"uri": "square.bin", "byteLength": 80}]})");
    return "[[entity]]\nname = 'square'\ntransform = {}\nmodel = { file = 'square.gltf' }\n";
}

TEST(Renderer, DrawsEachShapeAtItsSizeAndPlace) {
    Stage stage(camera + red_box);
    set(stage.engine, "box/transform.position=[2, 1, -0.05]");
    set(stage.engine, "box/transform.scale=[2, 1, 1]");
    EXPECT_THAT(stage.shoot().red_extent(), spans(0, 4, 0, 2));

    // The rays that touch a sphere of radius 3 cross the plane at 3 / sqrt(1 - 0.3^2).
    set(stage.engine, "box/transform.position=[0, 0, 0]");
    set(stage.engine, "box/collider={ shape = 'sphere', radius = 1.5 }");
    EXPECT_THAT(stage.shoot().red_extent(), spans(-3.14F, 3.14F, -3.14F, 3.14F));

    const Stage bare(camera + "[[entity]]\ntransform = { position = [0, 0, -0.5] }\n"
                              "model = { color = [0.5, 0, 0] }");
    EXPECT_THAT(bare.shoot().red_extent(), spans(-0.5F, 0.5F, -0.5F, 0.5F));
}

TEST(Renderer, DrawsAChildWhereItsParentCarriesIt) {
    Stage stage(camera + red_box + R"(
        [[entity]]
        name = "arm"
        transform = { position = [1, 0, 0], euler_degrees = [0, 0, 90] })");
    set(stage.engine, "box/transform.position.x=3");
    edit(stage.engine,
         [world = stage.engine.world(), parents = Write<Parent>(stage.engine.world())] {
             parents.attach(world.find("box"), {world.find("arm")});
         });

    EXPECT_THAT(stage.shoot().red_extent(), spans(0, 2, 2, 4));
}

TEST(Renderer, LightsAFaceByTheCosineOfTheSun) {
    Stage stage(camera + red_box + R"(
        [[entity]]
        name = "sun"
        transform = { euler_degrees = [0, 60, 0] }
        light = { intensity = 0 })");
    const float ambient = stage.shoot().linear_red(0, 0);
    set(stage.engine, "sun/light.intensity=2");

    EXPECT_GT(ambient, 0.05F);
    EXPECT_NEAR(stage.shoot().linear_red(0, 0) - ambient, 0.5 * 2 * std::cos(pi / 3), 0.04);
}

TEST(Renderer, PutsAShadowWhereTheGeometryDoes) {
    // The sun shines down at 45 degrees, so what hangs 3 m before the wall shades it 3 m lower.
    const Stage stage(camera + R"(
        [[entity]]
        transform = { position = [0, 0, -0.5], scale = [12, 12, 1] }
        model = { color = [0.5, 0.5, 0.5] }
        [[entity]]
        transform = { position = [1, 1, 3] }
        collider = { radius = 0.7 }
        model = {}
        [[entity]]
        transform = { euler_degrees = [-45, 0, 0] }
        light = {})");
    const Shot shot = stage.shoot();

    const float lit = shot.linear_red(-3, -2);
    EXPECT_NEAR(lit - shot.linear_red(1, -2), 0.5 * std::cos(pi / 4), 0.05);
    for (const Vec2 beside : {Vec2{0, -2}, Vec2{2, -2}, Vec2{1, -0.7F}, Vec2{1, -3.3F}}) {
        EXPECT_NEAR(shot.linear_red(beside.x, beside.y), lit, 0.04) << beside.x << ", " << beside.y;
    }
}

TEST(Renderer, ShowsATextureUprightAndMultipliesItInLinearLight) {
    const TemporaryFolder files;
    const Shot shot = Stage(camera + glowing_square(files), &files).shoot();

    // In sRGB, half of 255 is 188 and half of 128 is 92.
    EXPECT_THAT(shot.at(-1, 1), is_about(188, 0, 0));
    EXPECT_THAT(shot.at(1, 1), is_about(0, 188, 0));
    EXPECT_THAT(shot.at(-1, -1), is_about(0, 0, 188));
    EXPECT_THAT(shot.at(1, -1), is_about(92, 0, 0));
}

TEST(Renderer, KeepsTheFrontOfAMirroredModelAndHidesItsBack) {
    const TemporaryFolder files;
    Stage stage(camera + glowing_square(files), &files);
    set(stage.engine, "square/transform.scale=[-1, 1, 1]");
    EXPECT_THAT(stage.shoot().at(1, 1), is_about(188, 0, 0));

    set(stage.engine, "square/transform.rotation=[0, 1, 0, 0]");
    EXPECT_THAT(stage.shoot().red_extent(), testing::IsEmpty());
}

TEST(Renderer, WarnsOnceOfABrokenModelAndDrawsAMagentaBox) {
    const TemporaryFolder files;
    const std::string square = glowing_square(files);
    files.write("square.gltf", "{ not json");
    const Stage stage(camera + square, &files);

    for (int frame = 0; frame < 2; ++frame) {
        const auto [red, green, blue] = stage.shoot().at(0, 0);
        EXPECT_GT(std::min(red, blue), green + 100);
    }
    EXPECT_THAT(stage.warnings, ElementsAre(HasSubstr("square.gltf")));
}

TEST(Renderer, ShowsTheWorldBetweenTwoTicks) {
    const InlineModule game("game", slide);
    Stage stage(camera + red_box, nullptr, &game);
    step(stage.engine, 2);

    EXPECT_THAT(stage.shoot(0).red_extent(), spans(3, 5, -1, 1));
    EXPECT_THAT(stage.shoot(0.5F).red_extent(), spans(2, 4, -1, 1));
    EXPECT_THAT(stage.shoot(1).red_extent(), spans(1, 3, -1, 1));
}

TEST(Renderer, DoesNotSmearAJump) {
    const InlineModule game("game", slide);
    Stage stage(camera + red_box, nullptr, &game);
    const Engine::Snapshot start = stage.engine.snapshot();
    step(stage.engine, 2);

    stage.engine.restore(start);
    EXPECT_THAT(stage.shoot(0.5F).red_extent(), spans(-1, 1, -1, 1));
    set(stage.engine, "box/transform.position.y=3");
    EXPECT_THAT(stage.shoot(0.5F).red_extent(), spans(-1, 1, 2, 4));
}

TEST(Renderer, DoesNotSmearAnEntityFromTheLastOccupantOfItsSlot) {
    Entity successor;
    const InlineModule game("game", [&](orrery::Setup& setup) {
        setup.system("a_remove", Phase::logic, [](Entities all) { all.despawn(all.find("box")); });
        setup.system("b_replace", Phase::logic,
                     [&](Entities all, Write<Transform> transforms, Write<Model> models) {
                         successor = all.spawn();
                         transforms.attach(successor,
                                           {.position = {3, 0, -0.05}, .scale = {2, 2, 0.1F}});
                         models.attach(successor, {.color = {0.5F, 0, 0}});
                     });
    });
    Stage stage(camera + red_box, nullptr, &game);
    const Entity first = stage.engine.world().find("box");
    stage.engine.step();

    ASSERT_EQ(successor.slot, first.slot);
    EXPECT_THAT(stage.shoot(0.5F).red_extent(), spans(2, 4, -1, 1));
}

TEST(Renderer, DrawsTheSameFarFromTheOrigin) {
    Stage stage(camera + red_box);
    set(stage.engine, "camera/transform.position.x=1e9");
    set(stage.engine, "box/transform.position.x=1000000002.5");

    EXPECT_THAT(stage.shoot().red_extent(), spans(1.5F, 3.5F, -1, 1));
}

TEST(Renderer, FramesASceneThatHasNoCameraWhateverItsScale) {
    Stage stage(red_box);
    set(stage.engine, "box/transform.position=[300, -20, 7]");
    for (const std::string scale : {"[0.001, 0.001, 0.02]", "[50, 50, 1000]"}) {
        set(stage.engine, "box/transform.scale=" + scale);
        const std::vector<float> box = stage.shoot().red_extent();

        ASSERT_THAT(box, testing::SizeIs(4));
        EXPECT_THAT(box, testing::Each(testing::AllOf(testing::Gt(-4.8F), testing::Lt(4.8F))));
        EXPECT_GT(std::max(box[1] - box[0], box[3] - box[2]), 8);
    }
}

TEST(Renderer, FramesWhatStandsOnAWideFloorAndNotTheFloor) {
    const Stage stage(red_box + R"(
        [[entity]]
        transform = { position = [0, -1.5, 0], scale = [2000, 1, 2000] }
        model = { color = [0.2, 0.2, 0.2] })");
    const std::vector<float> box = stage.shoot().red_extent();

    ASSERT_THAT(box, testing::SizeIs(4));
    EXPECT_GT(box[3] - box[2], 5);
}

TEST(Renderer, SteersFromTheScenesCameraAndComesBackToIt) {
    const Stage stage(camera + red_box);
    stage.renderer.steer({.zoom = 1});
    EXPECT_THAT(stage.shoot().red_extent(), spans(-2, 2, -2, 2));

    stage.renderer.look_through({});
    stage.renderer.steer({.pan = {0.2F, 0}});
    EXPECT_THAT(stage.shoot().red_extent(), spans(-3, -1, -1, 1));

    stage.renderer.look_through({});
    EXPECT_THAT(stage.shoot().red_extent(), spans(-1, 1, -1, 1));
}

TEST(Renderer, MakesNoMoreDrawCallsForMoreInstances) {
    const auto counts_for = [](int pairs) {
        std::string scene = camera;
        for (int i = 0; i < pairs; ++i) {
            const std::string entity = "[[entity]]\nmodel = {}\ntransform = { position = [" +
                                       std::to_string(i * 0.01) + ", 0, 0] }\n";
            scene += entity + entity + "collider = {}\n";
        }
        const Stage stage(scene);
        EXPECT_FALSE(stage.shoot().pixels.empty());
        return stage.renderer.draw_counts();
    };
    const orr_draw_counts few = counts_for(1);
    const orr_draw_counts many = counts_for(200);

    EXPECT_EQ(many.draw_calls, few.draw_calls);
    EXPECT_EQ(many.instances, 200 * few.instances);
}

TEST(Renderer, GivesOneTickTheSamePixelsWhateverWasDrawnBefore) {
    const InlineModule game("game", slide);
    const std::string scene = red_box + "[[entity]]\nmodel = {}\ncollider = {}";
    Stage busy(scene, nullptr, &game);
    Stage idle(scene, nullptr, &game);
    for (std::uint32_t tick = 0; tick < 3; ++tick) {
        EXPECT_FALSE(busy.renderer.capture({300 + tick, 1 + tick}, 0.5F).pixels.empty());
        busy.engine.step();
        idle.engine.step();
    }

    EXPECT_EQ(busy.shoot().pixels, idle.shoot().pixels);
    EXPECT_EQ(busy.engine.hash(), idle.engine.hash());
}

} // namespace
} // namespace orrery::test
