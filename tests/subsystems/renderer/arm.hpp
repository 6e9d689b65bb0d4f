// A red arm that faces +Z: one metre wide, from y = 0 to 4, with its elbow at y = 2.
#pragma once

#include "support/files.hpp"

#include <array>
#include <string>

namespace orrery::test {

struct Arm {
    /// Node 2, which shows the mesh. Node 0 is the shoulder, and node 1 the elbow.
    std::string node = R"("skin": 0)";
    float weight_sum = 1;

    /// Writes "arm.gltf". Each clip reaches its end after 12 ticks, and holds it:
    ///   bend   turns the elbow, so that the forearm points along +X
    ///   swell  takes the morph target, which makes it three metres wide, from zero to one
    ///   fly    moves the shoulder 20 metres along -X
    ///   slide  moves node 2 likewise
    void write(const TemporaryFolder& files) const {
        std::string bytes;
        const auto add = [&](std::initializer_list<float> values) {
            bytes.append(reinterpret_cast<const char*>(values.begin()), 4 * values.size());
        };
        for (const char joint : {'\0', '\1'}) {
            for (const int corner : {0, 1, 3, 0, 3, 2}) {
                const float x = corner % 2 == 0 ? -0.5F : 0.5F;
                add({x, (joint == 0 ? 0.0F : 2.0F) + (corner < 2 ? 0.0F : 2.0F), 0, 2 * x, 0, 0});
                add({weight_sum, 0, 0, 0});
                bytes += {joint, 0, 0, 0};
            }
        }
        add({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
        add({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
        add({0, 0.1F, 9, 0, 1, 1, 0, 0, 0, -20, 0, 0, -20, 0, 0});
        constexpr float half = 0.70710678F;
        add({0, 0, 0, 1, 0, 0, -half, half, 0, 0, -half, half});
        files.write("arm.bin", bytes);
        files.write("arm.gltf", R"({"nodes": [{"children": [1]}, {"translation": [0, 2, 0]},
                                              {"mesh": 0, )" +
                                    node + "}]," + rest);
    }

private:
    static constexpr const char* rest = R"(
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 2]}],
        "skins": [{"joints": [0, 1], "inverseBindMatrices": 4}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 2, "JOINTS_0": 3},
                                    "targets": [{"POSITION": 1}], "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1],
                                                "metallicFactor": 0}}],
        "animations": [
            {"name": "bend", "samplers": [{"input": 5, "output": 8}],
             "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]},
            {"name": "swell", "samplers": [{"input": 5, "output": 6}],
             "channels": [{"sampler": 0, "target": {"node": 2, "path": "weights"}}]},
            {"name": "fly", "samplers": [{"input": 5, "output": 7}],
             "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
            {"name": "slide", "samplers": [{"input": 5, "output": 7}],
             "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 12, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 24, "componentType": 5126, "count": 12, "type": "VEC4"},
            {"bufferView": 0, "byteOffset": 40, "componentType": 5121, "count": 12, "type": "VEC4"},
            {"bufferView": 1, "componentType": 5126, "count": 2, "type": "MAT4"},
            {"bufferView": 2, "componentType": 5126, "count": 3, "type": "SCALAR"},
            {"bufferView": 2, "byteOffset": 12, "componentType": 5126, "count": 3, "type": "SCALAR"},
            {"bufferView": 2, "byteOffset": 24, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 2, "byteOffset": 60, "componentType": 5126, "count": 3, "type": "VEC4"}],
        "bufferViews": [{"buffer": 0, "byteLength": 528, "byteStride": 44},
                        {"buffer": 0, "byteOffset": 528, "byteLength": 128},
                        {"buffer": 0, "byteOffset": 656, "byteLength": 108}],
        "buffers": [{"uri": "arm.bin", "byteLength": 764}]})";
};

/// An entity that shows the arm, and plays `clip` if that is not empty.
inline std::string arm_entity(const std::string& name, const std::string& clip = "",
                              const std::string& position = "[0, 0, 0]") {
    return "\n[[entity]]\nname = '" + name + "'\nmodel = { file = 'arm.gltf' }\n" +
           "transform = { position = " + position + " }\n" +
           (clip.empty() ? "" : "animator = { clip = '" + clip + "' }\n");
}

} // namespace orrery::test
