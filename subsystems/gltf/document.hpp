// A glTF file as tinygltf parses it. None of its indices, offsets or sizes can be trusted yet.
#pragma once

#include <orrery/resources.hpp>

#include <tiny_gltf.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace orrery::gltf {

using Document = tinygltf::Model;

/// Images stay encoded. Other files are read only through `load`.
Document parse_document(const Load& load);

/// What a message calls an element: "accessor 3".
template <class Index> std::string label(const char* kind, Index index) {
    return std::string(kind) + ' ' + std::to_string(index);
}

/// Returns an index from the file, if there is such an element.
template <class T>
std::uint32_t checked_index(const std::vector<T>& elements, int index, const char* kind) {
    if (index < 0 || static_cast<std::size_t>(index) >= elements.size()) {
        throw Error("it refers to " + label(kind, index) + ", but has only " +
                    std::to_string(elements.size()));
    }
    return static_cast<std::uint32_t>(index);
}

template <class T> const T& element(const std::vector<T>& elements, int index, const char* kind) {
    return elements[checked_index(elements, index, kind)];
}

/// The bytes of a buffer view, which must lie inside its buffer.
std::span<const unsigned char> view_bytes(const Document& document, int view);

/// Narrows a number from the file, which a float must be able to hold.
float to_float(double number, const std::string& owner);

} // namespace orrery::gltf
