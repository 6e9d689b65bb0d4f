#include "gltf_files.hpp"

#include <orrery/model_bounds.hpp>

#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

std::vector<std::string> columns_of(const std::string& line) {
    std::vector<std::string> columns;
    std::istringstream stream(line);
    for (std::string column; std::getline(stream, column, '\t');) {
        columns.push_back(column);
    }
    return columns;
}

/// Every vertex by its node's matrix, neither morphed nor skinned.
std::vector<float> undeformed_bounds(orr_model model) {
    std::vector<orr_node> nodes(model.nodes, model.nodes + model.node_count);
    for (orr_node& node : nodes) {
        node.weight_count = 0;
    }
    model.nodes = nodes.data();
    model.skin_count = 0;
    return numbers_of(drawn_bounds(model));
}

TEST_F(Gltf, AgreesWithOtherImportersOnThePublicSamples) {
    if (!samples_folder()) {
        GTEST_SKIP() << "ORRERY_SAMPLES names no folder";
    }
    std::ifstream table(*samples_folder() / "gltf/expected.tsv");
    std::string line;
    ASSERT_TRUE(std::getline(table, line));

    int checked = 0;
    for (; std::getline(table, line); ++checked) {
        const std::vector<std::string> row = columns_of(line);
        SCOPED_TRACE(row[0]);
        std::vector<float> box;
        for (std::size_t column = 6; column < 12; ++column) {
            box.push_back(std::stof(row[column]));
        }
        const float diagonal = std::hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
        const auto model = open(row[0]);
        EXPECT_EQ(triangle_count(*model), std::stoull(row[1]));
        EXPECT_THAT(undeformed_bounds(*model), Pointwise(FloatNear(diagonal * 1e-3F), box));
        EXPECT_EQ(view(model->warnings), "");
    }
    EXPECT_GT(checked, 0);
}

