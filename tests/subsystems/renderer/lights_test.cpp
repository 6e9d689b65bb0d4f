#include "lit_stage.hpp"

#include "graphics/png.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string ball(const std::string& position) {
    return entity("ball", "position = " + position, "collider = { radius = 0.5 }\nmodel = {}");
}

TEST(Lights, FallWithTheSquareOfTheDistance) {
    for (const std::string& view : {camera, flat_camera}) {
        Stage stage(no_sky + view + wall + lamp("bulb", 0, 0, 1, "kind = 'point'"));
        const Shot near = stage.shoot();
        set(stage.engine, "bulb/transform.position.z=2");
        const Shot far = stage.shoot();

        EXPECT_NEAR(near.linear_red(0, 0), wall_albedo, 0.015);
        EXPECT_NEAR(far.linear_red(0, 0), wall_albedo / 4, 0.005);
        EXPECT_NEAR(far.linear_red(2, 0), wall_albedo / 8 * std::cos(pi / 4), 0.003);
    }
}

TEST(Lights, LeaveTheDarkBeyondTheirRange) {
    const Shot shot =
        Stage(no_sky + camera + wall + lamp("bulb", 0, 0, 1, "kind = 'point', range = 2")).shoot();

    EXPECT_GT(shot.linear_red(1, 0), 0.05);
    EXPECT_THAT(shot.at(1.75F, 0), ElementsAre(0, 0, 0));
}

TEST(Lights, OfASpotEndAtTheEdgeOfItsCone) {
    // The tangents of the angles are 0.45 and 0.5, and the wall is 4 m away.
    const Stage stage(
        no_sky + camera + wall +
        lamp("spot", 1, 0, 4,
             "kind = 'spot', intensity = 16, inner_angle = 0.4229, outer_angle = 0.4636"));
    const Shot shot = stage.shoot();

    EXPECT_THAT(shot.red_extent(), spans(-0.94F, 3.06F, -2.06F, 1.94F));
    EXPECT_NEAR(shot.linear_red(1, 0), wall_albedo, 0.015);
    EXPECT_NEAR(shot.linear_red(2.5F, 0), wall_albedo * std::pow(4 / std::hypot(4, 1.5), 3), 0.015);
}

TEST(Lights, OfASpotPutAShadowWhereTheGeometryDoes) {
    // Half way to the wall, the ball's shadow is twice as far out and twice as large.
    Stage stage(no_sky + flat_camera + wall + ball("[1.25, 0, 3]") +
                lamp("spot", 0, 0, 6,
                     "kind = 'spot', intensity = 36, inner_angle = 0.7, outer_angle = 0.8"));
    const Shot shot = stage.shoot();
    for (const Vec2 inside : {Vec2{2.5F, 0}, Vec2{3.25F, 0}, Vec2{2.5F, 0.75F}}) {
        EXPECT_LT(shot.linear_red(inside.x, inside.y), 0.01) << inside.x << ", " << inside.y;
    }
    for (const Vec2 beside : {Vec2{3.75F, 0}, Vec2{2.5F, 1.5F}, Vec2{2.5F, -1.25F}}) {
        EXPECT_NEAR(shot.linear_red(beside.x, beside.y), shot.linear_red(-beside.x, beside.y),
                    0.01);
        EXPECT_GT(shot.linear_red(beside.x, beside.y), 0.25);
    }

    set(stage.engine, "spot/light.shadows=false");
    EXPECT_NEAR(stage.shoot().linear_red(2.5F, 0), shot.linear_red(-2.5F, 0), 0.01);
}

TEST(Lights, AddUpByTheHundredAsBruteForceSays) {
    constexpr float range = 1.5F;
    std::vector<Vec3> places;
    std::string scene = no_sky + wall;
    for (std::uint32_t i = 0; i < 300; ++i) {
        Random random(1, "lamps", 0, i);
        const Vec3 place{random.between(-6, 6), random.between(-6, 6), random.between(0.5F, 2)};
        places.push_back(place);
        scene += lamp("lamp" + std::to_string(i), place.x, place.y, place.z,
                      "kind = 'point', intensity = 0.05, range = 1.5");
    }
    const auto light_at = [&](Vec3 point) {
        float sum = 0;
        for (const Vec3 place : places) {
            const float d = length(place - point);
            const float within = std::max(1 - std::pow(d / range, 4.0F), 0.0F);
            sum += 0.05F * within * within * place.z / (d * d * d);
        }
        return sum * wall_albedo;
    };

    for (const std::string& view : {camera, flat_camera}) {
        const Shot shot = Stage(scene + view).shoot();
        for (int pixel = 0; pixel < 39 * 39; ++pixel) {
            const int row = pixel / 39;
            const Vec3 at{static_cast<float>(pixel % 39) / 4 - 4.75F,
                          static_cast<float>(row) / 4 - 4.75F, 0};
            ASSERT_NEAR(shot.linear_red(at.x, at.y), light_at(at), 0.002 + 0.03 * light_at(at))
                << at.x << ", " << at.y;
        }
    }
}

