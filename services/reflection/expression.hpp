#pragma once

#include "path.hpp"
#include "value.hpp"
#include "world_reader.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace orrery {

/// A condition on the world: `ball/transform.position.y < 0 and tick > 100`.
class Expression {
public:
    enum class Operator : std::uint8_t {
        any,
        all,
        negate,
        is_true,
        equal,
        unequal,
        less,
        less_or_equal,
        greater,
        greater_or_equal
    };
    using Operand = std::variant<Value, Path>;

    /// The first three operators take children, the others operands.
    struct Node {
        Operator op;
        std::vector<Node> children;
        std::vector<Operand> operands;
    };

    /// Throws if the text is not an expression. It does not look at any world.
    explicit Expression(std::string_view text);

    [[nodiscard]] const std::string& text() const { return text_; }

    /// Every path in it, in order.
    [[nodiscard]] std::vector<Path> paths() const;

    /// Throws if one of its paths could never lead to a value.
    void check(const WorldReader& reader, bool has_entity_at_hand = false) const;

    /// Throws `Absent` if a path leads to nothing, except that a comparison is false if it is the
    /// entity at hand that lacks something. Throws an `Error` for values that cannot be compared.
    [[nodiscard]] bool holds(const WorldReader& reader, Entity at_hand = {}) const;

    /// The present value of each path, for a message: "ball/transform.position.y is -0.5".
    [[nodiscard]] std::string explain(const WorldReader& reader) const;

private:
    std::string text_;
    Node root_;
};

} // namespace orrery
