#include "expression_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace orrery {
namespace {

using Node = Expression::Node;
using Operator = Expression::Operator;

constexpr std::size_t max_depth = 64;
constexpr std::size_t longest_expression = 16384;

/// A query tries each on every row, while the world waits.
constexpr std::size_t most_comparisons = 256;

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view word_ends = " \t\r\n()<>=!\"'`";

template <class Number> std::optional<Value> parse_number(std::string_view word) {
    Number number{};
    const auto [end, problem] = std::from_chars(word.data(), word.data() + word.size(), number);
    return problem == std::errc{} && end == word.data() + word.size() ? std::optional(Value(number))
                                                                      : std::nullopt;
}

std::optional<Value> parse_literal(std::string_view word) {
    if (word == "true" || word == "false") {
        return Value(word == "true");
    }
    if (parse_entity_id(word)) {
        return Value(word);
    }
    if (word.find_first_of("0123456789") == std::string_view::npos) {
        return std::nullopt;
    }
    if (std::optional<Value> number = parse_number<std::int64_t>(word)) {
        return number;
    }
    const std::optional<Value> large = parse_number<std::uint64_t>(word);
    return large ? large : parse_number<double>(word);
}

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text), rest_(text) {}

    Node parse() {
        Node root = parse_any();
        if (!next_word().empty() || !rest_.empty()) {
            fail("\"and\", \"or\" or the end");
        }
        return root;
    }

private:
    Node parse_any() { return parse_list(Operator::any, "or", &Parser::parse_all); }
    Node parse_all() { return parse_list(Operator::all, "and", &Parser::parse_term); }

    Node parse_list(Operator op, std::string_view keyword, Node (Parser::*parse_item)()) {
        Node node{.op = op};
        do {
            node.children.push_back((this->*parse_item)());
        } while (take_keyword(keyword));
        return node;
    }

    Node parse_term() {
        if (++depth_ > max_depth) {
            throw Error(fmt::format("an expression nests at most {} deep", max_depth));
        }
        Node node{.op = Operator::negate};
        if (take_keyword("not")) {
            node.children.push_back(parse_term());
        } else if (take_symbol("(")) {
            node = parse_any();
            if (!take_symbol(")")) {
                fail("\")\"");
            }
        } else {
            node = parse_comparison();
        }
        --depth_;
        return node;
    }

    Node parse_comparison() {
        constexpr std::array<std::pair<std::string_view, Operator>, 7> comparisons{
            {{"==", Operator::equal},
             {"!=", Operator::unequal},
             {"<=", Operator::less_or_equal},
             {">=", Operator::greater_or_equal},
             {"<", Operator::less},
             {">", Operator::greater},
             {"=", Operator::equal}}};
        if (++comparisons_ > most_comparisons) {
            throw Error(fmt::format("an expression has at most {} comparisons", most_comparisons));
        }
        Node node{.op = Operator::is_true};
        node.operands.push_back(parse_operand());
        for (const auto& [symbol, op] : comparisons) {
            if (take_symbol(symbol)) {
                node.op = op;
                node.operands.push_back(parse_operand());
                break;
            }
        }
        return node;
    }

    Expression::Operand parse_operand() {
        for (const std::string_view quote : {"\"", "'", "`"}) {
            if (take_symbol(quote)) {
                const std::string_view inside = rest_.substr(0, rest_.find(quote));
                rest_.remove_prefix(inside.size());
                if (!take_symbol(quote)) {
                    fail(fmt::format("a closing {}", quote));
                }
                return quote == "`" ? Expression::Operand(parse_path(inside)) : Value(inside);
            }
        }
        const std::string_view word = next_word();
        if (word.empty() || word == "and" || word == "or") {
            fail("a path, a number or a string");
        }
        const std::optional<Value> literal = parse_literal(word);
        if (!literal && word.find_first_not_of("0123456789+-.,e") == std::string_view::npos &&
            word.front() != 'e') {
            fail("a finite number such as -1.5 or 2e3");
        }
        rest_.remove_prefix(word.size());
        return literal ? Expression::Operand(*literal) : parse_path(word);
    }

    std::string_view next_word() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size()));
        return rest_.substr(0, rest_.find_first_of(word_ends));
    }

    bool take_keyword(std::string_view keyword) {
        return next_word() == keyword && take_symbol(keyword);
    }

    bool take_symbol(std::string_view symbol) {
        next_word();
        const bool found = rest_.starts_with(symbol);
        rest_.remove_prefix(found ? symbol.size() : 0);
        return found;
    }

    [[noreturn]] void fail(std::string_view wanted) const {
        throw Error(
            fmt::format("in \"{}\", expected {} {}", text_, wanted,
                        rest_.empty() ? "at the end" : fmt::format("before \"{}\"", rest_)));
    }

    std::string_view text_;
    std::string_view rest_;
    std::size_t depth_ = 0;
    std::size_t comparisons_ = 0;
};

} // namespace

Expression::Node parse_expression(std::string_view text) {
    if (text.size() > longest_expression) {
        throw Error(fmt::format("an expression has at most {} bytes", longest_expression));
    }
    return Parser(text).parse();
}

} // namespace orrery
