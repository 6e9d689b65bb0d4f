#include "support/process.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

namespace orrery::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using Numbers = std::vector<double>;
using Row = std::map<std::string, std::string>;

/// The tables write "-" for none.
std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text == "-" ? "" : text);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

std::vector<Row> read_table(const std::filesystem::path& file) {
    std::ifstream stream(file);
    std::string line;
    std::getline(stream, line);
    const std::vector<std::string> names = split(line, '\t');
    std::vector<Row> rows;
    while (std::getline(stream, line)) {
        Row& row = rows.emplace_back();
        for (const std::string& cell : split(line, '\t')) {
            row.emplace(names.at(row.size()), cell);
        }
    }
    return rows;
}

Numbers numbers_in(const std::string& text, char separator = ',') {
    Numbers numbers;
    for (const std::string& part : split(text, separator)) {
        numbers.push_back(std::stod(part));
    }
    return numbers;
}

Numbers numbers_at(const Value& table, std::string_view key) {
    Numbers numbers;
    for (const Value& item : *table.find(key)->as<Value::List>()) {
        numbers.push_back(item.number().value_or(NAN));
    }
    return numbers;
}

std::string name_of(const Value& table) {
    const std::string& name = *table.find("name")->as<std::string>();
    return name.empty() ? "-" : name;
}

/// A thousandth of the diagonal of the row's box.
double tolerance_of(const Row& row) {
    const Numbers low = numbers_in(row.at("deformed_min"));
    const Numbers high = numbers_in(row.at("deformed_max"));
    return 1e-3 * std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
}

void expect_bounds(const Finished& info, const Row& row) {
    for (const std::string corner : {"min", "max"}) {
        EXPECT_THAT(
            numbers_at(info.json("bounds"), corner),
            Pointwise(DoubleNear(tolerance_of(row)), numbers_in(row.at("deformed_" + corner))));
    }
}

void expect_node(const Value& node, const Row& row) {
    EXPECT_EQ(name_of(node), row.at("node_name"));
    EXPECT_THAT(numbers_at(node, "position"),
                Pointwise(DoubleNear(tolerance_of(row)),
                          numbers_in(row.at("x") + ',' + row.at("y") + ',' + row.at("z"))));
    for (const char* name : {"x_axis", "y_axis", "z_axis"}) {
        const Numbers axis = numbers_in(row.at(name));
        EXPECT_THAT(numbers_at(node, name),
                    Pointwise(DoubleNear(1e-3 * std::hypot(axis[0], axis[1], axis[2])), axis));
    }
    EXPECT_THAT(numbers_at(node, "morph_weights"),
                Pointwise(DoubleNear(1e-3), numbers_in(row.at("morph_weights"))));
}

class SampleModels : public testing::Test {
protected:
    void SetUp() override {
        const auto samples = samples_folder();
        if (!samples) {
            GTEST_SKIP() << "ORRERY_SAMPLES names no folder";
        }
        folder = *samples / "gltf";
    }

    std::filesystem::path folder;
};

TEST_F(SampleModels, AreDescribedAsOtherProgramsDescribeThem) {
    const std::vector<Row> rows = read_table(folder / "expected.tsv");
    ASSERT_FALSE(rows.empty());
    for (const Row& row : rows) {
        SCOPED_TRACE(row.at("path"));
        const Finished info = run_orrery({"info", folder / row.at("path"), "--json"});
        ASSERT_EQ(info.status, 0) << info;
        EXPECT_EQ(info.text("triangles"), row.at("triangles"));
        EXPECT_EQ(info.text("joints"), row.at("joints"));
        expect_bounds(info, row);

        const Value clips = info.json("animations");
        std::string names;
        Numbers durations;
        for (const Value& clip : *clips.as<Value::List>()) {
            names += (names.empty() ? "" : "|") + name_of(clip);
            durations.push_back(clip.find("duration")->number().value_or(NAN));
        }
        EXPECT_EQ(std::to_string(durations.size()), row.at("animations"));
        EXPECT_EQ(names.empty() ? "-" : names, row.at("animation_names"));
        EXPECT_THAT(durations,
                    Pointwise(DoubleNear(1e-3), numbers_in(row.at("animation_durations"), '|')));
    }
}

