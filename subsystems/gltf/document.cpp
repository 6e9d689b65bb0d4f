#include "document.hpp"

#include "screening.hpp"

#include <orrery/text_file.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <string_view>

namespace orrery::gltf {
namespace {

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

/// The binary file with other JSON in place of its own.
std::string with_json(std::string_view file, std::string json) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    std::string result(file.substr(0, word_at(file, 8)));
    result.replace(20, word_at(file, 12), json);
    const auto set_word = [&](std::size_t offset, std::size_t value) {
        const auto word = static_cast<std::uint32_t>(value);
        std::memcpy(&result[offset], &word, sizeof word);
    };
    set_word(8, result.size());
    set_word(12, json.size());
    return result;
}

void check_linked_size(std::size_t bytes) {
    constexpr std::size_t most_mebibytes = 1024;
    if (bytes > most_mebibytes << 20U) {
        throw Error("the files that it links to take more than " + std::to_string(most_mebibytes) +
                    " MiB in all");
    }
}

/// tinygltf reads the buffers first, and refuses a file that is longer than its buffer, which glTF
/// allows.
struct FileSource {
    LinkedFiles* files;
    std::span<const std::size_t> buffer_lengths;
    std::size_t bytes_given = 0;

    /// Returns false, with the cause, if the file cannot be read. Throws past the limit.
    bool read(const std::string& path, std::vector<unsigned char>& out, std::string& cause) {
        std::span<const std::byte> bytes;
        try {
            bytes = files->read(path);
        } catch (const Error& error) {
            cause = error.what();
            return false;
        }
        if (!buffer_lengths.empty()) {
            bytes = bytes.first(std::min(buffer_lengths.front(), bytes.size()));
            buffer_lengths = buffer_lengths.subspan(1);
        }
        check_linked_size(bytes_given += bytes.size());
        const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
        out.assign(first, first + bytes.size());
        return true;
    }
};

tinygltf::FsCallbacks callbacks_for(FileSource& files) {
    return {.FileExists = [](const std::string&, void*) { return true; },
            .ExpandFilePath = [](const std::string& path, void*) { return path; },
            .ReadWholeFile =
                [](std::vector<unsigned char>* out, std::string* cause, const std::string& path,
                   void* user) { return static_cast<FileSource*>(user)->read(path, *out, *cause); },
            .WriteWholeFile = nullptr,
            .user_data = &files};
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

/// tinygltf's messages have several lines, and may quote a whole data URI.
std::string one_line(std::string text) {
    constexpr std::size_t longest = 400;
    text.erase(text.find_last_not_of(" .\n") + 1);
    std::ranges::replace(text, '\n', ' ');
    return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

Document run_parser(std::string_view file, bool binary, FileSource files) {
    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks(callbacks_for(files));
    parser.SetImageLoader(keep_encoded, nullptr);

    Document document;
    std::string cause;
    std::string warnings;
    const char* text = file.data();
    const auto* bytes = reinterpret_cast<const unsigned char*>(text);
    const auto size = static_cast<unsigned>(file.size());
    try {
        if (binary ? parser.LoadBinaryFromMemory(&document, &cause, &warnings, bytes, size)
                   : parser.LoadASCIIFromString(&document, &cause, &warnings, text, size, "")) {
            return document;
        }
    } catch (const std::out_of_range&) {
        cause = "a buffer or an image is empty";
    }
    throw Error("it is not valid glTF: " + one_line(cause));
}

} // namespace

std::span<const std::byte> LinkedFiles::read(const std::string& path) {
    const auto read_and_note = [this](const std::string& spelling) {
        const auto known = found.find(spelling);
        return known != found.end()
                   ? known->second
                   : found.emplace(spelling, load.read_file(spelling)).first->second;
    };
    try {
        return read_and_note(path);
    } catch (const Error& first_failure) {
        // tinygltf decodes a URI as a web form, in which "+" is a space. In a URI it is a plus.
        // Some exporters also write the backslashes of Windows.
        std::string forward = path;
        std::ranges::replace(forward, '\\', '/');
        std::string with_plus = forward;
        std::ranges::replace(with_plus, ' ', '+');
        for (const std::string& spelling : {forward, with_plus}) {
            try {
                return read_and_note(spelling);
            } catch (const Error&) {
                continue;
            }
        }
        throw Error(first_failure.what());
    }
}

Document parse_document(LinkedFiles& files) {
    if (files.load.text().size() > std::numeric_limits<std::int32_t>::max()) {
        throw Error("the file is larger than 2 GiB");
    }
    const bool binary = files.load.text().starts_with("glTF");
    const std::string typed = binary ? "" : decode_text(files.load.text());
    const std::string_view file = binary ? files.load.text() : typed;
    const Screened screened = screen(binary ? json_chunk(file) : file);
    check_linked_size(std::reduce(screened.linked_lengths.begin(), screened.linked_lengths.end()));
    const FileSource source{&files, screened.linked_lengths};
    if (!screened.json) {
        return run_parser(file, binary, source);
    }

    Document document =
        run_parser(binary ? with_json(file, *screened.json) : *screened.json, binary, source);
    for (const std::size_t accessor : screened.lent_a_view) {
        document.accessors.at(accessor).bufferView = -1;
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

void copy_numbers(const std::vector<double>& from, std::span<float> to, const std::string& what) {
    if (!from.empty() && from.size() != to.size()) {
        throw Error(what + " should have " + std::to_string(to.size()) + " numbers");
    }
    std::ranges::transform(from, to.begin(), [&](double number) { return to_float(number, what); });
}

Extension::Extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
    if (const auto found = extensions.find(name); found != extensions.end()) {
        value_ = &found->second;
    }
}

Extension Extension::part(const std::string& name) const {
    return Extension(value_ != nullptr && value_->Has(name) ? &value_->Get(name) : nullptr);
}

int Extension::integer(const std::string& name, int usual) const {
    const Extension member = part(name);
    return member && member.value_->IsInt() ? member.value_->GetNumberAsInt() : usual;
}

double Extension::number(const std::string& name, double usual) const {
    const Extension member = part(name);
    return member && member.value_->IsNumber() ? member.value_->GetNumberAsDouble() : usual;
}

std::vector<double> Extension::numbers(const std::string& name) const {
    const Extension member = part(name);
    std::vector<double> result(member ? member.value_->ArrayLen() : 0);
    for (std::size_t i = 0; i < result.size(); ++i) {
        result[i] = member.value_->Get(static_cast<int>(i)).GetNumberAsDouble();
    }
    return result;
}

} // namespace orrery::gltf
