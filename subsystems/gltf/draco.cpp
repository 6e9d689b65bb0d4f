#include "draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <utility>

namespace orrery::gltf {
namespace {

constexpr std::uint32_t max_draco_count = 1U << 24U;

/// The larger of a stream's numbers of faces and of vertices, for which the decoder allocates
/// before it finds whether the data is there. Zero unless the bitstream is 2.2, the one that glTF
/// asks for.
std::uint32_t claimed_count(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.version_major != 2 || header.version_minor != 2) {
        return 0;
    }
    draco::GeometryMetadata metadata;
    std::uint8_t traversal = 0;
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    const bool is_whole =
        ((header.flags & METADATA_FLAG_MASK) == 0 ||
         draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) &&
        (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING || buffer.Decode(&traversal)) &&
        draco::DecodeVarint(&first, &buffer) && draco::DecodeVarint(&second, &buffer);
    return is_whole ? std::max(first, second) : 0;
}

int component_type_of(draco::DataType type, const std::string& owner) {
    switch (type) {
    case draco::DT_INT8:
        return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8:
        return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16:
        return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16:
        return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_UINT32:
        return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32:
        return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default:
        throw Error(owner + " has an attribute of a type that glTF lacks");
    }
}

/// Returns the index of a new accessor like `accessor`, which reads `bytes`.
int add_accessor(Document& document, tinygltf::Accessor accessor,
                 std::vector<unsigned char> bytes) {
    tinygltf::BufferView& view = document.bufferViews.emplace_back();
    view.buffer = static_cast<int>(document.buffers.size());
    view.byteLength = bytes.size();
    document.buffers.emplace_back().data = std::move(bytes);

    accessor.bufferView = static_cast<int>(document.bufferViews.size() - 1);
    accessor.byteOffset = 0;
    accessor.sparse.isSparse = false;
    document.accessors.push_back(std::move(accessor));
    return static_cast<int>(document.accessors.size() - 1);
}

/// One compressed buffer view, which several primitives may share.
class Stream {
public:
    Stream(Document& document, int view)
        : document_(&document), owner_("the Draco data in " + label("buffer view", view)) {
        const auto bytes = view_bytes(document, view);
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        if (const std::uint32_t count = claimed_count(buffer); count > max_draco_count) {
            throw Error(owner_ + " claims " + std::to_string(count) +
                        " faces or vertices, and may have " + std::to_string(max_draco_count));
        }
        try {
            auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
            if (!decoded.ok()) {
                throw Error(decoded.status().error_msg_string());
            }
            mesh_ = std::move(decoded).value();
        } catch (const std::exception& error) {
            throw Error(owner_ + " is corrupt: " + error.what());
        }
        indices_ = add_indices();
    }

    [[nodiscard]] int indices() const { return indices_; }

    /// `described` is the file's accessor, which says how to take the numbers.
    int attribute(int id, int described) {
        const auto [entry, is_new] = attributes_.try_emplace(id);
        if (is_new) {
            entry->second = add_attribute(id, element(document_->accessors, described, "accessor"));
        }
        return entry->second;
    }

private:
    int add_indices() {
        tinygltf::Accessor accessor;
        accessor.type = TINYGLTF_TYPE_SCALAR;
        accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        accessor.count = std::size_t{mesh_->num_faces()} * 3;

        std::vector<unsigned char> bytes(accessor.count * sizeof(std::uint32_t));
        for (std::size_t i = 0; i < accessor.count; ++i) {
            const draco::FaceIndex face(static_cast<std::uint32_t>(i / 3));
            const std::uint32_t point = mesh_->face(face)[i % 3].value();
            std::memcpy(&bytes[i * sizeof point], &point, sizeof point);
        }
        return add_accessor(*document_, std::move(accessor), std::move(bytes));
    }

    int add_attribute(int id, tinygltf::Accessor accessor) {
        const draco::PointAttribute* source = mesh_->GetAttributeByUniqueId(id);
        if (source == nullptr || source->buffer() == nullptr ||
            source->num_components() != tinygltf::GetNumComponentsInType(accessor.type)) {
            throw Error(owner_ + " has no " + label("attribute", id) + " that fits its accessor");
        }
        accessor.componentType = component_type_of(source->data_type(), owner_);
        accessor.count = mesh_->num_points();

        const auto size = static_cast<std::size_t>(source->byte_stride());
        const std::size_t stored = source->buffer()->data_size() / size;
        if (accessor.count >
            (source->is_mapping_identity() ? stored : source->indices_map_size())) {
            throw Error(owner_ + " is corrupt: an attribute is cut short");
        }
        std::vector<unsigned char> bytes(accessor.count * size);
        for (std::uint32_t point = 0; point < accessor.count; ++point) {
            const draco::AttributeValueIndex value = source->mapped_index(draco::PointIndex(point));
            if (value.value() >= stored) {
                throw Error(owner_ + " is corrupt: a vertex has no value");
            }
            std::memcpy(&bytes[point * size], source->GetAddress(value), size);
        }
        return add_accessor(*document_, std::move(accessor), std::move(bytes));
    }

    Document* document_;
    std::string owner_;
    std::unique_ptr<draco::Mesh> mesh_;
    int indices_ = -1;
    std::map<int, int> attributes_;
};

} // namespace

void decompress_meshes(Document& document) {
    std::map<int, Stream> streams;
    for (tinygltf::Mesh& mesh : document.meshes) {
        for (tinygltf::Primitive& primitive : mesh.primitives) {
            const Extension draco(primitive.extensions, "KHR_draco_mesh_compression");
            if (!draco) {
                continue;
            }
            const int view = draco.integer("bufferView", -1);
            Stream& stream = streams.try_emplace(view, document, view).first->second;
            primitive.indices = stream.indices();
            primitive.mode = TINYGLTF_MODE_TRIANGLES;
            for (auto& [name, accessor] : primitive.attributes) {
                if (const int id = draco.part("attributes").integer(name, -1); id != -1) {
                    accessor = stream.attribute(id, accessor);
                }
            }
        }
    }
}

} // namespace orrery::gltf
