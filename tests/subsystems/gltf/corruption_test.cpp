// Damages the public samples at random. Each must be refused, or keep the promises of model.h.
#include "gltf_files.hpp"
#include "model_promises.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

namespace orrery::test {
namespace {

namespace fs = std::filesystem;

void check_promises(const orr_model& model) {
    ModelPromises(model, [](bool kept, std::string_view promise) {
        EXPECT_TRUE(kept) << promise;
    }).check();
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