TEST(Lights, ThatAreDirectionalAddUp) {
    const Stage stage(no_sky + camera + wall + entity("a", "", "light = { intensity = 0.5 }") +
                      entity("b", "euler_degrees = [0, 60, 0]", "light = {}"));

    EXPECT_NEAR(stage.shoot().linear_red(0, 0), wall_albedo * (0.5 + std::cos(pi / 3)), 0.015);
}

TEST(Lights, AndCamerasInsideAModelCount) {
    const TemporaryFolder files;
    files.write("rig.gltf", R"({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"translation": [0, 0, 10], "camera": 0},
                  {"translation": [2, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "cameras": [{"type": "orthographic",
                     "orthographic": {"xmag": 5, "ymag": 5, "znear": 1, "zfar": 20}}],
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 12.566}]}}})");
    const Stage stage(no_sky + wall +
                          entity("rig", "position = [1, 0, 0]", "model = { file = 'rig.gltf' }"),
                      &files);
    const Shot shot = stage.shoot();

    // 4 pi candela at 2 m give pi lux, under which a white surface has a luminance of one.
    EXPECT_NEAR(shot.linear_red(2, 0), wall_albedo, 0.015);
    EXPECT_NEAR(shot.linear_red(-2, 0), wall_albedo * 8 / std::pow(20, 1.5), 0.005);
}

TEST(OrthographicCamera, ShowsEqualSizesAtAnyDistanceAndStaysFlatWhenSteered) {
    Stage stage(flat_camera + red_box);
    for (const std::string depth : {"8", "-500"}) {
        set(stage.engine, "box/transform.position=[2, 1, " + depth + "]");
        EXPECT_THAT(stage.shoot().red_extent(), spans(1, 3, 0, 2));
    }

    set(stage.engine, "box/transform.position.z=-20");
    stage.renderer.steer({.zoom = -1});
    EXPECT_THAT(stage.shoot().red_extent(), spans(0.5F, 1.5F, 0, 1));
}

TEST(OrthographicCamera, ShowsTheSunsShadowUnlessItIsTurnedOff) {
    Stage stage(no_sky + flat_camera + wall + ball("[1, 1, 3]") +
                entity("sun", "euler_degrees = [-45, 0, 0]", "light = {}"));
    const float lit = wall_albedo * std::cos(pi / 4);
    EXPECT_LT(stage.shoot().linear_red(1, -2), 0.01);
    EXPECT_NEAR(stage.shoot().linear_red(1.75F, -2), lit, 0.015);

    const std::uint64_t hash = stage.engine.hash();
    set(stage.engine, "graphics.shadows=false");
    EXPECT_NEAR(stage.shoot().linear_red(1, -2), lit, 0.015);
    EXPECT_EQ(stage.engine.hash(), hash);
}

TEST(OrthographicCamera, ShowsOcclusionInACornerUnlessItIsTurnedOff) {
    Stage stage(flat_camera + wall + entity("sun", "", "light = { intensity = 0 }") +
                entity("block", "scale = [4, 4, 1]", "model = {}"));
    for (const std::string samples : {"true", "false"}) {
        set(stage.engine, "graphics.multisampling=" + samples);
        const Shot shot = stage.shoot();
        EXPECT_LT(shot.linear_red(2.125F, 0), 0.85 * shot.linear_red(4, 0));
    }

    set(stage.engine, "graphics.ambient_occlusion=false");
    EXPECT_NEAR(stage.shoot().linear_red(2.125F, 0), stage.shoot().linear_red(4, 0), 0.003);
}

TEST(OrthographicCamera, ShowsLinesInPlaceAndFaintBehindASurface) {
    const Stage stage(no_sky + flat_camera +
                      entity("cage", "position = [0, 0, -3]",
                             "collider = { shape = 'box', half_extents = [3.06, 3.06, 0.01] }") +
                      entity("screen", "position = [3, 0, 0], scale = [2, 2, 1]",
                             "model = { color = [0, 0, 0] }") +
                      entity("sun", "", "light = { intensity = 0 }"));
    stage.renderer.show_lines("colliders", true);
    const Shot shot = stage.shoot();

    EXPECT_GT(shot.at(3, 2)[1], 100);
    EXPECT_EQ(shot.at(2.5F, 2)[1], 0);
    EXPECT_GT(shot.at(3, 0)[1], 10);
    EXPECT_LT(shot.at(3, 0)[1], 0.7 * shot.at(3, 2)[1]);
}

