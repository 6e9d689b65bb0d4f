#include "translator.hpp"

#include "edited_source.hpp"
#include "faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace orrery::script {
namespace {

/// Lua compiles 200 levels, less the depth of the calls that are under way.
constexpr int deepest_nesting = 150;

constexpr int concat_priority = 9;
constexpr int unary_priority = 12;

/// How tightly a binary operator binds, or 0 for any other token.
int priority(const Token& token) {
    constexpr std::array<std::pair<std::string_view, int>, 21> operators{{
        {"or", 1}, {"and", 2}, {"<", 3},  {">", 3},  {"<=", 3}, {">=", 3},  {"~=", 3},
        {"==", 3}, {"|", 4},   {"~", 5},  {"&", 6},  {"<<", 7}, {">>", 7},  {"..", 9},
        {"+", 10}, {"-", 10},  {"*", 11}, {"/", 11}, {"%", 11}, {"//", 11}, {"^", 14},
    }};
    for (const auto& [text, value] : operators) {
        if (text == token.text) {
            return value;
        }
    }
    return 0;
}

/// What an expression is, if it is a variable or a field.
struct Operand {
    std::string_view kind; ///< As Lua's messages have it: "global", "local", "upvalue" or "field".
    std::string_view name;
    std::size_t owner = 0; ///< The depth of the function that has the variable. Globals have 0.

    [[nodiscard]] bool is_global(std::string_view global) const {
        return kind == "global" && name == global;
    }
    [[nodiscard]] std::string description() const {
        return kind.empty() ? "" : fmt::format(" ({} '{}')", kind, name);
    }
};

struct Function {
    std::size_t depth = 0;
    Function* outer = nullptr;
    std::vector<std::string_view> locals;
    std::vector<std::pair<std::string_view, std::size_t>> labels; ///< Each with its token.
    bool is_written_from_inside = false;
};

class Translator {
public:
    Translator(std::string_view source, const std::string& file) : source_(source), file_(file) {}

    Translation run() {
        Function top;
        function_ = &top;
        statements();
        function_ = nullptr;
        result_.code = fmt::format(
            "local __orr_budget,__orr_era "
            "local __orr_stop,__orr_frozen,__orr_need,__orr_length,__orr_power,__orr_concat=... "
            "return function(...) local __orr_era_0=__orr_era {} {}\nend",
            meter(0), source_.text());
        return std::move(result_);
    }

private:
    [[nodiscard]] const Token& token() const { return source_[at_]; }
    [[nodiscard]] bool is(std::string_view text) const { return token().text == text; }
    [[noreturn]] void fail(const std::string& message) const {
        throw error_at(file_, token().line, message);
    }

    bool accept(std::string_view text) {
        const bool found = is(text);
        at_ += found ? 1 : 0;
        return found;
    }

    std::size_t expect(std::string_view text) {
        if (!is(text)) {
            fail(fmt::format("'{}' expected", text));
        }
        return at_++;
    }

    std::string_view name() {
        if (token().kind != Token::Kind::name) {
            fail("a name expected");
        }
        return source_[at_++].text;
    }

    std::string_view variable_name() {
        if (is("_ENV") || token().text.starts_with(reserved_prefix)) {
            fail(fmt::format("the name '{}' is not available to scripts", token().text));
        }
        return name();
    }

    void note(std::vector<std::string>& list, std::string_view text) {
        if (noted_.emplace(&list, text).second) {
            list.emplace_back(text);
        }
    }

    void descend() {
        if (++nesting_ > deepest_nesting) {
            fail(fmt::format("this is nested more than {} levels deep", deepest_nesting));
        }
    }

    /// Counts the tokens so far that no finished function or loop has paid for.
    [[nodiscard]] std::size_t unpaid() const { return at_ - paid_; }

    /// Two tokens make about one instruction, and the payment itself takes four.
    static std::string payment(std::size_t tokens) {
        return fmt::format("do local __orr_left=__orr_budget-{} __orr_budget=__orr_left "
                           "if __orr_left<0 then __orr_stop() end end",
                           4 + tokens / 2);
    }

    /// The payment for a function or a loop that ends here, and began at `unpaid_before`.
    std::string meter(std::size_t unpaid_before) {
        const std::size_t tokens = unpaid() - unpaid_before;
        paid_ += tokens;
        return payment(tokens);
    }

    Operand variable() {
        const std::string_view text = variable_name();
        for (const Function* owner = function_; owner != nullptr; owner = owner->outer) {
            if (std::ranges::find(owner->locals, text) != owner->locals.end()) {
                return {owner == function_ ? "local" : "upvalue", text, owner->depth};
            }
        }
        return {"global", text, 0};
    }

