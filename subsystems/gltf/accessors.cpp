#include "accessors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace orrery::gltf {
namespace {

/// An accessor with no buffer view can claim any length at no cost in file size.
constexpr std::size_t max_unbacked_numbers = std::size_t{1} << 25U;

/// Where a run of elements lies, as the file describes it.
struct Layout {
    int view = -1;
    std::size_t offset = 0;
    std::size_t count = 0;
    std::size_t width = 1;
    int component_type = 0;
    bool normalized = false;
};

template <class Out, class In> Out convert(In value, bool normalized) {
    if constexpr (std::is_floating_point_v<Out> && std::is_integral_v<In>) {
        if (normalized) {
            constexpr auto largest = static_cast<Out>(std::numeric_limits<In>::max());
            return std::max(static_cast<Out>(value) / largest, Out{-1});
        }
    }
    return static_cast<Out>(value);
}

template <class Out, class In>
std::vector<Out> read_as(const Document& document, const Layout& layout, const std::string& owner) {
    const auto bytes = view_bytes(document, layout.view);
    const std::size_t size = sizeof(In) * layout.width;
    const std::size_t stated_stride = document.bufferViews[layout.view].byteStride;
    const std::size_t stride = stated_stride != 0 ? stated_stride : size;
    if (stride < size) {
        throw Error(owner + " has elements that are wider than their stride");
    }
    if (layout.offset > bytes.size() || size > bytes.size() - layout.offset ||
        layout.count - 1 > (bytes.size() - layout.offset - size) / stride) {
        throw Error(owner + " runs past the end of " + label("buffer view", layout.view));
    }

    std::vector<Out> values(layout.count * layout.width);
    for (std::size_t i = 0; i < layout.count; ++i) {
        for (std::size_t part = 0; part < layout.width; ++part) {
            In value{};
            std::memcpy(&value, &bytes[layout.offset + i * stride + part * sizeof(In)], sizeof(In));
            values[i * layout.width + part] = convert<Out>(value, layout.normalized);
        }
    }
    return values;
}

template <class Out>
std::vector<Out> read(const Document& document, const Layout& layout, const std::string& owner) {
    switch (layout.component_type) {
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return read_as<Out, std::uint8_t>(document, layout, owner);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return read_as<Out, std::uint16_t>(document, layout, owner);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        return read_as<Out, std::uint32_t>(document, layout, owner);
    default:
        break;
    }
    if constexpr (std::is_floating_point_v<Out>) {
        switch (layout.component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return read_as<Out, std::int8_t>(document, layout, owner);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return read_as<Out, std::int16_t>(document, layout, owner);
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return read_as<Out, float>(document, layout, owner);
        default:
            break;
        }
    }
    throw Error(owner + " cannot have the component type " + std::to_string(layout.component_type));
}

template <class Out>
void apply_sparse(const Document& document, const tinygltf::Accessor& accessor, Layout layout,
                  const std::string& owner, std::vector<Out>& values) {
    const auto& sparse = accessor.sparse;
    layout.view = sparse.values.bufferView;
    layout.offset = static_cast<std::size_t>(sparse.values.byteOffset);
    layout.count = static_cast<std::size_t>(sparse.count);
    const auto overrides = read<Out>(document, layout, owner);
    const auto places =
        read<std::uint32_t>(document,
                            {.view = sparse.indices.bufferView,
                             .offset = static_cast<std::size_t>(sparse.indices.byteOffset),
                             .count = layout.count,
                             .component_type = sparse.indices.componentType},
                            owner);

    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] >= accessor.count) {
            throw Error(owner + " overrides " + label("element", places[i]) + ", but has only " +
                        std::to_string(accessor.count));
        }
        std::copy_n(&overrides[i * layout.width], layout.width, &values[places[i] * layout.width]);
    }
}

template <class Out>
std::vector<Out> read_accessor(const Document& document, int index, std::size_t width) {
    const tinygltf::Accessor& accessor = element(document.accessors, index, "accessor");
    const std::string owner = label("accessor", index);
    if (tinygltf::GetNumComponentsInType(accessor.type) != static_cast<int>(width)) {
        throw Error(owner + " should have " + std::to_string(width) + " components an element");
    }
    if (accessor.count == 0) {
        throw Error(owner + " claims 0 elements");
    }
    if (accessor.bufferView < 0 && accessor.count > max_unbacked_numbers / width) {
        throw Error(owner + " claims " + std::to_string(accessor.count) +
                    " elements, and without a buffer view it may have " +
                    std::to_string(max_unbacked_numbers / width));
    }

    const Layout layout{.view = accessor.bufferView,
                        .offset = accessor.byteOffset,
                        .count = accessor.count,
                        .width = width,
                        .component_type = accessor.componentType,
                        .normalized = accessor.normalized};
    std::vector<Out> values = layout.view >= 0 ? read<Out>(document, layout, owner)
                                               : std::vector<Out>(layout.count * width);
    if (accessor.sparse.isSparse) {
        apply_sparse(document, accessor, layout, owner, values);
    }
    return values;
}

} // namespace

std::vector<float> read_floats(const Document& document, int accessor, std::size_t width) {
    std::vector<float> values = read_accessor<float>(document, accessor, width);
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
        throw Error(label("accessor", accessor) + " has a number that is not finite");
    }
    return values;
}

std::vector<std::uint32_t> read_integers(const Document& document, int accessor,
                                         std::size_t width) {
    return read_accessor<std::uint32_t>(document, accessor, width);
}

} // namespace orrery::gltf