TEST(Multisampling, SmoothsAnEdgeUnlessItIsTurnedOff) {
    Stage stage(no_sky + flat_camera +
                entity("box", "scale = [2.125, 2, 1]",
                       "model = { color = [1, 0, 0] }\nmaterial = { unlit = true }"));
    EXPECT_NEAR(stage.shoot().linear_red(1, 0), 0.5, 0.02);

    set(stage.engine, "graphics.multisampling=false");
    EXPECT_THAT(stage.shoot().at(1, 0)[0], testing::AnyOf(0, 255));
    EXPECT_EQ(stage.shoot().at(0, 0)[0], 255);
}

/// 64x32 pixels in Radiance's flat form. Each is a red of 0.5 where `is_lit`, and else black.
template <class Test> std::string red_panorama(const Test& is_lit) {
    std::string file = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n";
    for (int pixel = 0; pixel < 64 * 32; ++pixel) {
        file.append(is_lit(pixel % 64, pixel / 64) ? "\x80\0\0\x80" : "\0\0\0\0", 4);
    }
    return file;
}

const std::string ball_under_the_sky =
    flat_camera + entity("sun", "", "light = { intensity = 0 }") +
    entity("ball", "", "collider = { radius = 4 }\nmodel = {}\nmaterial = { roughness = 1 }") +
    "[settings.graphics]\nambient_occlusion = false\n";

TEST(Sky, LightsASurfaceByTheShareOfItThatTheSurfaceFaces) {
    const TemporaryFolder files;
    files.write("upper.hdr", red_panorama([](int, int row) { return row < 16; }));
    Stage stage(ball_under_the_sky + "[settings.sky]\nfile = 'upper.hdr'", &files);
    const Shot shot = stage.shoot();

    EXPECT_NEAR(shot.linear_red(-4.5F, 4.5F), 0.5, 0.01);
    EXPECT_EQ(shot.at(-4.5F, -4.5F)[0], 0);
    for (const float y : {-3.0F, -1.5F, 0.0F, 1.5F, 3.0F}) {
        EXPECT_NEAR(shot.linear_red(0, y), 0.5 * (1 + (y - 0.0625) / 4) / 2, 0.02) << y;
    }

    set(stage.engine, "sky.exposure=0.5");
    EXPECT_NEAR(stage.shoot().linear_red(0, 3), shot.linear_red(0, 3) / 2, 0.01);
}

TEST(Sky, IsMirroredSharplyByASmoothMetalAndTurnsWithItsRotation) {
    const TemporaryFolder files;
    files.write("right.hdr", red_panorama([](int column, int) { return column >= 32; }));
    Stage stage(ball_under_the_sky + "[settings.sky]\nfile = 'right.hdr'", &files);
    set(stage.engine, "ball/material={ metallic = 1, roughness = 0 }");
    EXPECT_NEAR(stage.shoot().linear_red(0.5F, 0), 0.5, 0.02);
    EXPECT_NEAR(stage.shoot().linear_red(-0.5F, 0), 0, 0.02);

    set(stage.engine, "ball/material.roughness=0.6");
    EXPECT_NEAR(stage.shoot().linear_red(-0.5F, 0), 0.17, 0.06);

    // A quarter turn about +Y takes +X to -Z, behind the ball.
    set(stage.engine, "sky.rotation=1.5708");
    EXPECT_NEAR(stage.shoot().linear_red(-4.5F, 4.5F), 0.5, 0.01);
    EXPECT_NEAR(stage.shoot().linear_red(0, 0), 0, 0.02);
}

TEST(Sky, TakesAPngAsSrgb) {
    const TemporaryFolder files;
    files.write("sky.png", encode_png({{2, 1}, {128, 0, 0, 128, 0, 0}}));

    EXPECT_THAT(Stage(camera + "[settings.sky]\nfile = 'sky.png'", &files).shoot().at(0, 0),
                is_about(128, 0, 0));
}

TEST(Sky, WarnsOnceOfABadFileAndKeepsItsColours) {
    const std::string whole = red_panorama([](int, int) { return true; });
    const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    const std::vector<std::pair<std::string, std::string>> faults{
        {whole.substr(0, 4000), "cut short"},
        {"words", "not a Radiance image"},
        {header + "-Y 90000 +X 90000\n", "claims 90000x90000"},
        {header + "-Y 4000 +X 8000\n", "cannot hold"}};
    for (const auto& [file, cause] : faults) {
        const TemporaryFolder files;
        files.write("sky.hdr", file);
        const Stage stage(
            camera +
                "[settings.sky]\nfile = 'sky.hdr'\nzenith = [0, 0.5, 0]\nhorizon = [0, 0.5, 0]",
            &files);

        EXPECT_THAT(stage.shoot().at(0, 3), is_about(0, 188, 0));
        EXPECT_THAT(stage.shoot().at(0, 3), is_about(0, 188, 0));
        EXPECT_THAT(stage.warnings, ElementsAre(AllOf(HasSubstr("sky.hdr"), HasSubstr(cause))));
    }
}

} // namespace
} // namespace orrery::test
