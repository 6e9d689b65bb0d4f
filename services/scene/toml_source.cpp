// What people's editors do to a file: its encoding, its line ends, and the slips that come of them.
#include "toml_source.hpp"

#include <algorithm>
#include <array>

namespace orrery {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
    const auto append = [&](std::uint32_t byte) { text += static_cast<char>(byte); };
    if (code < 0x80) {
        append(code);
        return;
    }
    const std::uint32_t trailing = 1U + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
    append((0xff80U >> trailing) | (code >> (6 * trailing)));
    for (std::uint32_t i = trailing; i-- > 0;) {
        append(0x80U | ((code >> (6 * i)) & 0x3fU));
    }
}

/// Windows editors and shells write UTF-16, and start it with a mark that gives the byte order.
/// Half a pair or half a unit becomes bytes that are no UTF-8, so the parser gives their line.
std::string to_utf8(std::string_view content) {
    const bool little = content.starts_with("\xff\xfe");
    if (!little && !content.starts_with("\xfe\xff")) {
        return std::string(content);
    }
    const auto unit = [&](std::size_t at) {
        const std::uint32_t low = static_cast<unsigned char>(content[at + (little ? 0 : 1)]);
        const std::uint32_t high = static_cast<unsigned char>(content[at + (little ? 1 : 0)]);
        return high << 8U | low;
    };
    std::string text;
    for (std::size_t at = 2; at + 1 < content.size(); at += 2) {
        std::uint32_t code = unit(at);
        if ((code & 0xfc00U) == 0xd800 && at + 3 < content.size() &&
            (unit(at + 2) & 0xfc00U) == 0xdc00) {
            at += 2;
            code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
        }
        append_utf8(text, code);
    }
    return content.size() % 2 == 0 ? text : text + '\xff';
}

/// As in "radius = 0,5".
bool has_decimal_comma(std::string_view line) {
    constexpr std::string_view digits = "0123456789";
    for (std::size_t at = line.find('='); at < line.size(); at = line.find('=', at + 1)) {
        const std::size_t number = line.find_first_not_of(" \t+-", at + 1);
        const std::size_t comma = line.find_first_not_of(digits, number);
        if (comma > number && comma < line.size() - 1 && line[comma] == ',' &&
            digits.find(line[comma + 1]) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string toml_text(std::string_view content) {
    std::string text = to_utf8(content);
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');
    }
    return text;
}

std::string_view toml_hint(std::string_view line, std::string_view complaint) {
    const auto has = [](std::string_view text, std::string_view part) {
        return text.find(part) != std::string_view::npos;
    };
    constexpr std::array<std::string_view, 4> curly_quotes{"“", "”", "‘", "’"};
    if (has(complaint, "utf-8") || line.find('\0') != std::string_view::npos) {
        return "; save the file as UTF-8";
    }
    if (has(line, "\\") && (has(complaint, "escape") || has(complaint, "unicode"))) {
        return "; write a path with \"/\", or in single quotes";
    }
    if (std::ranges::any_of(curly_quotes, [&](auto quote) { return has(line, quote); })) {
        return "; the line has a curly quote, and only straight ones count";
    }
    if (has(line, "\u00a0")) {
        return "; the line has a no-break space";
    }
    return has_decimal_comma(line) ? "; write a decimal with a point, as in 0.5" : "";
}

} // namespace orrery
