#include "lexer.hpp"

#include <orrery/text_file.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

namespace orrery::script {
namespace {

using namespace std::string_view_literals;

constexpr std::array keywords{"and"sv,   "break"sv, "do"sv,       "else"sv, "elseif"sv, "end"sv,
                              "false"sv, "for"sv,   "function"sv, "goto"sv, "if"sv,     "in"sv,
                              "local"sv, "nil"sv,   "not"sv,      "or"sv,   "repeat"sv, "return"sv,
                              "then"sv,  "true"sv,  "until"sv,    "while"sv};
constexpr std::array long_symbols{"..."sv, ".."sv, "=="sv, "~="sv, "<="sv,
                                  ">="sv,  "<<"sv, ">>"sv, "//"sv, "::"sv};
constexpr std::string_view spaces = " \t\n\v\f";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_in_name(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The size of the "[==[" that `text` starts with, or 0.
std::size_t bracket_size(std::string_view text) {
    const std::size_t second = text.starts_with('[') ? text.find_first_not_of('=', 1) : text.size();
    return second < text.size() && text[second] == '[' ? second + 1 : 0;
}

std::size_t long_string_size(std::string_view text) {
    const std::size_t bracket = bracket_size(text);
    const std::size_t end = text.find("]" + std::string(bracket - 2, '=') + "]", bracket);
    return end < text.size() ? end + bracket : text.size();
}

std::size_t short_string_size(std::string_view text) {
    std::size_t size = 1;
    while (size < text.size() && text[size] != text[0]) {
        size += text[size] == '\\' ? 2 : 1;
    }
    return std::min(size + 1, text.size());
}

std::size_t number_size(std::string_view text) {
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    const std::string_view exponents = hexadecimal ? "pP" : "eE";
    std::size_t size = 1;
    for (; size < text.size(); ++size) {
        const char c = text[size];
        const bool may_be_sign = exponents.find(text[size - 1]) != std::string_view::npos;
        if (!is_in_name(c) && c != '.' && (!may_be_sign || (c != '+' && c != '-'))) {
            break;
        }
    }
    return size;
}

/// The size of the space or comment that `text` starts with, or 0.
std::size_t gap_size(std::string_view text) {
    if (!text.starts_with("--")) {
        return std::min(text.find_first_not_of(spaces), text.size());
    }
    return bracket_size(text.substr(2)) != 0 ? 2 + long_string_size(text.substr(2))
                                             : std::min(text.find('\n'), text.size());
}

Token first_token(std::string_view text, int line) {
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
        return {Token::Kind::number, line, text.substr(0, number_size(text))};
    }
    if (is_in_name(text[0])) {
        const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_in_name));
        const bool keyword = std::ranges::binary_search(keywords, name);
        return {keyword ? Token::Kind::symbol : Token::Kind::name, line, name};
    }
    if (text[0] == '"' || text[0] == '\'') {
        return {Token::Kind::string, line, text.substr(0, short_string_size(text))};
    }
    if (bracket_size(text) != 0) {
        return {Token::Kind::string, line, text.substr(0, long_string_size(text))};
    }
    for (const std::string_view symbol : long_symbols) {
        if (text.starts_with(symbol)) {
            return {Token::Kind::symbol, line, text.substr(0, symbol.size())};
        }
    }
    return {Token::Kind::symbol, line, text.substr(0, 1)};
}

/// Appends what the escape at the start of `text`, after its backslash, stands for. Returns its
/// size.
std::size_t append_escape(std::string& value, std::string_view text) {
    std::uint32_t code = 0;
    const auto read = [&](std::size_t from, std::size_t most_digits, int base) {
        const char* end = text.data() + std::min(from + most_digits, text.size());
        return static_cast<std::size_t>(std::from_chars(&text[from], end, code, base).ptr -
                                        text.data());
    };
    if (text[0] == 'z') {
        return std::min(text.find_first_not_of(spaces, 1), text.size());
    }
    if (text[0] == 'u' && text.size() > 2) {
        const std::size_t end = read(2, text.size(), 16);
        append_utf8(value, code);
        return end + 1;
    }
    if (is_digit(text[0]) || (text[0] == 'x' && text.size() > 1)) {
        const std::size_t end = text[0] == 'x' ? read(1, 2, 16) : read(0, 3, 10);
        value += static_cast<char>(code);
        return end;
    }
    const std::size_t control = "abfnrtv"sv.find(text[0]);
    value += control == std::string_view::npos ? text[0] : "\a\b\f\n\r\t\v"sv[control];
    return 1;
}

} // namespace

std::vector<Token> tokenize(std::string_view source) {
    std::vector<Token> tokens;
    int line = 1;
    while (!source.empty()) {
        std::size_t size = gap_size(source);
        if (size == 0) {
            size = tokens.emplace_back(first_token(source, line)).text.size();
        }
        line += static_cast<int>(std::ranges::count(source.substr(0, size), '\n'));
        source.remove_prefix(size);
    }
    tokens.push_back({Token::Kind::end, line, source});
    return tokens;
}

std::string string_value(std::string_view literal) {
    if (const std::size_t bracket = bracket_size(literal); bracket != 0) {
        const std::string_view text = literal.substr(bracket, literal.size() - 2 * bracket);
        return std::string(text.substr(text.starts_with('\n') ? 1 : 0));
    }
    const std::string_view text = literal.substr(1, literal.size() - 2);
    std::string value;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\\' && at + 1 < text.size()) {
            at += append_escape(value, text.substr(at + 1));
        } else {
            value += text[at];
        }
    }
    return value;
}

} // namespace orrery::script
