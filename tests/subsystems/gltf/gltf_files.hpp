// Small glTF files to vary, and an engine that loads them.
#pragma once

#include "support/files.hpp"
#include "support/saved_text.hpp"
#include "support/test_engine.hpp"

#include <orrery/model.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <optional>

namespace orrery::test {

template <class T> std::string bytes_of(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

/// With commas between them.
inline std::string copies_of(const std::string& item, std::size_t count) {
    return repeated(item + ',', count - 1) + item;
}

inline std::vector<float> numbers_of(const orr_bounds& bounds) {
    return {bounds.min[0], bounds.min[1], bounds.min[2],
            bounds.max[0], bounds.max[1], bounds.max[2]};
}

/// Four corners of a square, then the indices 0, 1, 2, 3, then four bytes and two shorts.
inline std::string square_data(float first = 0) {
    return bytes_of<float>({first, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) +
           bytes_of<std::uint8_t>({0, 1, 2, 3, 255, 0, 51, 102}) + bytes_of<std::int16_t>({0, 0});
}

inline constexpr const char* square = R"({
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 5}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48},
                    {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
    "buffers": [{"uri": "square.bin", "byteLength": 60}]})";

inline std::string square_with(std::string_view members) {
    return replaced(square, "\"scenes\"", std::string(members) + ", \"scenes\"");
}

/// A PNG of one pixel, whose header claims the given side. The decoder ignores checksums.
inline std::string png_of(std::uint16_t side, std::uint8_t red, std::uint8_t green,
                          std::uint8_t blue) {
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

inline std::string binary_square(const std::string& text = square) {
    std::string json = replaced(text, R"("uri": "square.bin", )", "");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto size = static_cast<std::uint32_t>(json.size());
    return "glTF" + bytes_of({2U, 28 + size + 60, size}) + "JSON" + json +
           bytes_of({60U, 0x004E4942U}) + square_data();
}

struct Array {
    const char* type;
    std::size_t count;
    std::string bytes;
    int component_type = 5126;
};

/// A change to a sound file, and what the error must then say.
struct Breakage {
    std::string from;
    std::string to;
    std::string cause;
};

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

    /// The square, with an accessor for each of `arrays`, numbered from 2.
    std::string square_and(const std::vector<Array>& arrays, std::string_view members = "") {
        std::string data;
        std::string accessors;
        for (const Array& array : arrays) {
            accessors += fmt::format(
                R"(, {{"bufferView": 2, "byteOffset": {}, "componentType": {}, "count": {}, "type": "{}"}})",
                data.size(), array.component_type, array.count, array.type);
            data += array.bytes;
        }
        const std::string name = std::to_string(++files_) + ".bin";
        folder.write("models/" + name, data);
        std::string text = members.empty() ? square : square_with(members);
        text = replaced(text, R"("SCALAR"})", R"("SCALAR"})" + accessors);
        text =
            replaced(text, "60}]",
                     fmt::format(R"(60}}, {{"uri": "{}", "byteLength": {}}}])", name, data.size()));
        return replaced(text, "12}]",
                        fmt::format(R"(12}}, {{"buffer": 1, "byteLength": {}}}])", data.size()));
    }

    void expect_refusals(const std::string& sound, const std::vector<Breakage>& breakages) {
        EXPECT_EQ(refusal(sound), "");
        for (const Breakage& broken : breakages) {
            EXPECT_THAT(refusal(replaced(sound, broken.from, broken.to)),
                        testing::HasSubstr(broken.cause));
        }
    }

    TemporaryFolder folder;

private:
    int files_ = 0;
    std::optional<Resources> resources_;
    InlineModule reader_{"reader",
                         [this](orrery::Setup& setup) { resources_ = setup.resources(); }};
    std::optional<Engine> engine_;
};

} // namespace orrery::test