    Operand field() {
        note(result_.field_names, token().text);
        return {"field", name()};
    }

    /// Guards the statement that starts at `first`. All variables of one run of a function are born
    /// in one era, and only an inner function can write to them in another.
    void guard_write(const Operand& target, std::size_t first) {
        if (target.kind == "field" && (target.name == "__gc" || target.name == "__mode")) {
            source_.before(first, fmt::format("__orr_need(nil,\"{}\");", target.name));
        }
        if (target.kind.empty() || target.kind == "field" || target.owner == function_->depth) {
            return;
        }
        Function* owner = function_;
        while (owner->depth != target.owner) {
            owner = owner->outer;
        }
        owner->is_written_from_inside = true;
        source_.before(first,
                       fmt::format("if __orr_era_{}~=__orr_era then __orr_frozen(\"{} '{}'\") end",
                                   target.owner, target.kind, target.name));
    }

    /// Makes the tokens from `first` to here fail with the reason, if `what` has left them nil.
    void explain_absence(std::size_t first, std::string_view what) {
        source_.before(first, "__orr_need(");
        source_.after(at_ - 1, fmt::format(",\"{}\")", what));
    }

    void function_body(bool is_method) {
        const std::size_t start = unpaid();
        Function function{function_->depth + 1, function_};
        function_ = &function;
        if (is_method) {
            function.locals.emplace_back("self");
        }
        expect("(");
        while (!is(")")) {
            if (!accept("...") && !accept(",")) {
                function.locals.push_back(variable_name());
            }
        }
        const std::size_t head = at_++;
        statements();
        expect("end");
        if (function.is_written_from_inside) {
            source_.after(head, fmt::format("local __orr_era_{}=__orr_era", function.depth));
        }
        source_.after(head, meter(start));
        function_ = function.outer;
    }

    void constructor() {
        expect("{");
        while (!accept("}")) {
            if (accept("[")) {
                expression();
                expect("]");
                expect("=");
            } else if (token().kind == Token::Kind::name && source_[at_ + 1].text == "=") {
                at_ += 2;
            }
            expression();
            at_ += is(",") || is(";") ? 1 : 0;
        }
    }

    void literal() { note(result_.literals, string_value(source_[at_++].text)); }

    [[nodiscard]] bool is_at_arguments() const {
        return is("(") || is("{") || token().kind == Token::Kind::string;
    }

    void arguments(const Operand& callee) {
        const Token& first = source_[is("(") ? at_ + 1 : at_];
        if (callee.is_global("require") && first.kind == Token::Kind::string &&
            (!is("(") || source_[at_ + 2].text == ")")) {
            note(result_.required, string_value(first.text));
        }
        if (token().kind == Token::Kind::string) {
            literal();
        } else if (is("{")) {
            constructor();
        } else {
            expect("(");
            if (!is(")")) {
                expressions();
            }
            expect(")");
        }
    }

    Operand suffixed() {
        const std::size_t first = at_;
        Operand operand;
        if (accept("(")) {
            expression();
            expect(")");
        } else {
            operand = variable();
        }
        while (is(".") || is(":") || is("[") || is_at_arguments()) {
            const Operand base = std::exchange(operand, {});
            if (base.kind == "global" && why_absent(base.name) != nullptr) {
                explain_absence(first, base.name);
            }
            if (accept(".")) {
                operand = field();
                if (base.is_global("string") && operand.name == "dump" && is_at_arguments()) {
                    explain_absence(first, "string.dump");
                }
            } else if (accept("[")) {
                expression();
                expect("]");
            } else {
                arguments(accept(":") ? field() : base);
            }
        }
        return operand;
    }

    Operand simple() {
        if (token().kind == Token::Kind::string) {
            literal();
        } else if (is("{")) {
            constructor();
        } else if (accept("function")) {
            function_body(false);
        } else if (is("(") || token().kind == Token::Kind::name) {
            return suffixed();
        } else if (token().kind == Token::Kind::number || is("nil") || is("true") || is("false") ||
                   is("...")) {
            ++at_;
        } else {
            fail("an expression expected");
        }
        return {};
    }

    /// Turns a run of "..", or one "^", into a call. Its last argument describes the operands for
    /// error messages, and also cuts a call or a "..." before it down to one value.
    void call_operator(std::size_t first, const Operand& left) {
        const bool is_power = is("^");
        std::string names = left.description();
        do {
            source_.replace(at_++, ",");
            names += ";" + expression(is_power ? unary_priority : concat_priority).description();
        } while (!is_power && is(".."));
        source_.before(first, is_power ? "__orr_power(" : "__orr_concat(");
        source_.after(at_ - 1, fmt::format(",\"{}\")", names));
    }

