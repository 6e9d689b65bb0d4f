#include "source_text.hpp"

#include "faults.hpp"

#include <algorithm>

namespace orrery::script {
namespace {

std::string from_utf16(std::string_view bytes, bool big_endian, const std::string& file) {
    const auto unit = [&](std::size_t at) -> char32_t {
        const char32_t first = static_cast<unsigned char>(bytes[at]);
        const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? first << 8U | second : second << 8U | first;
    };
    std::string text;
    const auto broken = [&] {
        const int line = 1 + static_cast<int>(std::ranges::count(text, '\n'));
        return error_at(file, line, "this is not valid UTF-16; save the file as UTF-8");
    };
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        if (at + 1 == bytes.size()) {
            throw broken();
        }
        char32_t code = unit(at);
        if (code >= 0xd800 && code < 0xe000) {
            at += 2;
            if (code >= 0xdc00 || at + 1 >= bytes.size() || (unit(at) & 0xfc00U) != 0xdc00) {
                throw broken();
            }
            code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
        }
        append_utf8(text, code);
    }
    return text;
}

/// Lua takes "\r", "\n" and either pair of them for one line end, in long strings too.
std::string with_plain_line_ends(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view pair = text.substr(at, 2);
        plain += text[at] == '\r' ? '\n' : text[at];
        at += pair == "\r\n" || pair == "\n\r" ? 1 : 0;
    }
    return plain;
}

} // namespace

void append_utf8(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    unsigned following = 1;
    while (following < 5 && code >> (6 + 5 * following) != 0) {
        ++following;
    }
    text += static_cast<char>((0xff80U >> following) | (code >> (6 * following)));
    while (following-- > 0) {
        text += static_cast<char>(0x80U | ((code >> (6 * following)) & 0x3fU));
    }
}

std::string source_text(std::string_view content, const std::string& file) {
    std::string text;
    if (content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff")) {
        text = with_plain_line_ends(from_utf16(content.substr(2), content[0] == '\xfe', file));
    } else {
        text = with_plain_line_ends(content.substr(content.starts_with("\xef\xbb\xbf") ? 3 : 0));
    }
    if (text.starts_with('\x1b')) {
        throw error_at(file, 1, "this is bytecode, and a script must be source text");
    }
    if (text.starts_with('#')) {
        text.erase(0, text.find('\n'));
    }
    return text;
}

} // namespace orrery::script
