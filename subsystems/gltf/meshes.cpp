#include "accessors.hpp"
#include "import.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace orrery::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

std::uint32_t topology_of(int mode, const std::string& owner) {
    if (mode < TINYGLTF_MODE_POINTS || mode > TINYGLTF_MODE_TRIANGLE_FAN) {
        throw Error(owner + " has the unknown primitive mode " + std::to_string(mode));
    }
    if (mode == TINYGLTF_MODE_POINTS) {
        return ORR_TOPOLOGY_POINTS;
    }
    return mode < TINYGLTF_MODE_TRIANGLES ? ORR_TOPOLOGY_LINES : ORR_TOPOLOGY_TRIANGLES;
}

/// Unrolls strips, loops and fans, and drops the indices that make no whole element.
Indices to_list(Indices path, int mode, std::uint32_t topology) {
    Indices list;
    switch (mode) {
    case TINYGLTF_MODE_LINE_LOOP:
        path.push_back(path.front());
        [[fallthrough]];
    case TINYGLTF_MODE_LINE_STRIP:
        for (std::size_t i = 0; i + 1 < path.size(); ++i) {
            list.insert(list.end(), {path[i], path[i + 1]});
        }
        return list;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
        for (std::size_t i = 0; i + 2 < path.size(); ++i) {
            list.insert(list.end(), {path[i], path[i + 1 + i % 2], path[i + 2 - i % 2]});
        }
        return list;
    case TINYGLTF_MODE_TRIANGLE_FAN:
        for (std::size_t i = 0; i + 2 < path.size(); ++i) {
            list.insert(list.end(), {path[i + 1], path[i + 2], path[0]});
        }
        return list;
    default:
        path.resize(path.size() - path.size() % topology);
        return path;
    }
}

orr_bounds bounds_of(std::span<const float> positions) {
    orr_bounds bounds{{positions[0], positions[1], positions[2]},
                      {positions[0], positions[1], positions[2]}};
    for (std::size_t i = 0; i < positions.size(); ++i) {
        bounds.min[i % 3] = std::min(bounds.min[i % 3], positions[i]);
        bounds.max[i % 3] = std::max(bounds.max[i % 3], positions[i]);
    }
    return bounds;
}

/// Keeps each accessor once, however many primitives use it.
class PrimitiveImporter {
public:
    PrimitiveImporter(const Document& document, const Load& load)
        : document_(&document), load_(load) {}

    /// `source` must have positions.
    orr_primitive convert(const tinygltf::Primitive& source, const std::string& owner) {
        const auto positions = floats(source.attributes.at("POSITION"), 3);
        const std::size_t vertices = positions.size() / 3;
        const auto attribute = [&](const char* name, std::size_t width) -> const float* {
            const auto found = source.attributes.find(name);
            if (found == source.attributes.end()) {
                return nullptr;
            }
            const auto values = floats(found->second, width);
            if (values.size() != vertices * width) {
                throw Error(owner + " has not as many of " + name + " as of POSITION");
            }
            return values.data();
        };

        const std::uint32_t topology = topology_of(source.mode, owner);
        const Indices list = to_list(path_of(source, vertices, owner), source.mode, topology);
        return {.positions = positions.data(),
                .normals = attribute("NORMAL", 3),
                .colors = attribute("COLOR_0", 4),
                .uvs = {attribute("TEXCOORD_0", 2), attribute("TEXCOORD_1", 2)},
                .indices = load_.keep(list),
                .vertex_count = static_cast<std::uint32_t>(vertices),
                .index_count = static_cast<std::uint32_t>(list.size()),
                .topology = topology,
                .material = material_of(source),
                .bounds = bounds_of(positions)};
    }

private:
    std::span<const float> floats(int accessor, std::size_t width) {
        std::span<const float>& kept = kept_[{accessor, width}];
        if (kept.empty()) {
            const std::vector<float> values = read_floats(*document_, accessor, width);
            kept = {load_.keep(values), values.size()};
        }
        return kept;
    }

    [[nodiscard]] Indices path_of(const tinygltf::Primitive& source, std::size_t vertices,
                                  const std::string& owner) const {
        if (source.indices == -1) {
            Indices path(vertices);
            std::iota(path.begin(), path.end(), 0U);
            return path;
        }
        Indices path = read_indices(*document_, source.indices);
        if (const std::uint32_t last = std::ranges::max(path); last >= vertices) {
            throw Error(owner + " uses " + label("vertex", last) + ", but has only " +
                        std::to_string(vertices));
        }
        return path;
    }

    [[nodiscard]] std::uint32_t material_of(const tinygltf::Primitive& source) const {
        if (source.material == -1) {
            return static_cast<std::uint32_t>(document_->materials.size());
        }
        return checked_index(document_->materials, source.material, "material");
    }

    const Document* document_;
    Load load_;
    std::map<std::pair<int, std::size_t>, std::span<const float>> kept_;
};

} // namespace

void import_meshes(const Document& document, const Load& load, orr_model& model) {
    PrimitiveImporter importer(document, load);
    std::vector<orr_mesh> meshes;
    std::vector<orr_primitive> primitives;
    for (const tinygltf::Mesh& mesh : document.meshes) {
        const auto first = static_cast<std::uint32_t>(primitives.size());
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            if (primitive.attributes.contains("POSITION")) {
                primitives.push_back(importer.convert(primitive, label("mesh", meshes.size())));
            }
        }
        meshes.push_back({first, static_cast<std::uint32_t>(primitives.size()) - first});
    }

    model.meshes = load.keep(meshes);
    model.mesh_count = static_cast<std::uint32_t>(meshes.size());
    model.primitives = load.keep(primitives);
    model.primitive_count = static_cast<std::uint32_t>(primitives.size());
}

} // namespace orrery::gltf
