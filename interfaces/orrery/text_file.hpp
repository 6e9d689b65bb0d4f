// The text of a file that a person typed, from the bytes that an editor saved.
#pragma once

#include <orrery/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

/// Its message starts with the line.
class BrokenText : public Error {
public:
    static constexpr std::string_view cause =
        "this is not valid UTF-16, or lacks its byte order mark; save the file as UTF-8";

    explicit BrokenText(int at) : Error(("line " + std::to_string(at) + ": ") += cause), line(at) {}

    int line;
};

/// Overlong forms and surrogates are not.
inline bool is_utf8(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        const auto lead = static_cast<std::uint8_t>(text[at]);
        const auto size = static_cast<std::size_t>(std::countl_one(lead));
        if (size == 0) {
            ++at;
            continue;
        }
        if (size == 1 || size > 4 || at + size > text.size()) {
            return false;
        }
        std::uint32_t code = lead & (0x7fU >> size);
        for (const char next : text.substr(at + 1, size - 1)) {
            if (std::countl_one(static_cast<std::uint8_t>(next)) != 1) {
                return false;
            }
            code = code << 6U | (static_cast<std::uint8_t>(next) & 0x3fU);
        }
        constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
        if (code < least[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) {
            return false;
        }
        at += size;
    }
    return true;
}

/// Takes codes of up to 31 bits.
inline void append_utf8(std::string& text, char32_t code) {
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

/// Takes off a byte order mark, and converts to UTF-8 if that marks UTF-16. Throws `BrokenText`.
inline std::string decode_text(std::string_view bytes) {
    using namespace std::string_view_literals;
    // The first is UTF-16 or UTF-32 that starts with ASCII, and the second the mark of UTF-32.
    if (bytes.substr(0, 2).find('\0') != std::string_view::npos ||
        bytes.starts_with("\xff\xfe\0\0"sv)) {
        throw BrokenText(1);
    }
    const bool big_endian = bytes.starts_with("\xfe\xff");
    if (!big_endian && !bytes.starts_with("\xff\xfe")) {
        return std::string(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
    }

    std::string text;
    const auto expect = [&](bool holds) {
        if (!holds) {
            throw BrokenText(1 + static_cast<int>(std::ranges::count(text, '\n')));
        }
    };
    const auto take_unit = [&]() -> char32_t {
        expect(bytes.size() >= 2);
        const char32_t first = static_cast<unsigned char>(bytes[0]);
        const char32_t second = static_cast<unsigned char>(bytes[1]);
        bytes.remove_prefix(2);
        return big_endian ? first << 8U | second : second << 8U | first;
    };
    for (take_unit(); !bytes.empty();) {
        char32_t code = take_unit();
        if (code >= 0xd800 && code < 0xe000) {
            const char32_t second = take_unit();
            expect(code < 0xdc00 && (second & 0xfc00U) == 0xdc00);
            code = 0x10000 + ((code & 0x3ffU) << 10U) + (second & 0x3ffU);
        }
        append_utf8(text, code);
    }
    return text;
}

} // namespace orrery
