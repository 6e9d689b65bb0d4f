// What people's editors do to a file: its encoding, its line ends, and the slips that come of them.
#include "toml_source.hpp"

#include "kernel/files.hpp"

#include <orrery/text_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace orrery {
namespace {

constexpr std::uint32_t most_toml_mebibytes = 64;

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

std::string read_toml_file(const std::filesystem::path& file) {
    return read_file(file, most_toml_mebibytes);
}

std::string toml_text(std::string_view content, std::string_view name) {
    if (content.size() > std::size_t{most_toml_mebibytes} << 20U) {
        throw Error(fmt::format("{}: it has {} bytes, and the limit is {} MiB", name,
                                content.size(), most_toml_mebibytes));
    }
    std::string text;
    try {
        text = decode_text(content);
    } catch (const BrokenText& broken) {
        throw Error(fmt::format("{}:{}: {}", name, broken.line, BrokenText::cause));
    }

    // A tool that adds a mark to a file that has one leaves two.
    std::string_view rest = text;
    while (rest.starts_with(byte_order_mark)) {
        rest.remove_prefix(byte_order_mark.size());
    }
    text.erase(0, text.size() - rest.size());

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
