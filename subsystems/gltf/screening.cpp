#include "screening.hpp"

#include <orrery/resources.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace orrery::gltf {
namespace {

using Json = nlohmann::json;
using namespace std::string_view_literals;

constexpr std::array known_extensions{
    "KHR_draco_mesh_compression"sv, "KHR_lights_punctual"sv,   "KHR_materials_emissive_strength"sv,
    "KHR_materials_unlit"sv,        "KHR_mesh_quantization"sv, "KHR_texture_transform"sv};

// glTF gives a name the same type wherever it occurs, but for "scale", "indices" and "nodes".
constexpr std::array integers{
    "buffer"sv,     "bufferView"sv, "byteLength"sv,    "byteOffset"sv,
    "byteStride"sv, "camera"sv,     "componentType"sv, "count"sv,
    "index"sv,      "indices"sv,    "input"sv,         "inverseBindMatrices"sv,
    "light"sv,      "magFilter"sv,  "material"sv,      "mesh"sv,
    "minFilter"sv,  "mode"sv,       "node"sv,          "output"sv,
    "sampler"sv,    "scene"sv,      "skin"sv,          "source"sv,
    "texCoord"sv,   "wrapS"sv,      "wrapT"sv};
constexpr std::array integer_lists{"children"sv, "joints"sv, "nodes"sv};
constexpr std::array numbers{"alphaCutoff"sv,    "aspectRatio"sv, "emissiveStrength"sv,
                             "innerConeAngle"sv, "intensity"sv,   "metallicFactor"sv,
                             "outerConeAngle"sv, "range"sv,       "roughnessFactor"sv,
                             "strength"sv,       "xmag"sv,        "yfov"sv,
                             "ymag"sv,           "zfar"sv,        "znear"sv};
constexpr std::array number_lists{"baseColorFactor"sv, "color"sv,       "emissiveFactor"sv,
                                  "matrix"sv,          "offset"sv,      "rotation"sv,
                                  "scale"sv,           "translation"sv, "weights"sv};
constexpr std::array object_lists{"accessors"sv, "animations"sv, "bufferViews"sv, "buffers"sv,
                                  "cameras"sv,   "channels"sv,   "images"sv,      "lights"sv,
                                  "materials"sv, "meshes"sv,     "primitives"sv,  "samplers"sv,
                                  "scenes"sv,    "skins"sv,      "targets"sv,     "textures"sv};

constexpr int max_json_depth = 128;
constexpr std::size_t max_json_containers = 2'000'000;
constexpr std::size_t max_json_values = 10'000'000;

/// tinygltf takes two kilobytes for each.
constexpr std::size_t max_materials = 65536;

bool is_among(std::string_view name, std::span<const std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

void check_at_most(std::size_t count, std::size_t most, const char* things) {
    if (count > most) {
        throw Error("it has more than " + std::to_string(most) + ' ' + things);
    }
}

/// JSON values are copied and written by recursion, which must not run out of stack, and each takes
/// many times its text in memory.
void check_extent(std::string_view json) {
    int depth = 0;
    std::size_t containers = 0;
    std::size_t commas = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < json.size(); ++i) {
        const char letter = json[i];
        if (in_string) {
            in_string = letter != '"';
            i += letter == '\\' ? 1 : 0;
        } else if (letter == '"') {
            in_string = true;
        } else if (letter == ',') {
            check_at_most(++commas + 1, max_json_values, "values in its JSON");
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if (letter == '[' || letter == '{') {
            check_at_most(++containers, max_json_containers, "objects and lists in its JSON");
            if (++depth > max_json_depth) {
                throw Error("its JSON is nested more than " + std::to_string(max_json_depth) +
                            " deep");
            }
        }
    }
}

Json parse(std::string_view text) {
    if (text.empty()) {
        throw Error("it is empty");
    }
    check_extent(text);
    try {
        // Some exporters pad a binary file's JSON with zeros.
        return Json::parse(text.substr(0, text.find_last_not_of('\0') + 1));
    } catch (const Json::exception& error) {
        // The message starts with a code, and ends with the token, which may be a whole data URI.
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find(' ') + 1);
        throw Error("it is not valid glTF: " +
                    std::string(cause.substr(0, cause.find("; last read"))));
    }
}

/// Null if there is no such member.
Json* member(Json& object, const char* name) {
    const auto found = object.find(name);
    return found == object.end() ? nullptr : &*found;
}

std::span<Json> list(Json& object, const char* name) {
    Json* found = member(object, name);
    return found != nullptr && found->is_array() ? found->get_ref<Json::array_t&>()
                                                 : std::span<Json>();
}

void check_version_and_extensions(Json& root) {
    Json* asset = member(root, "asset");
    const Json* version = asset != nullptr ? member(*asset, "version") : nullptr;
    if (version == nullptr || !version->is_string()) {
        throw Error(R"(it is not valid glTF: it lacks "asset": {"version": "2.0"})");
    }
    if (const auto text = version->get<std::string>(); !text.starts_with("2.")) {
        throw Error("it is glTF " + text + "; export it as glTF 2.0");
    }
    for (const Json& extension : list(root, "extensionsRequired")) {
        const std::string name =
            extension.is_string() ? extension.get<std::string>() : extension.dump();
        if (!is_among(name, known_extensions)) {
            throw Error("it requires the extension " + name +
                        ", which is not supported; export it without that");
        }
    }
}

/// Walks the document. A path names a value for a message: "nodes[3].mesh".
class TypeCheck {
public:
    /// Whether it has respelled an integer: glTF allows 1.0 for 1, and tinygltf does not.
    [[nodiscard]] bool changed() const { return changed_; }

