#include "accessors.hpp"
#include "import.hpp"
#include "influences.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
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
        while (path.size() % topology != 0) {
            path.pop_back();
        }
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

using Attributes = std::map<std::string, int>;

std::uint32_t target_count_of(const tinygltf::Mesh& mesh, const std::string& owner) {
    std::size_t count = 0;
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        if (count != 0 && !primitive.targets.empty() && primitive.targets.size() != count) {
            throw Error("the primitives of " + owner + " differ in their number of morph targets");
        }
        count = std::max(count, primitive.targets.size());
    }
    return static_cast<std::uint32_t>(count);
}

/// Imports one primitive at a time. What several have in common, they share.
class PrimitiveImporter {
public:
    explicit PrimitiveImporter(Import& import) : import_(&import) {}

    /// `source` must have positions. Raises `joints_needed` to what the primitive needs.
    orr_primitive convert(const tinygltf::Primitive& source, std::uint32_t target_count,
                          const std::string& owner, std::uint32_t& joints_needed) {
        owner_ = owner;
        const Attributes& attributes = source.attributes;
        const auto positions = import_->floats(attributes.at("POSITION"), 3);
        vertices_ = positions.size() / 3;

        const std::uint32_t topology = topology_of(source.mode, owner);
        const auto indices = indices_of(source, topology);
        const Influences influences = influences_of(source);
        joints_needed = std::max(joints_needed, influences.joints_needed);
        return {
            .positions = positions.data(),
            .normals = attribute(attributes, "NORMAL", 3),
            .colors = colors_of(attributes),
            .uvs = {attribute(attributes, "TEXCOORD_0", 2), attribute(attributes, "TEXCOORD_1", 2)},
            .indices = indices.data(),
            .vertex_count = static_cast<std::uint32_t>(vertices_),
            .index_count = static_cast<std::uint32_t>(indices.size()),
            .topology = topology,
            .material = material_of(source),
            .bounds = shared_bounds_of(positions),
            .tangents = attribute(attributes, "TANGENT", 4),
            .joints = influences.joints.data(),
            .weights = influences.weights.data(),
            .targets = targets_of(source, target_count)};
    }

private:
    void check_count(std::size_t elements, const std::string& name) const {
        if (elements != vertices_) {
            throw Error(owner_ + " has not as many of " + name + " as of POSITION");
        }
    }

    orr_bounds shared_bounds_of(std::span<const float> positions) {
        const auto [entry, is_new] = bounds_.try_emplace(positions.data());
        if (is_new) {
            entry->second = bounds_of(positions);
        }
        return entry->second;
    }

    const float* attribute(const Attributes& attributes, const std::string& name, std::size_t width,
                           const char* prefix = "") {
        const auto found = attributes.find(name);
        if (found == attributes.end()) {
            return nullptr;
        }
        const auto values = import_->floats(found->second, width);
        check_count(values.size() / width, prefix + name);
        return values.data();
    }

    /// Colours of three numbers are opaque.
    const float* colors_of(const Attributes& attributes) {
        const Document& document = import_->document();
        const auto found = attributes.find("COLOR_0");
        if (found == attributes.end() ||
            element(document.accessors, found->second, "accessor").type != TINYGLTF_TYPE_VEC3) {
            return attribute(attributes, "COLOR_0", 4);
        }
        std::span<float>& colors = opaque_colors_[found->second];
        if (colors.empty()) {
            const std::vector<float> triples = read_floats(document, found->second, 3);
            colors = import_->allocate<float>(triples.size() / 3 * 4);
            for (std::size_t i = 0; i < colors.size(); ++i) {
                colors[i] = i % 4 == 3 ? 1 : triples[i - i / 4];
            }
        }
        check_count(colors.size() / 4, "COLOR_0");
        return colors.data();
    }