TEST_F(Gltf, TurnsEveryPrimitiveModeIntoAList) {
    EXPECT_THAT(indices_in_mode(0), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(indices_in_mode(1), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(indices_in_mode(2), ElementsAre(0, 1, 1, 2, 2, 3, 3, 0));
    EXPECT_THAT(indices_in_mode(3), ElementsAre(0, 1, 1, 2, 2, 3));
    EXPECT_THAT(indices_in_mode(4), ElementsAre(0, 1, 2));
    EXPECT_THAT(indices_in_mode(5), ElementsAre(0, 1, 2, 1, 3, 2));
    EXPECT_THAT(indices_in_mode(6), ElementsAre(1, 2, 0, 2, 3, 0));
}

TEST_F(Gltf, ComposesNodesFromTheRootDown) {
    const auto model = load(replaced(square, R"([{"mesh": 0}])", R"([
        {"translation": [10, 0, 0], "rotation": [0, 0, 0.7071068, 0.7071068], "children": [1]},
        {"name": "child", "scale": [-2, 3, 1], "mesh": 0},
        {"name": "in no scene", "mesh": 0}])"));

    EXPECT_THAT(numbers_of(model->bounds), Pointwise(FloatNear(1e-5F), {7, -2, 0, 10, 0, 0}));
    EXPECT_EQ(triangle_count(*model), 2);
    ASSERT_EQ(model->node_count, 3);
    EXPECT_EQ(view(model->nodes[1].name), "child");
    EXPECT_EQ(model->nodes[1].parent, 0);
}

TEST_F(Gltf, TakesAMirroringMatrixApart) {
    const auto model = load(replaced(
        square, R"("mesh": 0)", R"("matrix": [0, -2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1])"));

    EXPECT_THAT(model->nodes->translation, ElementsAre(5, 6, 7));
    EXPECT_THAT(model->nodes->scale, ElementsAre(-2, 3, 4));
    EXPECT_THAT(model->nodes->rotation,
                Pointwise(FloatNear(1e-6F), {0.0F, 0.0F, std::sqrt(0.5F), std::sqrt(0.5F)}));
}

TEST_F(Gltf, OrdersParentsBeforeTheirChildren) {
    const auto model =
        load(replaced(square, R"({"mesh": 0})", R"({}, {"children": [0]}, {"children": [1]})"));

    EXPECT_THAT(std::vector(model->node_order, model->node_order + 3), ElementsAre(2, 1, 0));
}

TEST_F(Gltf, ReadsQuantisedPositionsAndTangents) {
    const std::string text = square_and(
        {{"VEC3", 4, bytes_of<std::int16_t>({0, 0, 0, -300, 0, 0, 0, 7, 0, 0, 0, 9}), 5122},
         {"VEC4", 4, std::string(16, '\x80'), 5120}},
        R"("extensionsRequired": ["KHR_mesh_quantization"])");
    const auto model = load(replaced(replaced(text, "5120", R"(5120, "normalized": true)"),
                                     R"("POSITION": 0)", R"("POSITION": 2, "TANGENT": 3)"));

    EXPECT_THAT(numbers_of(model->bounds), ElementsAre(-300, 0, 0, 0, 7, 9));
    EXPECT_EQ(model->primitives->tangents[15], -1);
}

TEST_F(Gltf, ReadsIndicesWithNoViewAndIntegersSpelledAsFloats) {
    const std::string text = replaced(replaced(square, R"("bufferView": 1,)", R"("sparse": {
        "count": 2.0, "indices": {"bufferView": 1, "byteOffset": 1, "componentType": 5121},
        "values": {"bufferView": 1, "byteOffset": 2}},)"),
                                      R"("mode": 5)", R"("mode": 0.0)");

    for (const std::string& file : {text, binary_square(text)}) {
        const auto model = load(file);
        ASSERT_EQ(model->primitives->index_count, 4);
        EXPECT_THAT(std::vector(model->primitives->indices, model->primitives->indices + 4),
                    ElementsAre(0, 2, 3, 0));
    }
}

TEST_F(Gltf, ReadsUnlitEmissiveStrengthAndTextureTransforms) {
    folder.write("models/dot.png", png_of(1, 1, 2, 3));
    const auto model = load(square_with(R"(
        "extensionsRequired": ["KHR_materials_unlit", "KHR_texture_transform"],
        "images": [{"uri": "dot.png"}], "textures": [{"source": 0}],
        "materials": [{"emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 0, "scale": 2},
            "emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform":
                {"offset": [5, 0.5], "rotation": 1.5707963, "scale": [2, 3], "texCoord": 1}}},
            "extensions": {"KHR_materials_unlit": {},
                           "KHR_materials_emissive_strength": {"emissiveStrength": 8}}}])"));

    const orr_material& material = model->materials[0];
    EXPECT_TRUE(material.unlit);
    EXPECT_FALSE(model->materials[1].unlit);
    EXPECT_THAT(material.emissive, ElementsAre(8, 4, 0));
    EXPECT_FALSE(material.maps[ORR_MAP_NORMAL].transformed);
    const orr_texture& map = material.maps[ORR_MAP_EMISSIVE];
    EXPECT_TRUE(map.transformed);
    EXPECT_EQ(map.uv_set, 1);
    EXPECT_THAT(map.transform, Pointwise(FloatNear(1e-6F), {0.0F, -2.0F, 3.0F, 0.0F, 5.0F, 0.5F}));
}

