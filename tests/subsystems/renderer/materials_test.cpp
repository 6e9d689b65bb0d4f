#include "lit_stage.hpp"

#include "graphics/png.hpp"

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Writes a square from -2 to 2 that faces +Z, and returns the entity that shows it. Texture 0 is
/// `image`, of 2x1 pixels. Accessor 3 has tangents along +Y, where u runs along +X.
std::string square(const TemporaryFolder& files, const std::string& material,
                   const std::vector<std::uint8_t>& image,
                   const std::string& more_attributes = "") {
    std::vector<float> vertices;
    for (const Vec2 at : {Vec2{-2, -2}, Vec2{2, -2}, Vec2{-2, 2}, Vec2{2, 2}}) {
        vertices.insert(vertices.end(),
                        {at.x, at.y, 0, 0.5F + at.x / 4, 0.5F - at.y / 4, 0, 0, 1, 0, 1, 0, 1});
    }
    files.write("square.bin", {reinterpret_cast<const char*>(vertices.data()), 192});
    files.write("map.png", encode_png({{2, 1}, image}));
    files.write("square.gltf", R"({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 5, "material": 0,
            "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "NORMAL": 2)" +
                                   more_attributes + R"(}}]}],
        "materials": [{)" + material +
                                   R"(}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": 9728}],
        "images": [{"uri": "map.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2"},
            {"bufferView": 0, "byteOffset": 20, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 32, "componentType": 5126, "count": 4, "type": "VEC4"}],
        "bufferViews": [{"buffer": 0, "byteLength": 192, "byteStride": 48}],
        "buffers": [{"uri": "square.bin", "byteLength": 192}]})");
    return entity("square", "", "model = { file = 'square.gltf' }");
}

const std::string matt_red =
    R"("pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1], "metallicFactor": 0})";
const std::vector<std::uint8_t> red_and_green{200, 0, 0, 0, 200, 0};

/// The left half leans 45 degrees towards the image's right, and the right half towards its top.
const std::vector<std::uint8_t> leaning{218, 128, 218, 128, 218, 218};
const std::string bumpy = matt_red + R"(, "doubleSided": true, "normalTexture": {"index": 0})";
const std::string sun_from_the_right = entity("sun", "euler_degrees = [0, 45, 0]", "light = {}");

std::string pane(const std::string& name, const std::string& depth, const std::string& color) {
    return entity(name, "position = [0, 0, " + depth + "], scale = [4, 4, 0.1]",
                  "model = { color = [" + color + "] }\nmaterial = { unlit = true }");
}

TEST(NormalMap, TiltsAsTheImageLiesOnTheSurface) {
    const TemporaryFolder files;
    Stage stage(no_sky + flat_camera + sun_from_the_right + square(files, bumpy, leaning), &files);
    EXPECT_NEAR(stage.shoot().linear_red(-1, 0), wall_albedo, 0.02);
    EXPECT_NEAR(stage.shoot().linear_red(1, 0), wall_albedo / 2, 0.02);

    set(stage.engine, "square/transform.scale=[-1, 1, 1]");
    EXPECT_NEAR(stage.shoot().linear_red(1, 0), 0, 0.02);

    // From behind, a bump is a dent. The image's top is turned to the left, so its back leans
    // right.
    set(stage.engine,
        "square/transform={ rotation = [0.70711, -0.70711, 0, 0], scale = [1, 1, 1] }");
    EXPECT_NEAR(stage.shoot().linear_red(0, -1), wall_albedo, 0.02);
}

TEST(NormalMap, FollowsTheTangentsThatAFileGives) {
    const TemporaryFolder files;
    Stage stage(no_sky + flat_camera + sun_from_the_right +
                    square(files, bumpy, leaning, R"(, "TANGENT": 3)"),
                &files);
    EXPECT_NEAR(stage.shoot().linear_red(-1, 0), wall_albedo / 2, 0.02);
    EXPECT_NEAR(stage.shoot().linear_red(1, 0), 0, 0.02);

    set(stage.engine, "square/transform.scale=[-1, 1, 1]");
    EXPECT_NEAR(stage.shoot().linear_red(-1, 0), wall_albedo, 0.02);
}

