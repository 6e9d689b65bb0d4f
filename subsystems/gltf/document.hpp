// A glTF file as tinygltf parses it. None of its indices, offsets or sizes can be trusted yet.
#pragma once

#include <orrery/resources.hpp>

#include <tiny_gltf.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace orrery::gltf {

using Document = tinygltf::Model;

/// Reads the files that a document names, each once.
struct LinkedFiles {
    Load load;
    std::map<std::string, std::span<const std::byte>> found;

    std::span<const std::byte> read(const std::string& path);
};

/// Parses the content of `files.load`. Images stay encoded.
Document parse_document(LinkedFiles& files);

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

/// Fills `to`, or leaves it alone if the file gives no numbers. `what` is "the scale of node 3".
void copy_numbers(const std::vector<double>& from, std::span<float> to, const std::string& what);

/// An extension's object, which may be absent. So may each of its members.
class Extension {
public:
    Extension(const tinygltf::ExtensionMap& extensions, const std::string& name);

    explicit operator bool() const { return value_ != nullptr; }

    [[nodiscard]] Extension part(const std::string& name) const;
    [[nodiscard]] int integer(const std::string& name, int usual) const;
    [[nodiscard]] double number(const std::string& name, double usual) const;
    [[nodiscard]] std::vector<double> numbers(const std::string& name) const;

private:
    explicit Extension(const tinygltf::Value* value) : value_(value) {}

    const tinygltf::Value* value_ = nullptr;
};

} // namespace orrery::gltf
