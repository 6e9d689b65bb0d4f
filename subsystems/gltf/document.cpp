#include "document.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

namespace orrery::gltf {
namespace {

/// Accessors of every component type are read, which is all that this extension asks.
constexpr std::array<std::string_view, 1> known_extensions{"KHR_mesh_quantization"};

constexpr int max_json_depth = 128;

std::size_t word_at(std::string_view bytes, std::size_t offset) {
    if (offset + 4 > bytes.size()) {
        throw Error("the file is cut short");
    }
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

/// Checks the frame of a binary file, because tinygltf lets a chunk end past the file's end.
std::string_view json_chunk(std::string_view file) {
    if (const std::size_t version = word_at(file, 4); version != 2) {
        throw Error("it is glTF " + std::to_string(version) + "; export it as glTF 2.0");
    }
    const std::size_t length = word_at(file, 8);
    if (length > file.size()) {
        throw Error("the file is cut short: it has " + std::to_string(file.size()) + " of its " +
                    std::to_string(length) + " bytes");
    }

    const std::size_t json_size = word_at(file, 12);
    std::size_t end = 20 + json_size;
    if (end < length) {
        end += 8 + word_at(file, end);
    }
    if (end > length) {
        throw Error("a chunk runs past the end of the file");
    }
    return file.substr(20, json_size);
}

/// tinygltf copies extras and extensions by recursion, which must not run out of stack.
void check_depth(std::string_view json) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < json.size(); ++i) {
        const char letter = json[i];
        if (in_string) {
            in_string = letter != '"';
            i += letter == '\\' ? 1 : 0;
        } else if (letter == '"') {
            in_string = true;
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if ((letter == '[' || letter == '{') && ++depth > max_json_depth) {
            throw Error("its JSON is nested more than " + std::to_string(max_json_depth) + " deep");
        }
    }
}

/// tinygltf decodes a URI as a web form, in which "+" is a space. In a URI it is a plus.
std::span<const std::byte> read_linked_file(const Load& load, const std::string& path) {
    try {
        return load.read_file(path);
    } catch (const Error& first_failure) {
        std::string with_plus = path;
        std::ranges::replace(with_plus, ' ', '+');
        try {
            return load.read_file(with_plus);
        } catch (const Error&) {
            throw Error(first_failure.what());
        }
    }
}

tinygltf::FsCallbacks files_through(Load& load) {
    return {.FileExists = [](const std::string&, void*) { return true; },
            .ExpandFilePath = [](const std::string& path, void*) { return path; },
            .ReadWholeFile =
                [](std::vector<unsigned char>* out, std::string* cause, const std::string& path,
                   void* user) {
                    try {
                        const auto bytes = read_linked_file(*static_cast<const Load*>(user), path);
                        const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
                        out->assign(first, first + bytes.size());
                        return true;
                    } catch (const Error& error) {
                        *cause = error.what();
                        return false;
                    }
                },
            .WriteWholeFile = nullptr,
            .user_data = &load};
}

/// The bytes of an image in a buffer view are left alone: nobody has checked that view yet.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                  std::string* /*warning*/, int /*width*/, int /*height*/,
                  const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView == -1) {
        image->image.assign(bytes, bytes + size);
    }
    return true;
}

void check_extensions(const Document& document) {
    for (const std::string& extension : document.extensionsRequired) {
        if (std::ranges::find(known_extensions, extension) == known_extensions.end()) {
            throw Error("it requires the extension " + extension +
                        ", which is not supported; export it without that");
        }
    }
}

/// tinygltf's messages have several lines, and may quote a whole data URI.
std::string one_line(std::string text) {
    constexpr std::size_t longest = 400;
    text.erase(text.find_last_not_of(" .\n") + 1);
    std::ranges::replace(text, '\n', ' ');
    return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

} // namespace

Document parse_document(const Load& load) {
    const auto* text = reinterpret_cast<const char*>(load.content().data());
    const std::string_view file(text, load.content().size());
    if (file.size() > std::numeric_limits<std::int32_t>::max()) {
        throw Error("the file is larger than 2 GiB");
    }
    const bool binary = file.starts_with("glTF");
    check_depth(binary ? json_chunk(file) : file);

    Load files = load;
    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks(files_through(files));
    parser.SetImageLoader(keep_encoded, nullptr);

    Document document;
    std::string cause;
    std::string warnings;
    const auto* bytes = reinterpret_cast<const unsigned char*>(text);
    const auto size = static_cast<unsigned>(file.size());
    bool parsed = false;
    try {
        parsed = binary ? parser.LoadBinaryFromMemory(&document, &cause, &warnings, bytes, size)
                        : parser.LoadASCIIFromString(&document, &cause, &warnings, text, size, "");
    } catch (const std::out_of_range&) {
        cause = "a buffer or an image is empty";
    }

    // A missing extension explains a failure better than the symptom that the parser met.
    check_extensions(document);
    if (!parsed) {
        throw Error("it is not valid glTF: " + one_line(cause));
    }
    if (!document.asset.version.starts_with("2.")) {
        throw Error("it is glTF " + document.asset.version + "; export it as glTF 2.0");
    }
    return document;
}

std::span<const unsigned char> view_bytes(const Document& document, int view) {
    const tinygltf::BufferView& range = element(document.bufferViews, view, "buffer view");
    const std::span bytes = element(document.buffers, range.buffer, "buffer").data;
    if (range.byteOffset > bytes.size() || range.byteLength > bytes.size() - range.byteOffset) {
        throw Error(label("buffer view", view) + " runs past the end of its buffer");
    }
    return bytes.subspan(range.byteOffset, range.byteLength);
}

float to_float(double number, const std::string& owner) {
    if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
        throw Error(owner + " has a number that is not finite");
    }
    return static_cast<float>(number);
}

} // namespace orrery::gltf
