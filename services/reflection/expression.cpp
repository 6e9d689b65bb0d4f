#include "expression.hpp"

#include "expression_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <compare>

namespace orrery {
namespace {

using Node = Expression::Node;
using Operator = Expression::Operator;

bool is_integer(const Value& value) {
    return value.as<std::int64_t>() != nullptr || value.as<std::uint64_t>() != nullptr;
}

std::partial_ordering compare_numbers(const Value& a, const Value& b) {
    if (is_integer(a) && is_integer(b)) {
        if (a.unsigned_integer() && b.unsigned_integer()) {
            return *a.unsigned_integer() <=> *b.unsigned_integer();
        }
        if (a.signed_integer() && b.signed_integer()) {
            return *a.signed_integer() <=> *b.signed_integer();
        }
    }
    // A float field that was set to 0.3 equals 0.3.
    if (a.as<float>() != nullptr || b.as<float>() != nullptr) {
        return static_cast<float>(*a.number()) <=> static_cast<float>(*b.number());
    }
    return *a.number() <=> *b.number();
}

std::partial_ordering compare(const Value& a, const Value& b, bool for_equality) {
    if (a.number() && b.number()) {
        return compare_numbers(a, b);
    }
    if (a.as<std::string>() != nullptr && b.as<std::string>() != nullptr) {
        return *a.as<std::string>() <=> *b.as<std::string>();
    }
    if (for_equality && (a.data().index() == b.data().index() || a.is_null() || b.is_null())) {
        return to_text(a) == to_text(b) ? std::partial_ordering::equivalent
                                        : std::partial_ordering::unordered;
    }
    const bool has_vector = a.as<Value::List>() != nullptr || b.as<Value::List>() != nullptr;
    throw Error(fmt::format("cannot compare {} with {}{}", describe(a), describe(b),
                            has_vector ? "; pick a part, such as .y" : ""));
}

bool satisfies(Operator op, const Value& a, const Value& b) {
    const std::partial_ordering order =
        compare(a, b, op == Operator::equal || op == Operator::unequal);
    switch (op) {
    case Operator::equal:
        return std::is_eq(order);
    case Operator::unequal:
        return std::is_neq(order);
    case Operator::less:
        return std::is_lt(order);
    case Operator::less_or_equal:
        return std::is_lteq(order);
    case Operator::greater:
        return std::is_gt(order);
    default:
        return std::is_gteq(order);
    }
}

bool test_operands(const Node& node, const WorldReader& reader, Entity at_hand) {
    std::vector<Value> values;
    for (const Expression::Operand& operand : node.operands) {
        const auto* path = std::get_if<Path>(&operand);
        try {
            values.push_back(path != nullptr ? reader.get(*path, at_hand)
                                             : std::get<Value>(operand));
        } catch (const Absent&) {
            if (at_hand && path != nullptr && path->entity.empty()) {
                return false;
            }
            throw;
        }
    }
    if (node.op != Operator::is_true) {
        return satisfies(node.op, values[0], values[1]);
    }
    if (values[0].as<bool>() == nullptr) {
        throw Error(fmt::format("{} is neither true nor false; compare it with something",
                                describe(values[0])));
    }
    return *values[0].as<bool>();
}

bool evaluate(const Node& node, const WorldReader& reader, Entity at_hand) {
    const auto child_holds = [&](const Node& child) { return evaluate(child, reader, at_hand); };
    switch (node.op) {
    case Operator::any:
        return std::ranges::any_of(node.children, child_holds);
    case Operator::all:
        return std::ranges::all_of(node.children, child_holds);
    case Operator::negate:
        return std::ranges::none_of(node.children, child_holds);
    default:
        return test_operands(node, reader, at_hand);
    }
}

void collect_paths(const Node& node, std::vector<Path>& paths) {
    for (const Node& child : node.children) {
        collect_paths(child, paths);
    }
    for (const Expression::Operand& operand : node.operands) {
        const auto* path = std::get_if<Path>(&operand);
        if (path != nullptr && std::ranges::find(paths, path->text, &Path::text) == paths.end()) {
            paths.push_back(*path);
        }
    }
}

} // namespace

Expression::Expression(std::string_view text) : text_(text), root_(parse_expression(text)) {}

std::vector<Path> Expression::paths() const {
    std::vector<Path> paths;
    collect_paths(root_, paths);
    return paths;
}

void Expression::check(const WorldReader& reader, bool has_entity_at_hand) const {
    for (const Path& path : paths()) {
        reader.check(path, has_entity_at_hand);
    }
}

bool Expression::holds(const WorldReader& reader, Entity at_hand) const {
    return evaluate(root_, reader, at_hand);
}

std::string Expression::explain(const WorldReader& reader) const {
    std::string text;
    for (const Path& path : paths()) {
        text += text.empty() ? "" : ", ";
        try {
            text += fmt::format("{} is {}", path.text, to_text(reader.get(path)));
        } catch (const Absent& absent) {
            text += absent.what();
        }
    }
    return text;
}

} // namespace orrery