TEST(OcclusionMap, DimsTheSkysLightAndNotTheSuns) {
    const TemporaryFolder files;
    Stage stage(
        flat_camera + entity("sun", "", "light = { intensity = 0 }") +
            square(files, matt_red + R"(, "occlusionTexture": {"index": 0})", {255, 0, 0, 0, 0, 0}),
        &files);
    EXPECT_GT(stage.shoot().linear_red(-1, 0), 0.1);
    EXPECT_EQ(stage.shoot().at(1, 0)[0], 0);

    set(stage.engine, "sun/light.intensity=1");
    EXPECT_NEAR(stage.shoot().linear_red(1, 0), wall_albedo, 0.015);
}

TEST(UnlitMaterial, ShowsItsTransformedTextureInTheDark) {
    const TemporaryFolder files;
    const std::string shifted = R"("extensions": {"KHR_materials_unlit": {}},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
            "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 1]}}}})";
    const Shot shot =
        Stage(no_sky + flat_camera + square(files, shifted, {250, 250, 250, 20, 90, 160}), &files)
            .shoot();

    for (const float left : {-2.0F, 0.0F}) {
        EXPECT_THAT(shot.at(left + 0.5F, 0), is_about(20, 90, 160));
        EXPECT_THAT(shot.at(left + 1.5F, 0), is_about(250, 250, 250));
    }
}

TEST(AlphaMode, IgnoresCutsOrBlendsTheSameAlpha) {
    const auto seen_with = [](const std::string& mode) {
        const TemporaryFolder files;
        const std::string material = R"("extensions": {"KHR_materials_unlit": {}},
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.25]}, )" +
                                     mode;
        return Stage(no_sky + flat_camera + square(files, material, red_and_green), &files)
            .shoot()
            .linear_red(0, 0);
    };

    EXPECT_NEAR(seen_with(R"("alphaMode": "OPAQUE")"), 1, 0.01);
    EXPECT_NEAR(seen_with(R"("alphaMode": "MASK")"), 0, 0.01);
    EXPECT_NEAR(seen_with(R"("alphaMode": "MASK", "alphaCutoff": 0.2)"), 1, 0.01);
    EXPECT_NEAR(seen_with(R"("alphaMode": "BLEND")"), 0.25, 0.01);
}

TEST(Blending, GoesFromBackToFrontWhateverTheOrderOfTheEntities) {
    Stage stage(camera + pane("red", "1", "1, 0, 0, 0.5") + pane("back", "-1", "0, 0, 1") +
                pane("green", "0", "0, 1, 0, 0.5"));

    // In sRGB, a half is 188 and a quarter is 137.
    EXPECT_THAT(stage.shoot().at(0, 0), is_about(188, 137, 137));
    set(stage.engine, "green/transform.position.z=2");
    EXPECT_THAT(stage.shoot().at(0, 0), is_about(137, 188, 137));
    set(stage.engine, "back/transform.position.z=1.5");
    EXPECT_THAT(stage.shoot().at(0, 0), is_about(0, 188, 188));
}

TEST(Blending, LetsTheSkyThrough) {
    const Stage stage(camera + pane("red", "0", "1, 0, 0, 0.5") +
                      "[settings.sky]\nzenith = [0, 0.5, 0]\nhorizon = [0, 0.5, 0]");

    EXPECT_THAT(stage.shoot().at(0, 1), is_about(188, 137, 0));
}

TEST(MaterialComponent, GivesEachEntityItsOwnValuesInOneDrawCall) {
    const auto box = [](const std::string& x, const std::string& material) {
        return entity("box" + x, "position = [" + x + ", 0, 0]",
                      "model = { color = [0.5, 0, 0] }\nmaterial = { " + material + " }");
    };
    const std::string set_up =
        no_sky + flat_camera + entity("sun", "euler_degrees = [0, 60, 0]", "light = {}");
    const Stage one(set_up + box("0", "roughness = 1"));
    const Stage three(set_up + box("0", "roughness = 1") + box("3", "metallic = 1, roughness = 0") +
                      box("-3", "metallic = 1, roughness = 0, emissive = [0, 0.5, 0]"));
    const Shot shot = three.shoot();

    EXPECT_NEAR(shot.linear_red(0, 0), wall_albedo / 2, 0.015);
    EXPECT_THAT(shot.at(3, 0), is_about(0, 0, 0));
    EXPECT_THAT(shot.at(-3, 0), is_about(0, 188, 0));
    EXPECT_EQ(one.shoot().at(0, 0), shot.at(0, 0));
    EXPECT_EQ(three.renderer.draw_counts().draw_calls, one.renderer.draw_counts().draw_calls);
}