    // NOLINTNEXTLINE(misc-no-recursion): check_extent has bounded it.
    void object(Json& value, const std::string& path, std::string_view own_name) {
        expect(value.is_object(), path, "an object");
        for (auto& [name, inner] : value.get_ref<Json::object_t&>()) {
            const bool foreign =
                name == "extras" || (own_name == "extensions" && !is_among(name, known_extensions));
            if (!foreign && !inner.is_null()) {
                const std::string step = name.substr(0, longest_step);
                check_member(inner, path.empty() ? step : path + '.' += step, name, own_name);
            }
        }
    }

private:
    static constexpr std::size_t longest_step = 64;

    // NOLINTNEXTLINE(misc-no-recursion)
    void check_member(Json& value, const std::string& path, std::string_view name,
                      std::string_view parent) {
        const bool single = (name == "scale" && parent == "normalTexture") ||
                            (name == "rotation" && parent == "KHR_texture_transform");
        if (is_among(name, object_lists) || path == "nodes") {
            std::size_t index = 0;
            for (Json& item : items(value, path)) {
                object(item, path + '[' + std::to_string(index++) + ']', name);
            }
        } else if (parent == "attributes" || parent == "targets" ||
                   (is_among(name, integers) && !(name == "indices" && parent == "sparse"))) {
            integer(value, path);
        } else if (is_among(name, integer_lists)) {
            for (Json& item : items(value, path)) {
                integer(item, "each of " + path);
            }
        } else if (single || is_among(name, numbers)) {
            expect(value.is_number(), path, "a number");
        } else if (is_among(name, number_lists)) {
            expect(std::ranges::all_of(items(value, path), &Json::is_number), path,
                   "a list of numbers");
        } else if (name == "normalized" || name == "doubleSided") {
            expect(value.is_boolean(), path, "true or false");
        } else if (value.is_object()) {
            object(value, path, name);
        }
    }

    static void expect(bool holds, const std::string& path, const char* type) {
        if (!holds) {
            throw Error("it is not valid glTF: " + path + " should be " + type);
        }
    }

    static std::span<Json> items(Json& value, const std::string& path) {
        expect(value.is_array(), path, "a list");
        return value.get_ref<Json::array_t&>();
    }

    /// Some exporters write -1 for an index that is absent.
    void integer(Json& value, const std::string& path) {
        const double number = value.is_number() ? value.get<double>() : -2;
        const bool size = path.ends_with(".byteOffset") || path.ends_with(".byteStride");
        expect(number >= (size ? 0 : -1) && number <= std::numeric_limits<std::int32_t>::max() &&
                   number == std::floor(number),
               path, "a whole number from 0 to 2147483647");
        if (value.is_number_float()) {
            value = static_cast<std::int32_t>(number);
            changed_ = true;
        }
    }

    bool changed_ = false;
};

std::vector<std::size_t> lend_views_to_indices(Json& root) {
    std::vector<std::size_t> lent;
    const std::span<Json> accessors = list(root, "accessors");
    for (Json& mesh : list(root, "meshes")) {
        for (Json& primitive : list(mesh, "primitives")) {
            if (const Json* attributes = member(primitive, "attributes");
                attributes == nullptr || !attributes->is_object()) {
                throw Error("it is not valid glTF: a primitive has no attributes");
            }
            const Json* indices = member(primitive, "indices");
            const std::size_t index =
                indices != nullptr && indices->is_number() ? indices->get<std::size_t>() : SIZE_MAX;
            if (index < accessors.size() && !accessors[index].contains("bufferView")) {
                accessors[index]["bufferView"] = 0;
                lent.push_back(index);
            }
        }
    }
    return lent;
}

std::vector<std::size_t> lengths_of_linked_buffers(Json& root) {
    std::vector<std::size_t> lengths;
    for (Json& buffer : list(root, "buffers")) {
        const Json* uri = member(buffer, "uri");
        const Json* length = member(buffer, "byteLength");
        if (uri != nullptr && uri->is_string() && length != nullptr && length->is_number() &&
            !uri->get_ref<const std::string&>().starts_with("data:")) {
            lengths.push_back(std::max(length->get<std::int32_t>(), 0));
        }
    }
    return lengths;
}

} // namespace

Screened screen(std::string_view json) {
    Json root = parse(json);
    check_version_and_extensions(root);
    check_at_most(list(root, "materials").size(), max_materials, "materials");
    TypeCheck types;
    types.object(root, "", "");

    Screened screened{.lent_a_view = lend_views_to_indices(root),
                      .linked_lengths = lengths_of_linked_buffers(root)};
    if (types.changed() || !screened.lent_a_view.empty()) {
        screened.json = root.dump();
    }
    return screened;
}

} // namespace orrery::gltf