TEST_F(SampleModels, ArePosedAsOtherProgramsPoseThem) {
    const std::vector<Row> rows = read_table(folder / "poses.tsv");
    ASSERT_FALSE(rows.empty());
    Arguments last;
    Finished info;
    for (const Row& row : rows) {
        const Arguments command{"info",   folder / row.at("path"), "--clip", row.at("clip_index"),
                                "--time", row.at("time"),          "--json"};
        SCOPED_TRACE(testing::PrintToString(command) + " node " + row.at("node_index"));
        if (std::exchange(last, command) != command) {
            info = run_orrery(command);
        }
        ASSERT_EQ(info.status, 0) << info;
        expect_bounds(info, row);
        expect_node(info.json("nodes").as<Value::List>()->at(std::stoul(row.at("node_index"))),
                    row);
        EXPECT_EQ(
            name_of(
                info.json("animations").as<Value::List>()->at(std::stoul(row.at("clip_index")))),
            row.at("clip_name"));
    }
}

/// A model in a folder of its own, whose one node slides from x = 0 to x = 4 in two seconds.
class ModelInfo : public testing::Test {
protected:
    void write_keys(float last_x) const {
        const std::array<float, 8> keys{0, 2, 0, 0, 0, last_x, 0, 0};
        folder.write("data/keys.bin", {reinterpret_cast<const char*>(keys.data()), sizeof keys});
    }

    ModelInfo() { write_keys(4); }

    [[nodiscard]] Finished info(Arguments options) const {
        options.insert(options.begin(), {"info", model, "--assets", folder / "data"});
        return run_orrery(options);
    }

    TemporaryFolder folder;
    std::string model = folder.write("models/slider.gltf", R"({
        "asset": {"version": "2.0"}, "nodes": [{"name": "puck"}],
        "animations": [{"name": "Slide", "samplers": [{"input": 0, "output": 1}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "buffers": [{"uri": "../data/keys.bin", "byteLength": 32}]})");
};

TEST_F(ModelInfo, PosesByTheNameOfAClip) {
    const Finished posed = info({"--clip", "Slide", "--time", "0.5", "--json"});

    ASSERT_EQ(posed.status, 0) << posed;
    EXPECT_EQ(numbers_at(posed.json("nodes").as<Value::List>()->at(0), "position"),
              Numbers({1, 0, 0}));
    EXPECT_THAT(info({"--clip", "0"}).output, HasSubstr("puck"));
}

TEST_F(ModelInfo, NamesWhatIsWrongWithItsOptions) {
    const Finished unknown = info({"--clip", "1"});
    EXPECT_EQ(unknown.status, 2);
    EXPECT_THAT(unknown.errors, HasSubstr(R"(no clip "1"; the model has 0 "Slide")"));
    EXPECT_THAT(info({"--clip", "0", "--time", "nan"}).errors, HasSubstr("number of seconds"));
    EXPECT_THAT(info({"--time", "1"}).errors, HasSubstr("without --clip"));
    EXPECT_THAT(run_orrery({"info", model}).errors, HasSubstr("outside"));
}

TEST_F(ModelInfo, AReplayNamesALinkedFileThatHasChanged) {
    const std::string scene = folder.write(
        "scene.toml", "[[entity]]\ntransform = {}\nmodel = { file = 'models/slider.gltf' }");
    const Finished recorded =
        run_orrery({"run", scene, "--ticks", "2", "--record", folder / "a.orrec"});
    ASSERT_EQ(recorded.status, 0) << recorded;

    write_keys(5);
    EXPECT_EQ(run_orrery({"replay", folder / "a.orrec", "--json"}).text("changed"),
              R"([{ kind = "asset", name = "data/keys.bin", how = "has changed" }])");
}

} // namespace
} // namespace orrery::test
