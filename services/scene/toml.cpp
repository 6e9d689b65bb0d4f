#include "toml.hpp"

#include "toml_source.hpp"
#include "toml_survey.hpp"
#include "value_merge.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::size_t longest_key = 1024;

/// The parser's tree is three times the size of ours, so it is given only so many entities at once.
constexpr std::size_t entities_per_batch = 256;

/// It also keeps one list of the tables that dots and headers have made, and searches it for each.
constexpr std::size_t dots_per_batch = 1024;
constexpr std::size_t most_dots = 65536;

/// A text that is TOML by itself, and has the lines of the whole from `lines_before` on.
struct TomlBatch {
    std::string text;
    std::uint32_t lines_before = 0;
    std::uint32_t lines = 0;
    std::size_t entities = 0;
    std::size_t dots = 0;

    [[nodiscard]] bool is_full() const {
        return entities >= entities_per_batch || (entities > 0 && dots >= dots_per_batch);
    }

    void add(const TomlSection& section) {
        entities += section.kind == TomlSection::Kind::entity ? 1 : 0;
        dots += section.dots;
        if (dots > most_dots) {
            throw ValueError(
                on_line({}, section.lines_before + 1),
                fmt::format("more than {} dotted keys and headers come together; write "
                            "each entity as [[entity]], and tables in braces",
                            most_dots));
        }
        text.append(section.lines_before - lines_before - lines, '\n').append(section.text);
        lines = section.lines_before - lines_before +
                static_cast<std::uint32_t>(std::ranges::count(section.text, '\n'));
    }
};

/// The first has all but the later entities, so the parser still sees any clash of keys.
std::vector<TomlBatch> batches_of(const std::vector<TomlSection>& sections) {
    using Kind = TomlSection::Kind;
    const bool can_split = std::ranges::count(sections, Kind::quoted, &TomlSection::kind) == 0;
    std::vector<TomlBatch> batches(1);
    for (const TomlSection& section : sections) {
        if (can_split && section.kind == Kind::entity && batches.back().is_full()) {
            batches.push_back({.lines_before = section.lines_before});
        }
        (section.kind == Kind::other ? batches.front() : batches.back()).add(section);
    }
    return batches;
}

/// Without `lines_before`, the values have no lines.
Value convert(const toml::node& node, std::optional<std::uint32_t> lines_before) {
    Value value;
    if (const auto* table = node.as_table()) {
        Value::Table members;
        members.reserve(table->size());
        for (const auto& [key, member] : *table) {
            if (key.length() > longest_key) {
                throw toml::parse_error(
                    fmt::format("a key has more than {} bytes", longest_key).c_str(), key.source());
            }
            members.emplace_back(key.str(), convert(member, lines_before));
        }
        value = std::move(members);
    } else if (const auto* array = node.as_array()) {
        Value::List items;
        items.reserve(array->size());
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

/// `number` counts from 1.
std::string_view line_numbered(std::string_view text, std::uint32_t number) {
    for (; number > 1; --number) {
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    }
    return text.substr(0, text.find('\n'));
}

Value parse_batch(const TomlBatch& batch, std::uint32_t lines_before) {
    try {
        return convert(toml::parse(batch.text), lines_before + batch.lines_before);
    } catch (const toml::parse_error& error) {
        const std::uint32_t line = error.source().begin.line;
        throw ValueError(
            on_line({}, batch.lines_before + line),
            fmt::format("this is not valid TOML: {}{}", error.description(),
                        toml_hint(line_numbered(batch.text, line), error.description())));
    }
}

Value::List& entities_in(Value& document) {
    return *std::ranges::find(*document.edit<Value::Table>(), "entity", &Value::Member::first)
                ->second.edit<Value::List>();
}

} // namespace

Value parse_toml(std::string_view content, std::string_view name) {
    return parse_toml_text(toml_text(content, name), name, 0);
}

Value parse_toml_text(std::string_view text, std::string_view name, std::uint32_t lines_before) {
    try {
        const std::vector<TomlBatch> batches = batches_of(survey_toml(text));
        Value document = parse_batch(batches.front(), lines_before);
        for (std::size_t index = 1; index < batches.size(); ++index) {
            Value more = parse_batch(batches[index], lines_before);
            std::ranges::move(entities_in(more), std::back_inserter(entities_in(document)));
        }
        return document;
    } catch (const ValueError& error) {
        throw Error(fmt::format("{}:{}: {}", name, error.line(), error.what()));
    }
}

Value parse_value(std::string_view typed) {
    std::string cause = "more follows it";
    try {
        const std::string line = fmt::format("value = {}", typed);
        const std::vector<TomlBatch> batches = batches_of(survey_toml(line));
        if (const toml::table document = toml::parse(batches.front().text); document.size() == 1) {
            return convert(*document.get("value"), std::nullopt);
        }
    } catch (const toml::parse_error& error) {
        cause = error.description();
    } catch (const ValueError& error) {
        cause = error.what();
    }
    if (typed.starts_with('[') || typed.starts_with('{')) {
        throw Error(fmt::format("{} is not a TOML value: {}", excerpt(typed), cause));
    }
    return typed;
}

Assignment parse_assignment(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || equals == 0) {
        throw Error(fmt::format("{} must be NAME=VALUE", excerpt(text)));
    }
    const std::string_view path = text.substr(0, equals);
    return {std::string(path.substr(0, path.find_last_not_of(' ') + 1)),
            parse_value(text.substr(equals + 1))};
}

} // namespace orrery