TEST(MaterialComponent, CanTakeAwayAShadow) {
    Stage stage(no_sky + flat_camera + wall + sun_from_the_right +
                entity("box", "position = [3, 0, 3]", "model = {}\nmaterial = {}"));
    EXPECT_LT(stage.shoot().linear_red(0, 0), 0.01);

    set(stage.engine, "box/material.casts_shadow=false");
    EXPECT_NEAR(stage.shoot().linear_red(0, 0), wall_albedo * std::cos(pi / 4), 0.015);
}

TEST(UserShader, GetsItsParametersPlaceAndTimeAndChangesNoHash) {
    const TemporaryFolder files;
    files.write("split.glsl", R"(
        void shade(inout Surface surface, Fragment fragment) {
            bool beyond = fragment.position.x > fragment.parameters.x;
            surface.color = beyond ? fragment.color.rgb : vec3(fragment.time, 0.0, 0.0);
        })");
    const std::string scene =
        camera + pane("pane", "0", "1, 1, 1") +
        "shader = { file = 'split.glsl', parameters = [1, 0, 0, 0], color = [0, 0.5, 0] }";
    Stage stage(scene, &files);
    step(stage.engine, 30);
    const Shot shot = stage.shoot();

    EXPECT_THAT(shot.at(1.25F, 0), is_about(0, 188, 0));
    EXPECT_THAT(shot.at(0.75F, 0), is_about(137, 0, 0));
    EXPECT_THAT(stage.warnings, testing::IsEmpty());

    EngineOptions options = options_for(scene);
    options.scene.folder = files.path();
    Engine headless(options);
    step(headless, 30);
    EXPECT_EQ(stage.engine.hash(), headless.hash());
}

TEST(UserShader, TakesDerivativesUnderAMaskAndDoesNotFillItsHoles) {
    const auto seen_with = [](const std::string& cutoff) {
        const TemporaryFolder files;
        files.write("slope.glsl", R"(
            void shade(inout Surface surface, Fragment fragment) {
                surface.color = vec3(dFdx(fragment.position.x) > 0.0 ? 1.0 : 0.5, 0.0, 0.0);
                surface.opacity = 1.0;
            })");
        const std::string material = R"("extensions": {"KHR_materials_unlit": {}},
            "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 0.25]},
            "alphaMode": "MASK", "alphaCutoff": )";
        const std::string masked = square(files, material + cutoff, red_and_green);
        return Stage(no_sky + flat_camera + masked + "shader = { file = 'slope.glsl' }", &files)
            .shoot()
            .linear_red(0, 0);
    };

    EXPECT_NEAR(seen_with("0.5"), 0, 0.01);
    EXPECT_NEAR(seen_with("0.2"), 1, 0.01);
}

TEST(UserShader, ThatDoesNotBuildIsReportedOnceAndDrawnMagenta) {
    const std::string start = "// A comment.\nvoid shade(inout Surface surface, Fragment f) {\n";
    const std::vector<std::pair<std::string, std::string>> faults{
        {start + "    surface.color = vec3(missing);\n}", "bad.glsl:3: "},
        {start + "\n\n    surface.color = = 1;\n}", "bad.glsl:5: "},
        {"void other() {}", "must define void shade("}};
    for (const auto& [text, cause] : faults) {
        const TemporaryFolder files;
        files.write("bad.glsl", text);
        const std::string shader = "shader = { file = 'bad.glsl' }\n";
        const Stage stage(camera + red_box + shader + pane("pane", "-3", "1, 1, 1, 0.5") + shader,
                          &files);

        EXPECT_THAT(stage.shoot().at(0, 0), is_about(255, 0, 255));
        EXPECT_THAT(stage.shoot().at(0, 0), is_about(255, 0, 255));
        EXPECT_THAT(stage.warnings, ElementsAre(AllOf(HasSubstr("bad.glsl"), HasSubstr(cause))));
    }
}

} // namespace
} // namespace orrery::test
