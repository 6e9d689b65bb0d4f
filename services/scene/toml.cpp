#include "toml.hpp"

#include "toml_source.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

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
        if (code >= 0xd800 && code < 0xdc00 && at + 3 < content.size()) {
            at += 2;
            code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
        }
        append_utf8(text, code);
    }
    return text;
}

/// Without `lines_before`, the values have no lines.
Value convert(const toml::node& node, std::optional<std::uint32_t> lines_before) {
    Value value;
    if (const auto* table = node.as_table()) {
        Value::Table members;
        for (const auto& [key, member] : *table) {
            members.emplace_back(key.str(), convert(member, lines_before));
        }
        value = std::move(members);
    } else if (const auto* array = node.as_array()) {
        Value::List items;
        for (const toml::node& item : *array) {
            items.push_back(convert(item, lines_before));
        }
        value = std::move(items);
    } else if (const auto* text = node.as_string()) {
        value = text->get();
    } else if (const auto* integer = node.as_integer()) {
        value = integer->get();
    } else if (const auto* real = node.as_floating_point()) {
        value = real->get();
    } else if (const auto* truth = node.as_boolean()) {
        value = truth->get();
    } else {
        throw toml::parse_error("a date or a time means nothing here; put it in quotes",
                                node.source());
    }
    value.set_line(lines_before ? *lines_before + node.source().begin.line : 0);
    return value;
}

} // namespace

std::string toml_text(std::string_view content) {
    std::string text = to_utf8(content);
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');
    }
    return text;
}

Value parse_toml(std::string_view content, std::string_view name) {
    return parse_toml_text(toml_text(content), name, 0);
}

Value parse_toml_text(std::string_view text, std::string_view name, std::uint32_t lines_before) {
    try {
        return convert(toml::parse(text), lines_before);
    } catch (const toml::parse_error& error) {
        throw Error(fmt::format("{}:{}: this is not valid TOML: {}", name,
                                error.source().begin.line, error.description()));
    }
}

Assignment parse_assignment(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || equals == 0) {
        throw Error(fmt::format("\"{}\" must be NAME=VALUE", text));
    }
    const std::string_view path = text.substr(0, equals);
    const std::string_view typed = text.substr(equals + 1);
    Assignment assignment{std::string(path.substr(0, path.find_last_not_of(' ') + 1)), typed};
    try {
        const toml::table document = toml::parse(fmt::format("value = {}", typed));
        assignment.value = convert(*document.get("value"), std::nullopt);
    } catch (const toml::parse_error& error) {
        if (typed.starts_with('[') || typed.starts_with('{')) {
            throw Error(fmt::format("\"{}\" is not a TOML value: {}", typed, error.description()));
        }
    }
    return assignment;
}

} // namespace orrery
