#include "pattern.hpp"

#include <fmt/format.h>

namespace orrery::script {
namespace {

using Set = Pattern::Set;

constexpr std::size_t most_captures = 32;
constexpr std::size_t longest_pattern = 65536;

constexpr void add_range(Set& set, char first, char last) {
    for (unsigned c = static_cast<unsigned char>(first); c <= static_cast<unsigned char>(last);
         ++c) {
        set[c / 64] |= std::uint64_t{1} << (c % 64);
    }
}

/// Takes pairs of a first and a last character.
constexpr Set ranges(std::string_view pairs) {
    Set set{};
    for (std::size_t at = 0; at < pairs.size(); at += 2) {
        add_range(set, pairs[at], pairs[at + 1]);
    }
    return set;
}

Set complement(const Set& set) {
    return {~set[0], ~set[1], ~set[2], ~set[3]};
}

bool has(const Set& set, char character) {
    const unsigned c = static_cast<unsigned char>(character);
    return ((set[c / 64] >> (c % 64)) & 1U) != 0;
}

/// What "%" and this character stand for, in the C locale.
Set escaped_set(char letter) {
    using namespace std::string_view_literals;
    static constexpr std::array sets{
        ranges("azAZ"),   ranges("\0\x1f\x7f\x7f"sv), ranges("09"),     ranges("!~"),
        ranges("az"),     ranges("!/:@[`{~"),         ranges("\t\r  "), ranges("AZ"),
        ranges("azAZ09"), ranges("afAF09"),           ranges("\0\0"sv)};
    if (const std::size_t index = "acdglpsuwxz"sv.find(letter); index < sets.size()) {
        return sets[index];
    }
    if (const std::size_t index = "ACDGLPSUWXZ"sv.find(letter); index < sets.size()) {
        return complement(sets[index]);
    }
    Set set{};
    add_range(set, letter, letter);
    return set;
}

/// Takes a "[...]" from the start of `text`. A "]" that comes first belongs to the set.
Set take_set(std::string_view& text) {
    const bool is_negated = text.starts_with("[^");
    const std::size_t first = is_negated ? 2 : 1;
    std::size_t end = first;
    while (end < text.size() && (end == first || text[end] != ']')) {
        end += text[end] == '%' ? 2 : 1;
    }
    if (end >= text.size()) {
        throw Error("malformed pattern (missing ']')");
    }
    Set set{};
    for (std::size_t at = first; at < end; ++at) {
        if (text[at] == '%') {
            const Set more = escaped_set(text[++at]);
            set = {set[0] | more[0], set[1] | more[1], set[2] | more[2], set[3] | more[3]};
        } else {
            const std::size_t last = at + 2 < end && text[at + 1] == '-' ? at + 2 : at;
            add_range(set, text[at], text[last]);
            at = last;
        }
    }
    text.remove_prefix(end + 1);
    return is_negated ? complement(set) : set;
}

/// Takes what stands for one character.
Set take_class(std::string_view& text) {
    if (text[0] == '[') {
        return take_set(text);
    }
    if (text == "%") {
        throw Error("malformed pattern (ends with '%')");
    }
    Set set{};
    if (text[0] == '%') {
        text.remove_prefix(1);
        set = escaped_set(text[0]);
    } else if (text[0] == '.') {
        set = complement(set);
    } else {
        add_range(set, text[0], text[0]);
    }
    text.remove_prefix(1);
    return set;
}

/// Moves `at` past the balanced run that starts there, or to where the search gave up.
bool skip_balanced(std::string_view brackets, std::string_view subject, std::size_t& at) {
    if (at == subject.size() || subject[at] != brackets[0]) {
        return false;
    }
    std::size_t depth = 1;
    for (++at; depth > 0 && at < subject.size(); ++at) {
        if (subject[at] == brackets[1]) {
            --depth;
        } else if (subject[at] == brackets[0]) {
            ++depth;
        }
    }
    return depth == 0;
}

} // namespace

Pattern::Pattern(std::string_view text, Machine& machine) : machine_(machine) {
    if (text.size() > longest_pattern) {
        throw Error(fmt::format("a pattern may have {} bytes at most", longest_pattern));
    }
    machine.charge(20 + 4 * static_cast<std::int64_t>(text.size()));
    items_.reserve(text.size());
    std::vector<std::size_t> open;
    while (!text.empty()) {
        const bool is_bracket = text[0] == '(' || text[0] == ')';
        items_.push_back(is_bracket ? take_bracket(text, open) : take_item(text, open));
    }
    if (!open.empty()) {
        throw Error("unfinished capture");
    }
}

Pattern::Item Pattern::take_bracket(std::string_view& text, std::vector<std::size_t>& open) {
    Item item{.kind = Item::Kind::open, .capture = captures_.size()};
    if (text[0] == '(') {
        if (captures_.size() == most_captures) {
            throw Error("too many captures");
        }
        captures_.push_back({.is_position = text.starts_with("()")});
        open.push_back(item.capture);
    } else if (open.empty()) {
        throw Error("invalid pattern capture");
    } else {
        item = {.kind = Item::Kind::close, .capture = open.back()};
        open.pop_back();
    }
    text.remove_prefix(1);
    return item;
}

Pattern::Item Pattern::take_item(std::string_view& text,
                                 const std::vector<std::size_t>& open) const {
    Item item;
    if (text == "$") {
        item.kind = Item::Kind::end;
        text = "";
    } else if (text.starts_with("%b")) {
        if (text.size() < 4) {
            throw Error("malformed pattern (missing arguments to '%b')");
        }
        item = {.kind = Item::Kind::balanced, .brackets = text.substr(2, 2)};
        text.remove_prefix(4);
    } else if (text.starts_with("%f")) {
        text.remove_prefix(2);
        if (!text.starts_with('[')) {
            throw Error("missing '[' after '%f' in pattern");
        }
        item = {.kind = Item::Kind::frontier, .set = take_set(text)};
    } else if (text.size() > 1 && text[0] == '%' && text[1] >= '0' && text[1] <= '9') {
        item = {.kind = Item::Kind::same_as, .capture = static_cast<std::size_t>(text[1] - '1')};
        if (item.capture >= captures_.size() || std::ranges::count(open, item.capture) != 0) {
            throw Error(fmt::format("invalid capture index %{} in pattern", text[1]));
        }
        text.remove_prefix(2);
    } else {
        item.set = take_class(text);
        if (!text.empty() && std::string_view("*+-?").find(text[0]) != std::string_view::npos) {
            item.repetition = text[0];
            text.remove_prefix(1);
        }
    }
    return item;
}

bool Pattern::repeat(std::size_t index, std::string_view subject, std::size_t& at) {
    const Item& item = items_[index];
    if (item.repetition == '-') {
        choices_.push_back({index, at, subject.size()});
        return true;
    }
    const bool takes_many = item.repetition == '*' || item.repetition == '+';
    const std::size_t least = at + (item.repetition == 0 || item.repetition == '+' ? 1 : 0);
    const std::size_t most = takes_many ? subject.size() : std::min(at + 1, subject.size());
    while (at < most && has(item.set, subject[at])) {
        ++at;
    }
    if (at > least) {
        choices_.push_back({index, at, least});
    }
    return at >= least;
}

bool Pattern::advance(std::size_t index, std::string_view subject, std::size_t& at) {
    const Item& item = items_[index];
    switch (item.kind) {
    case Item::Kind::set:
        return repeat(index, subject, at);
    case Item::Kind::open:
        captures_[item.capture].begin = at;
        return true;
    case Item::Kind::close:
        captures_[item.capture].end = at;
        return true;
    case Item::Kind::same_as: {
        const Capture& capture = captures_[item.capture];
        const std::string_view earlier = subject.substr(capture.begin, capture.end - capture.begin);
        const std::string_view here = subject.substr(at, earlier.size());
        at += here.size();
        return !capture.is_position && here == earlier;
    }
    case Item::Kind::balanced:
        return skip_balanced(item.brackets, subject, at);
    case Item::Kind::frontier:
        return !has(item.set, at == 0 ? '\0' : subject[at - 1]) &&
               has(item.set, at == subject.size() ? '\0' : subject[at]);
    case Item::Kind::end:
        break;
    }
    return at == subject.size();
}

/// Moves to the next way of matching the latest repetition that has one.
bool Pattern::backtrack(std::size_t& index, std::string_view subject, std::size_t& at) {
    for (; !choices_.empty(); choices_.pop_back()) {
        Choice& choice = choices_.back();
        const Item& item = items_[choice.item];
        const bool is_lazy = item.repetition == '-';
        if (choice.at != choice.limit && (!is_lazy || has(item.set, subject[choice.at]))) {
            at = is_lazy ? ++choice.at : --choice.at;
            index = choice.item;
            return true;
        }
    }
    return false;
}

std::optional<std::size_t> Pattern::match(std::string_view subject, std::size_t start) {
    choices_.clear();
    std::size_t at = start;
    for (std::size_t index = 0; index < items_.size(); ++index) {
        const std::size_t before = at;
        const bool fits = advance(index, subject, at);
        machine_.charge(2 + static_cast<std::int64_t>((at - before) / 2));
        if (!fits && !backtrack(index, subject, at)) {
            return std::nullopt;
        }
    }
    return at;
}

} // namespace orrery::script
