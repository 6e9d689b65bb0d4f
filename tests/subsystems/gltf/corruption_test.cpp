// Damages the public samples at random. Each must be refused, or keep the promises of model.h.
#include "gltf_files.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <random>

namespace orrery::test {
namespace {

namespace fs = std::filesystem;

bool are_finite(const float* numbers, std::size_t count) {
    return numbers == nullptr ||
           std::all_of(numbers, numbers + count, [](float value) { return std::isfinite(value); });
}

template <class T> bool are_below(const T* indices, std::size_t count, std::size_t limit) {
    return std::all_of(indices, indices + count, [&](T index) { return index < limit; });
}

void check_placement(const orr_model& model, const orr_placement& placement) {
    const orr_skin* skin = skin_of(model, placement);
    ASSERT_LT(placement.mesh, model.mesh_count);
    EXPECT_TRUE(skin == nullptr || are_below(skin->joints, skin->joint_count, model.node_count));
    for (const orr_primitive& part : primitives(model, placement.mesh)) {
        const std::size_t count = part.vertex_count;
        EXPECT_LT(part.material, model.material_count);
        EXPECT_TRUE(are_below(part.indices, part.index_count, count));
        EXPECT_TRUE(skin == nullptr || are_below(part.joints, 4 * count, skin->joint_count));
        EXPECT_TRUE(are_finite(part.positions, 3 * count) && are_finite(part.normals, 3 * count) &&
                    are_finite(part.weights, 4 * count) && are_finite(part.uvs[0], 2 * count));
    }
}

void check_channel(const orr_model& model, const orr_channel& channel) {
    const std::span times(channel.times, channel.key_count);
    const std::size_t per_key = channel.interpolation == ORR_KEYS_CUBIC ? 3 : 1;
    EXPECT_LT(channel.node, model.node_count);
    EXPECT_TRUE(std::ranges::adjacent_find(times, std::greater_equal()) == times.end());
    EXPECT_TRUE(are_finite(channel.values, per_key * channel.width * channel.key_count));
}

void check_promises(const orr_model& model) {
    for (const orr_node& node : std::span(model.nodes, model.node_count)) {
        EXPECT_TRUE(are_finite(node.to_model, 16) && are_finite(node.rotation, 4));
        EXPECT_LE(node.first_weight + node.weight_count, model.morph_weight_count);
    }
    for (const orr_placement& placement : placements(model)) {
        check_placement(model, placement);
    }
    for (const orr_model_clip& clip : clips(model)) {
        for (const orr_channel& channel : channels(clip)) {
            check_channel(model, channel);
        }
    }
}

/// Replaces one number of the JSON. A binary file's lengths are kept true.
void replace_a_number(std::string& file, std::mt19937& random) {
    constexpr std::array numbers{"0",          "1",    "2",     "3",    "7",     "-1",
                                 "0.5",        "255",  "5121",  "5126", "65536", "2147483647",
                                 "4294967296", "1e38", "1e300", "null", "[]",    "{}"};
    std::array<std::uint32_t, 4> header{};
    const bool binary = file.starts_with("glTF");
    std::memcpy(header.data(), file.data(), sizeof header);
    std::string json = binary ? file.substr(20, header[3]) : file;

    std::vector<std::size_t> starts;
    for (std::size_t i = 1; i < json.size(); ++i) {
        if (std::string_view(":[, ").find(json[i - 1]) != std::string::npos && json[i] >= '0' &&
            json[i] <= '9') {
            starts.push_back(i);
        }
    }
    const std::size_t start = starts.at(random() % starts.size());
    json.replace(start, json.find_first_not_of("0123456789.eE+-", start) - start,
                 numbers[random() % numbers.size()]);
    if (!binary) {
        file = json;
        return;
    }
    json.resize((json.size() + 3) / 4 * 4, ' ');
    file.replace(20, header[3], json);
    file.replace(8, 8,
                 bytes_of({static_cast<std::uint32_t>(file.size()),
                           static_cast<std::uint32_t>(json.size())}));
}

std::string damaged(std::string file, bool has_json, std::mt19937& random) {
    const auto kind = random() % 8;
    if (kind == 0) {
        return file.substr(0, random() % file.size());
    }
    for (auto times = 1 + random() % 3; times > 0; --times) {
        if (has_json && kind > 2) {
            replace_a_number(file, random);
        } else {
            const std::size_t place = random() % file.size();
            file[place] = static_cast<char>(random());
        }
    }
    return file;
}

/// The models in a folder, but for those that are slow to load.
std::vector<fs::path> small_models_in(const fs::path& folder) {
    std::vector<fs::path> models;
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
        if ((file.extension() == ".gltf" || file.extension() == ".glb") &&
            fs::file_size(file) < 200'000) {
            models.push_back(file);
        }
    }
    std::ranges::sort(models);
    return models;
}

TEST_F(Gltf, RefusesADamagedSampleOrKeepsItsPromises) {
    if (!samples_folder()) {
        GTEST_SKIP() << "ORRERY_SAMPLES names no folder";
    }
    const std::vector<fs::path> models = small_models_in(*samples_folder() / "gltf");
    std::size_t refused = 0;
    const std::size_t rounds = fuzz_operations(400);
    for (std::size_t round = 0; round < rounds; ++round) {
        std::mt19937 random(round);
        const fs::path& sample = models.at(round % models.size());
        SCOPED_TRACE(fmt::format("round {}: {}", round, sample.string()));

        const fs::path copy = fs::path(folder / "models") / std::to_string(round);
        const bool damages_buffers =
            random() % 2 == 0 && fs::exists(fs::path(sample).replace_extension(".bin"));
        for (const fs::path& file : fs::directory_iterator(sample.parent_path())) {
            const bool chosen = damages_buffers ? file.extension() == ".bin" : file == sample;
            folder.write((copy / file.filename()).string(),
                         chosen ? damaged(read_file(file), file == sample, random)
                                : read_file(file));
        }
        const std::string name = copy.filename() / sample.filename();
        refused += error_of([&] { check_promises(*open(name)); }).empty() ? 0 : 1;
        fs::remove_all(copy);
    }
    EXPECT_GT(refused, rounds / 10);
    EXPECT_LT(refused, rounds - rounds / 10);
}

} // namespace
} // namespace orrery::test