    std::span<const std::uint32_t> indices_of(const tinygltf::Primitive& source,
                                              std::uint32_t topology) {
        const auto [entry, is_new] = indices_.try_emplace({source.indices, source.mode, vertices_});
        if (is_new) {
            entry->second = import_->keep(to_list(path_of(source), source.mode, topology));
        }
        return entry->second;
    }

    [[nodiscard]] Indices path_of(const tinygltf::Primitive& source) const {
        if (source.indices == -1) {
            Indices path(vertices_);
            std::iota(path.begin(), path.end(), 0U);
            return path;
        }
        Indices path = read_integers(import_->document(), source.indices, 1);
        if (const std::uint32_t last = std::ranges::max(path); last >= vertices_) {
            throw Error(owner_ + " uses " + label("vertex", last) + ", but has only " +
                        std::to_string(vertices_));
        }
        return path;
    }

    Influences influences_of(const tinygltf::Primitive& source) {
        const InfluenceSets sets = influence_sets(source, owner_);
        if (sets.empty()) {
            return {};
        }
        Influences& influences = influences_[sets];
        if (influences.joints.empty()) {
            influences = import_influences(*import_, sets, owner_);
        }
        check_count(influences.joints.size() / 4, "JOINTS_0");
        return influences;
    }

    /// A primitive with no targets, in a mesh with some, stays as it is.
    const orr_morph_target* targets_of(const tinygltf::Primitive& source, std::uint32_t count) {
        if (count == 0) {
            return nullptr;
        }
        constexpr std::size_t drawn_bytes_per_delta = 32;
        import_->spend(std::size_t{count} * vertices_, drawn_bytes_per_delta);
        const std::span targets = import_->allocate<orr_morph_target>(count);
        for (std::size_t i = 0; i < source.targets.size(); ++i) {
            targets[i] = {attribute(source.targets[i], "POSITION", 3, "a morph target's "),
                          attribute(source.targets[i], "NORMAL", 3, "a morph target's ")};
        }
        return targets.data();
    }

    [[nodiscard]] std::uint32_t material_of(const tinygltf::Primitive& source) const {
        const auto& materials = import_->document().materials;
        return source.material == -1 ? static_cast<std::uint32_t>(materials.size())
                                     : checked_index(materials, source.material, "material");
    }

    Import* import_;
    std::string owner_;
    std::size_t vertices_ = 0;
    std::map<const float*, orr_bounds> bounds_;
    std::map<int, std::span<float>> opaque_colors_;
    std::map<std::tuple<int, int, std::size_t>, std::span<const std::uint32_t>> indices_;
    std::map<InfluenceSets, Influences> influences_;
};

} // namespace

std::vector<std::uint32_t> import_meshes(Import& import) {
    PrimitiveImporter importer(import);
    std::vector<orr_mesh> meshes;
    std::vector<orr_primitive> primitives;
    std::vector<std::uint32_t> joints_needed;
    for (const tinygltf::Mesh& source : import.document().meshes) {
        const std::string owner = label("mesh", meshes.size());
        orr_mesh mesh{.first_primitive = static_cast<std::uint32_t>(primitives.size()),
                      .target_count = target_count_of(source, owner)};
        std::uint32_t& needed = joints_needed.emplace_back();
        for (const tinygltf::Primitive& primitive : source.primitives) {
            if (primitive.attributes.contains("POSITION")) {
                primitives.push_back(importer.convert(primitive, mesh.target_count, owner, needed));
                ++mesh.primitive_count;
            } else {
                import.warn(owner + " has a primitive with no POSITION, which is left out");
            }
        }
        if (mesh.target_count != 0) {
            const std::span weights = import.allocate<float>(mesh.target_count);
            copy_numbers(source.weights, weights, "the weights of " + owner);
            mesh.weights = weights.data();
        }
        meshes.push_back(mesh);
    }

    import.keep(meshes, import.model().meshes, import.model().mesh_count);
    import.keep(primitives, import.model().primitives, import.model().primitive_count);
    return joints_needed;
}

} // namespace orrery::gltf
