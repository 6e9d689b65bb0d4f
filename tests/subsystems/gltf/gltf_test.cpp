#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <orrery/model.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

template <class T> std::string bytes_of(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

std::vector<float> numbers_of(const orr_bounds& bounds) {
    return {bounds.min[0], bounds.min[1], bounds.min[2],
            bounds.max[0], bounds.max[1], bounds.max[2]};
}

/// Four corners of a square, then the indices 0, 1, 2, 3, then four bytes and two shorts.
std::string square_data(float first = 0) {
    return bytes_of<float>({first, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) +
           bytes_of<std::uint8_t>({0, 1, 2, 3, 255, 0, 51, 102}) + bytes_of<std::int16_t>({0, 0});
}

constexpr const char* square = R"({
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 5}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48},
                    {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
    "buffers": [{"uri": "square.bin", "byteLength": 60}]})";

std::string square_with(std::string_view members) {
    return replaced(square, "\"scenes\"", std::string(members) + ", \"scenes\"");
}

/// A PNG of one pixel, whose header claims the given side. The decoder ignores checksums.
std::string png_of(std::uint16_t side, std::uint8_t red, std::uint8_t green, std::uint8_t blue) {
    using Bytes = std::initializer_list<std::uint8_t>;
    const auto word = [](std::size_t value) {
        return bytes_of(
            Bytes{0, 0, static_cast<std::uint8_t>(value >> 8U), static_cast<std::uint8_t>(value)});
    };
    const auto chunk = [&](const char* type, const std::string& data) {
        return word(data.size()) + type + data + word(0);
    };
    const Bytes stored_block{0x78, 1, 1, 4, 0, 0xFB, 0xFF, 0, red, green, blue, 0, 0, 0, 0};
    return "\x89PNG\r\n\x1A\n" +
           chunk("IHDR", word(side) + word(side) + bytes_of(Bytes{8, 2, 0, 0, 0})) +
           chunk("IDAT", bytes_of(stored_block)) + chunk("IEND", "");
}

std::string binary_square() {
    std::string json = replaced(square, R"("uri": "square.bin", )", "");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto size = static_cast<std::uint32_t>(json.size());
    return "glTF" + bytes_of({2U, 28 + size + 60, size}) + "JSON" + json +
           bytes_of({60U, 0x004E4942U}) + square_data();
}

/// An engine with the importer and no renderer.
class Gltf : public testing::Test {
protected:
    Gltf() {
        folder.write("models/square.bin", square_data());
        EngineOptions options = options_for("plugins = ['gltf']");
        options.asset_folders = {folder / "models"};
        if (const auto samples = samples_folder()) {
            options.asset_folders.push_back(*samples / "gltf");
        }
        engine_.emplace(reader_.in(std::move(options)));
    }

    Resource<orr_model> open(const std::string& name) const {
        return resources_->acquire<orr_model>(name);
    }

    Resource<orr_model> load(const std::string& content) {
        const std::string name = std::to_string(++files_) + ".gltf";
        folder.write("models/" + name, content);
        return open(name);
    }

    std::string refusal(const std::string& content) {
        return error_of([&] { load(content); });
    }

    std::vector<std::uint32_t> indices_in_mode(int mode) {
        const auto model =
            load(replaced(square, "\"mode\": 5", "\"mode\": " + std::to_string(mode)));
        return {model->primitives->indices,
                model->primitives->indices + model->primitives->index_count};
    }

    TemporaryFolder folder;

private:
    int files_ = 0;
    std::optional<Resources> resources_;
    InlineModule reader_{"reader",
                         [this](orrery::Setup& setup) { resources_ = setup.resources(); }};
    std::optional<Engine> engine_;
};

std::vector<std::string> columns_of(const std::string& line) {
    std::vector<std::string> columns;
    std::istringstream stream(line);
    for (std::string column; std::getline(stream, column, '\t');) {
        columns.push_back(column);
    }
    return columns;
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
        if (const std::string& extension = row.at(14); extension != "-") {
            EXPECT_THAT(error_of([&] { open(row[0]); }), HasSubstr(extension));
            continue;
        }
        std::vector<float> box;
        for (std::size_t column = 6; column < 12; ++column) {
            box.push_back(std::stof(row[column]));
        }
        const float diagonal = std::hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
        const auto model = open(row[0]);
        EXPECT_EQ(triangle_count(*model), std::stoull(row[1]));
        EXPECT_THAT(numbers_of(model->bounds), Pointwise(FloatNear(diagonal * 1e-3F), box));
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

TEST_F(Gltf, PutsASkinnedMeshOnItsSkeletonAndNotOnItsNode) {
    const std::string skinned =
        square_with(R"("skins": [{"joints": [1], "inverseBindMatrices": 2}])");
    folder.write("models/skin.bin", square_data() + bytes_of<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0,
                                                                     1, 0, 0, -1, 0, 1}));
    std::string text = replaced(
        skinned, R"({"mesh": 0})",
        R"({"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 4, 0]})");
    text = replaced(
        text, R"("SCALAR"})",
        R"("SCALAR"}, {"bufferView": 2, "componentType": 5126, "count": 1, "type": "MAT4"})");
    text = replaced(text, "12}", R"(12}, {"buffer": 0, "byteOffset": 60, "byteLength": 64})");
    text = replaced(text, R"(square.bin", "byteLength": 60)", R"(skin.bin", "byteLength": 124)");

    EXPECT_THAT(numbers_of(load(text)->bounds), ElementsAre(0, 3, 0, 1, 4, 0));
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
    struct Case {
        std::string from;
        std::string to;
        std::string cause;
    };
    folder.write("models/nan.bin", square_data(std::numeric_limits<float>::quiet_NaN()));
    const std::vector<Case> cases{
        {"\"count\": 4", "\"count\": 5", "accessor 0 runs past the end of buffer view 0"},
        {"\"count\": 4", "\"count\": 1537228672809129302", "accessor 0 runs past"},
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

    for (const Case& broken : cases) {
        EXPECT_THAT(refusal(replaced(square, broken.from, broken.to)), HasSubstr(broken.cause));
    }
}

TEST_F(Gltf, RefusesAnImageThatIsAbsurdOrCorrupt) {
    folder.write("models/huge.png", png_of(16000, 0, 0, 0));
    folder.write("models/cut.png", png_of(2, 0, 0, 0));
    EXPECT_THAT(refusal(square_with(R"("images": [{"uri": "huge.png"}])")),
                HasSubstr("16000x16000"));
    EXPECT_THAT(refusal(square_with(R"("images": [{"uri": "cut.png"}])")),
                HasSubstr("\"cut.png\" is corrupt"));
    EXPECT_THAT(refusal(square_with(R"("images": [{"bufferView": 0}])")),
                HasSubstr("image 0 is not a PNG"));
}

} // namespace
} // namespace orrery::test