    /// Takes the operators that bind more tightly than `limit`.
    Operand expression(int limit = 0) {
        descend();
        const std::size_t first = at_;
        Operand left;
        if (accept("#")) {
            const Operand operand = expression(unary_priority);
            source_.replace(first, "__orr_length(");
            source_.after(at_ - 1, fmt::format(",\"{}\")", operand.description()));
        } else if (accept("not") || accept("-") || accept("~")) {
            expression(unary_priority);
        } else {
            left = simple();
        }
        for (; priority(token()) > limit; left = {}) {
            if (is("^") || is("..")) {
                call_operator(first, left);
            } else {
                expression(priority(source_[at_++]));
            }
        }
        --nesting_;
        return left;
    }

    void expressions() {
        do {
            expression();
        } while (accept(","));
    }

    [[nodiscard]] bool is_at_block_end() const {
        return is("") || is("end") || is("else") || is("elseif") || is("until");
    }

    void statements() {
        while (!is_at_block_end()) {
            descend();
            statement();
            --nesting_;
        }
    }

    /// The condition of a `repeat` sees the block's variables.
    void block(const std::vector<std::string_view>& locals = {}) {
        const std::size_t outer_locals = function_->locals.size();
        const std::size_t outer_labels = function_->labels.size();
        function_->locals.insert(function_->locals.end(), locals.begin(), locals.end());
        statements();
        if (accept("until")) {
            expression();
        }
        function_->locals.resize(outer_locals);
        function_->labels.resize(outer_labels);
    }

    std::vector<std::string_view> declared_names() {
        std::vector<std::string_view> names;
        do {
            names.push_back(variable_name());
            at_ += is("<") ? 3 : 0; // An attribute, such as <const>.
        } while (accept(","));
        return names;
    }

    void loop() {
        std::size_t start = unpaid();
        if (is("repeat")) {
            const std::size_t head = at_++;
            block();
            source_.after(head, meter(start));
            return;
        }
        std::vector<std::string_view> names;
        if (accept("while")) {
            expression();
        } else {
            expect("for");
            names = declared_names();
            expect(is("=") ? "=" : "in");
            expressions();
            start = unpaid();
        }
        const std::size_t head = expect("do");
        block(names);
        expect("end");
        source_.after(head, meter(start));
    }

    void branches() {
        do {
            expression();
            expect("then");
            block();
        } while (accept("elseif"));
        if (accept("else")) {
            block();
        }
        expect("end");
    }

    void jump(std::size_t first) {
        const std::string_view target = name();
        for (const auto& [label, place] : function_->labels) {
            if (label == target) {
                source_.before(first, payment(at_ - place));
            }
        }
    }

    void local() {
        if (accept("function")) {
            function_->locals.push_back(variable_name());
            function_body(false);
            return;
        }
        const std::vector<std::string_view> names = declared_names();
        if (accept("=")) {
            expressions();
        }
        function_->locals.insert(function_->locals.end(), names.begin(), names.end());
    }

    void named_function(std::size_t first) {
        Operand target = variable();
        bool is_method = false;
        while (is(".") || is(":")) {
            is_method = source_[at_++].text == ":";
            target = field();
        }
        function_body(is_method);
        guard_write(target, first);
    }

    void call_or_assignment(std::size_t first) {
        std::vector<Operand> targets;
        do {
            targets.push_back(suffixed());
        } while (accept(","));
        if (accept("=")) {
            expressions();
            for (; !targets.empty(); targets.pop_back()) {
                guard_write(targets.back(), first);
            }
        }
        if (source_[first].text == "(") {
            source_.before(first, ";"); // The statement before may now end in a call.
        }
    }

    void statement() {
        const std::size_t first = at_;
        if (is("while") || is("for") || is("repeat")) {
            loop();
        } else if (accept("if")) {
            branches();
        } else if (accept("do")) {
            block();
            expect("end");
        } else if (accept("function")) {
            named_function(first);
        } else if (accept("local")) {
            local();
        } else if (accept("::")) {
            function_->labels.emplace_back(name(), first);
            expect("::");
        } else if (accept("goto")) {
            jump(first);
        } else if (accept("return")) {
            if (!is_at_block_end() && !is(";")) {
                expressions();
            }
        } else if (!accept(";") && !accept("break")) {
            call_or_assignment(first);
        }
    }

    EditedSource source_;
    const std::string& file_;
    std::size_t at_ = 0;
    std::size_t paid_ = 0;
    int nesting_ = 0;
    Function* function_ = nullptr;
    std::set<std::pair<const void*, std::string>> noted_;
    Translation result_;
};

} // namespace

Translation rewrite(std::string_view source, const std::string& file) {
    return Translator(source, file).run();
}

} // namespace orrery::script