TEST_F(Gltf, PassesOverAnImageThatOnlyAnOptionalExtensionUses) {
    folder.write("models/dot.png", png_of(1, 1, 2, 3));
    folder.write("models/dot.webp", "RIFF");
    const auto model = load(square_with(R"("images": [{"uri": "dot.webp"}, {"uri": "dot.png"}],
        "textures": [{"source": 1, "extensions": {"EXT_texture_webp": {"source": 0}}}])"));

    EXPECT_EQ(view(model->warnings), "");
    EXPECT_EQ(model->images[1].pixels[2], 3);
}

std::string square_on_stage() {
    return replaced(square_with(R"(
        "cameras": [{"type": "perspective", "name": "eye", "perspective": {"yfov": 0.5, "znear": 1}},
                    {"type": "orthographic",
                     "orthographic": {"xmag": 6, "ymag": 3, "znear": 0, "zfar": 9}}],
        "extensions": {"KHR_lights_punctual": {"lights": [
            {"type": "spot", "color": [1, 0, 0.5], "intensity": 40, "range": 7,
             "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}]}})"),
                    R"({"mesh": 0})", R"({"camera": 0, "children": [1]},
        {"camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}}, {"camera": 0})");
}

TEST_F(Gltf, ReadsTheCamerasAndLightsOfTheScene) {
    const auto model = load(square_on_stage());

    ASSERT_EQ(model->camera_count, 2);
    const orr_model_camera& eye = model->cameras[0];
    const orr_model_camera& plan = model->cameras[1];
    EXPECT_EQ(view(eye.name), "eye");
    EXPECT_EQ(std::tuple(eye.orthographic, eye.vertical_fov, eye.near_plane, eye.far_plane),
              std::tuple(false, 0.5F, 1.0F, 0.0F));
    EXPECT_EQ(std::tuple(plan.orthographic, plan.node, plan.half_height, plan.aspect),
              std::tuple(true, 1U, 3.0F, 2.0F));

    ASSERT_EQ(model->light_count, 1);
    const orr_model_light& light = model->lights[0];
    EXPECT_EQ(light.kind, ORR_MODEL_LIGHT_SPOT);
    EXPECT_THAT(light.color, ElementsAre(1, 0, 0.5));
    EXPECT_EQ(
        std::tuple(light.node, light.intensity, light.range, light.inner_angle, light.outer_angle),
        std::tuple(1U, 40.0F, 7.0F, 0.25F, 0.5F));
}

TEST_F(Gltf, NamesWhatIsWrongWithACameraOrALight) {
    expect_refusals(square_on_stage(), {{R"("camera": 1)", R"("camera": 2)", "camera 2"},
                                        {R"("light": 0)", R"("light": 1)", "light 1"},
                                        {R"("type": "spot")", R"("type": "laser")", "laser"},
                                        {"40", "-40", "negative intensity"}});

    const auto model = load(replaced(square_on_stage(), R"("yfov": 0.5)", R"("yfov": 0)"));
    EXPECT_EQ(model->camera_count, 1);
    EXPECT_EQ(view(model->warnings), "camera 0 can see nothing, and is left out");
}

TEST_F(Gltf, RefusesASmallFileThatUnpacksWithoutBound) {
    std::string accessors;
    std::string targets;
    for (int i = 2; i < 1000; ++i) {
        accessors += R"(, {"componentType": 5126, "count": 1000000, "type": "VEC3"})";
        targets += fmt::format(R"({}{{"POSITION": {}}})", i == 2 ? "" : ",", i);
    }
    const std::string text = replaced(square, R"("SCALAR"})", R"("SCALAR"})" + accessors);

    EXPECT_THAT(refusal(replaced(text, R"("POSITION": 0})",
                                 R"("POSITION": 2}, "targets": [)" + targets + "]")),
                HasSubstr("unpacks to more than 256 MiB"));
    EXPECT_THAT(refusal(replaced(square, R"("bufferView": 0, "componentType": 5126, "count": 4)",
                                 R"("componentType": 5126, "count": 2000000000)")),
                HasSubstr("claims 2000000000 elements"));
}

TEST_F(Gltf, ReadsASparseAccessorWithNoViewAsZerosThenTheOverrides) {
    const auto model = load(replaced(square, R"("bufferView": 0,)", R"("sparse": {"count": 1,
        "indices": {"bufferView": 1, "byteOffset": 1, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 36}},)"));

    const float* positions = model->primitives->positions;
    EXPECT_THAT(std::vector(positions, positions + 12),
                ElementsAre(0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0));
}

TEST_F(Gltf, ScalesNormalisedColoursAndMakesThemOpaque) {
    const std::string text = replaced(square, R"("SCALAR"})", R"("SCALAR"},
        {"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"})");
    const auto model = load(replaced(text, "\"POSITION\": 0", R"("POSITION": 0, "COLOR_0": 2)"));

    const float* colors = model->primitives->colors;
    EXPECT_THAT(std::vector(colors + 4, colors + 8),
                Pointwise(FloatNear(1e-6F), {3 / 255.0F, 1.0F, 0.0F, 1.0F}));
}

TEST_F(Gltf, DecodesPercentSignsInAUriAndKeepsPlusSigns) {
    folder.write("models/Normal Map.png", png_of(1, 10, 20, 30));
    folder.write("models/a+b.png", png_of(1, 40, 50, 60));
    const auto model =
        load(square_with(R"("images": [{"uri": "Normal%20Map.png"}, {"uri": "a+b.png"}])"));

    ASSERT_EQ(view(model->warnings), "");
    EXPECT_THAT(std::vector(model->images[0].pixels, model->images[0].pixels + 4),
                ElementsAre(10, 20, 30, 255));
    EXPECT_EQ(model->images[1].pixels[0], 40);
}

TEST_F(Gltf, TakesABufferFromALongerFileAndNotFromAShorter) {
    folder.write("models/data/long.bin", square_data() + "padding");
    folder.write("models/short.bin", square_data().substr(4));

    EXPECT_EQ(triangle_count(*load(replaced(square, "square.bin", R"(data\\long.bin)"))), 2);
    EXPECT_THAT(refusal(replaced(square, "square.bin", "short.bin")), HasSubstr("short.bin"));
}

TEST_F(Gltf, WarnsOfAMissingImageAndLoadsTheRest) {
    const auto model = load(square_with(R"("images": [{"uri": "gone.png"}])"));

    EXPECT_THAT(std::string(view(model->warnings)), HasSubstr("gone.png"));
    EXPECT_EQ(model->images[0].pixels, nullptr);
    EXPECT_EQ(triangle_count(*model), 2);
}

TEST_F(Gltf, ReadsNoFileOutsideTheAssetFolders) {
    folder.write("private.bin", square_data());
    EXPECT_THAT(refusal(replaced(square, "square.bin", "../private.bin")), HasSubstr("outside"));
    EXPECT_THAT(refusal(replaced(square, "square.bin", "%2E%2E%2Fprivate.bin")),
                HasSubstr("outside"));
}

TEST_F(Gltf, RefusesABinaryFileThatIsCutAnywhere) {
    const std::string whole = binary_square();
    EXPECT_EQ(triangle_count(*load(whole)), 2);
    for (std::size_t size = 4; size < whole.size(); size += 7) {
        EXPECT_THAT(refusal(whole.substr(0, size)), HasSubstr("cut short")) << size;
    }

    // The header agrees with the shorter file, and only the last chunk's length does not.
    std::string mended = whole.substr(0, whole.size() - 8);
    mended.replace(8, 4, bytes_of({static_cast<std::uint32_t>(mended.size())}));
    EXPECT_THAT(refusal(mended), HasSubstr("past the end"));
}

TEST_F(Gltf, NamesWhatIsWrongWithABrokenFile) {
    folder.write("models/nan.bin", square_data(std::numeric_limits<float>::quiet_NaN()));
    const std::vector<Breakage> cases{
        {"\"count\": 4", "\"count\": 5", "accessor 0 runs past the end of buffer view 0"},
        {"\"count\": 4", "\"count\": 2147483647", "accessor 0 runs past"},
        {"\"count\": 4", "\"count\": 1537228672809129302", "accessors[0].count should be a whole"},
        {"\"mesh\": 0", R"("mesh": "0")", "nodes[0].mesh should be a whole number"},
        {"\"mesh\": 0", "\"mesh\": 4294967296", "nodes[0].mesh should be a whole number"},
        {"\"mesh\": 0", R"("translation": [1, "2", 3])", "translation should be a list of numbers"},
        {"\"attributes\"", "\"atributes\"", "a primitive has no attributes"},
        {"\"mode\": 5", R"("extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}})",
         "Draco data in buffer view 0 is corrupt"},
        {"\"count\": 4", "\"count\": 3", "uses vertex 3, but has only 3"},
        {"\"byteOffset\": 48", "\"byteOffset\": 52", "buffer view 1 runs past"},
        {"\"POSITION\": 0", "\"POSITION\": 9", "accessor 9"},
        {"\"POSITION\": 0", "\"POSITION\": 1", "accessor 1 should have 3 components"},
        {"\"mode\": 5", "\"mode\": 7", "primitive mode 7"},
        {"\"mode\": 5", "\"material\": 0", "material 0"},
        {"\"mesh\": 0", "\"mesh\": 1", "mesh 1"},
        {"\"mesh\": 0", R"("children": [1]}, {"children": [0])", "cycle"},
        {"\"mesh\": 0", "\"scale\": [1, 1]", "scale of node 0"},
        {"\"mesh\": 0", "\"scale\": [1e300, 1, 1]", "node 0 has a number that is not finite"},
        {"\"mesh\": 0", "\"extras\": " + std::string(100000, '[') + std::string(100000, ']'),
         "nested"},
        {"square.bin", "nan.bin", "accessor 0 has a number that is not finite"},
        {"square.bin", "gone.bin", "gone.bin"},
        {"\"2.0\"", "\"1.0\"", "glTF 1.0"},
        {"\"scenes\"", R"("extensionsRequired": ["ACME_fur"], "scenes")", "ACME_fur"},
        {"60}]}", "60", "not valid glTF"}};

    expect_refusals(square, cases);
}

TEST_F(Gltf, RefusesAnImageThatIsAbsurdOrCorrupt) {
    folder.write("models/huge.png", png_of(16000, 0, 0, 0));
    folder.write("models/cut.png", png_of(2, 0, 0, 0));
    EXPECT_THAT(refusal(square_with(R"("images": [{"uri": "huge.png"}])")),
                HasSubstr("16000x16000"));
    EXPECT_THAT(refusal(square_with(R"("images": [{"uri": "cut.png"}])")),
                HasSubstr("\"cut.png\" is corrupt"));
    EXPECT_THAT(refusal(square_with(R"("images": [{"bufferView": 0}])")),
                HasSubstr("image 0: it is neither a PNG nor a JPEG"));
}

TEST_F(Gltf, ReadsJsonWithAByteOrderMarkOrInUtf16) {
    for (const std::string& saved : {"\xef\xbb\xbf" + std::string(square), as_utf16(square)}) {
        EXPECT_EQ(triangle_count(*load(saved)), 2);
    }
    EXPECT_THAT(refusal(as_utf16(square).substr(2)), HasSubstr("lacks its byte order mark"));
}

TEST_F(Gltf, RefusesWhatIsPastALimitAndNamesThat) {
    const auto list = [](const char* name, const char* item, std::size_t count) {
        return fmt::format(R"("{}": [{}])", name, copies_of(item, count));
    };
    folder.write("models/many.bin", std::string("DRACO\2\2\1\1\0\0\0\xFF\xFF\xFF\x7F\3", 17));
    std::string sets;
    for (int set = 0; set <= 64; ++set) {
        sets += fmt::format(R"("JOINTS_{0}": 0, "WEIGHTS_{0}": 0, )", set);
    }

    expect_refusals(
        square,
        {{"\"mesh\": 0", list("extras", "0", 10'000'000), "more than 10000000 values"},
         {"\"mesh\": 0", list("extras", "{}", 2'000'000), "more than 2000000 objects and lists"},
         {"\"scenes\"", list("materials", "{}", 65537) + ", \"scenes\"", "than 65536 materials"},
         {"\"byteLength\": 60", "\"byteLength\": 2000000000", "more than 1024 MiB in all"},
         {"\"POSITION\"", sets + "\"POSITION\"", "more than 64 sets of joints"}});
    EXPECT_THAT(refusal(R"({"asset": {"version": "2.0"},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0},
                                    "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}}}]}],
        "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 17}],
        "buffers": [{"uri": "many.bin", "byteLength": 17}]})"),
                HasSubstr("claims 268435455 faces or vertices, and may have 16777216"));

    const std::string crowd =
        replaced(replaced(square, R"("scenes": [{"nodes": [0]}],)", ""),
                 R"("nodes": [{"mesh": 0}])", list("nodes", R"({"mesh": 0})", 5000));
    EXPECT_THAT(refusal(replaced(crowd, R"("bufferView": 0, "componentType": 5126, "count": 4)",
                                 R"("componentType": 5126, "count": 1000000)")),
                HasSubstr("4 billion vertices"));
}

} // namespace
} // namespace orrery::test
