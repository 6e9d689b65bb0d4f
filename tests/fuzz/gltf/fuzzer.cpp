// Imports the input as a glTF file. JSON, a zero byte and data are first framed as a binary file,
// so that a change of length need not change a header too.
#include "subsystems/gltf/import.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/subsystems/gltf/model_promises.hpp"
#include "tests/support/memory_load.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <array>
#include <cstdlib>

namespace orrery::fuzzing {
namespace {

using namespace std::string_literals;

template <class T> std::string packed(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

/// It has each part that the importer reads. BUFFER stands for its buffer's members.
constexpr std::string_view everything = R"({"asset":{"version":"2.0"},"scene":0,
"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","color":[1,1,0],"range":9,
 "spot":{"innerConeAngle":0.1,"outerConeAngle":0.5}}]}},
"scenes":[{"nodes":[0,1]}],
"nodes":[{"mesh":0,"skin":0,"weights":[0.5],"name":"a"},
 {"children":[2,3],"rotation":[0,0,0,1],"scale":[-1,1,1],"translation":[1,2,3],"camera":0},
 {"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"camera":1,"mesh":1},
 {"extensions":{"KHR_lights_punctual":{"light":0}}}],
"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":0.1}},
 {"type":"orthographic","orthographic":{"xmag":1,"ymag":1,"znear":0,"zfar":9}}],
"skins":[{"joints":[1],"inverseBindMatrices":8}],
"meshes":[{"weights":[1],"primitives":[{"indices":1,"material":0,"targets":[{"POSITION":2,"NORMAL":0}],
 "attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":0,"TANGENT":3,"TEXCOORD_0":4,"JOINTS_0":5,"WEIGHTS_0":3}}]},
 {"primitives":[{"mode":5,"attributes":{"POSITION":2}},{"mode":2,"attributes":{"POSITION":0}}]}],
"materials":[{"alphaMode":"MASK","emissiveFactor":[1,0,0],"normalTexture":{"index":0,"scale":2},
 "pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
 {"offset":[0,1],"rotation":1,"scale":[2,2]}}}},
 "extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":5}}}],
"textures":[{"source":0,"sampler":0}],"samplers":[{"wrapS":33071,"minFilter":9984}],
"images":[{"bufferView":3,"mimeType":"image/png"},{"uri":"pixel.png"}],
"animations":[{"samplers":[{"input":6,"output":0},{"input":6,"output":6,"interpolation":"STEP"},
 {"input":7,"output":3,"interpolation":"CUBICSPLINE"}],
 "channels":[{"sampler":0,"target":{"node":1,"path":"scale"}},
 {"sampler":1,"target":{"node":0,"path":"weights"}},{"sampler":2,"target":{"node":1,"path":"rotation"}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
 {"bufferView":1,"componentType":5121,"count":3,"type":"SCALAR"},
 {"componentType":5126,"count":3,"type":"VEC3","sparse":{"count":2,
 "indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}},
 {"bufferView":0,"componentType":5126,"count":3,"type":"VEC4"},
 {"bufferView":2,"componentType":5122,"normalized":true,"count":3,"type":"VEC2"},
 {"componentType":5121,"count":3,"type":"VEC4"},
 {"bufferView":0,"componentType":5126,"count":3,"type":"SCALAR"},
 {"bufferView":0,"componentType":5126,"count":1.0,"type":"SCALAR"},
 {"bufferView":0,"componentType":5126,"count":1,"type":"MAT4"}],
"bufferViews":[{"buffer":0,"byteLength":64},{"buffer":0,"byteOffset":64,"byteLength":4},
 {"buffer":0,"byteLength":64,"byteStride":8},{"buffer":0,"byteOffset":68,"byteLength":72}],
"buffers":[{BUFFER"byteLength":140}]})";

/// The importer checks no checksum.
const std::string pixel_png = "\x89PNG\r\n\x1A\n\0\0\0\15IHDR\0\0\0\1\0\0\0\1\x08\2\0\0\0----"
                              "\0\0\0\17IDAT\x78\1\1\4\0\xFB\xFF\0rgb--------\0\0\0\0IEND----"s;

const std::string everythings_data =
    packed<float>({0, 1, 2, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1}) + "\0\1\2\0"s + pixel_png;

std::string draco_triangle() {
    constexpr std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int place =
        builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(place, draco::FaceIndex(0), corners.data(), &corners[3],
                                      &corners[6]);
    draco::EncoderBuffer encoded;
    require(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok(),
            "Draco encodes a triangle");
    return {encoded.data(), encoded.size()};
}

/// An input can name these, and not change them. That keeps the search out of Draco's own decoder.
const test::MemoryLoad::Files& linked_files() {
    static const test::MemoryLoad::Files files{
        {"data.bin", everythings_data}, {"pixel.png", pixel_png}, {"draco.bin", draco_triangle()}};
    return files;
}

std::string compressed_triangle() {
    const std::string length = std::to_string(linked_files().at("draco.bin").size());
    return R"({"asset":{"version":"2.0"},"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,
 "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}}]}],
"accessors":[{"componentType":5126,"count":3,"type":"VEC3"},{"componentType":5123,"count":3,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":)" +
           length + R"(}],"buffers":[{"uri":"draco.bin","byteLength":)" + length + "}]}";
}

std::string framed(std::string_view input) {
    const std::size_t zero = input.find('\0');
    if (!input.starts_with('{') || zero == std::string_view::npos) {
        return std::string(input);
    }
    const auto chunk = [](std::string_view type, std::string content, char filler) {
        content.resize((content.size() + 3) / 4 * 4, filler);
        return packed({static_cast<std::uint32_t>(content.size())}).append(type) + content;
    };
    const std::string chunks = chunk("JSON", std::string(input.substr(0, zero)), ' ') +
                               chunk("BIN\0"s, std::string(input.substr(zero + 1)), '\0');
    return "glTF" + packed({2U, static_cast<std::uint32_t>(12 + chunks.size())}) + chunks;
}

/// Returns the refusal, if there is one.
std::string import_and_check(std::string_view input) {
    const std::string file = framed(input);
    const test::MemoryLoad memory("a.gltf", file, &linked_files());
    const orr_model* model = nullptr;
    try {
        model = gltf::import_model(memory.load());
    } catch (const Error& error) {
        return error.what();
    }
    test::ModelPromises(*model, require).check();
    return "";
}

} // namespace

void fuzz(std::string_view input) {
    import_and_check(input);
}

std::vector<std::string> seeds() {
    const auto with_buffer = [](std::string_view members) {
        return std::string(everything).replace(everything.find("BUFFER"), 6, members);
    };
    const std::string binary = with_buffer("") + '\0' + everythings_data;
    std::vector<std::string> all{with_buffer(R"("uri":"data.bin",)"), binary, framed(binary),
                                 compressed_triangle()};
    for (const std::string& seed : all) {
        const std::string refusal = import_and_check(seed);
        require(refusal.empty(), "each seed is a good file: " + refusal);
    }

    if (const char* samples = std::getenv("ORRERY_SAMPLES")) {
        const std::filesystem::path folder = std::filesystem::absolute(samples) / "gltf";
        for (const char* ending : {".glb", ".gltf"}) {
            std::ranges::copy_if(files_below(folder, ending), std::back_inserter(all),
                                 [](const std::string& file) { return file.size() < 16384; });
        }
    }
    return all;
}

} // namespace orrery::fuzzing
