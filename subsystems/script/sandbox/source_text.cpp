#include "source_text.hpp"

#include "faults.hpp"

#include <orrery/text_file.hpp>

#include <fmt/core.h>

namespace orrery::script {
namespace {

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

std::string source_text(std::string_view content, const std::string& file) {
    if (content.size() > largest_source) {
        throw error_at(
            file, 1, fmt::format("a script's file may take {} MiB at most", largest_source >> 20U));
    }
    std::string text;
    try {
        text = with_plain_line_ends(decode_text(content));
    } catch (const BrokenText& broken) {
        throw error_at(file, broken.line, BrokenText::cause);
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
