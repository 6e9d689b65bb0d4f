#include "value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace orrery {
namespace {

template <class Integer> std::optional<Integer> whole_number(const Value& value) {
    if (const auto* number = value.as<std::int64_t>()) {
        return std::in_range<Integer>(*number) ? std::optional(static_cast<Integer>(*number))
                                               : std::nullopt;
    }
    if (const auto* number = value.as<std::uint64_t>()) {
        return std::in_range<Integer>(*number) ? std::optional(static_cast<Integer>(*number))
                                               : std::nullopt;
    }
    if (const auto* text = value.as<std::string>()) {
        Integer number = 0;
        const auto [end, problem] =
            std::from_chars(text->data(), text->data() + text->size(), number);
        const bool whole = problem == std::errc{} && end == text->data() + text->size();
        return whole ? std::optional(number) : std::nullopt;
    }
    // Past 2^53 a double no longer tells which whole number was meant.
    const std::optional<double> number = value.number();
    if (number && std::abs(*number) <= 0x1p53 && std::floor(*number) == *number) {
        return whole_number<Integer>(static_cast<std::int64_t>(*number));
    }
    return std::nullopt;
}

std::string in_quotes(std::string_view text) {
    constexpr std::string_view special = "\"\\\n\t\r";
    std::string result = "\"";
    for (const char c : text) {
        if (const std::size_t found = special.find(c); found != std::string_view::npos) {
            result += {'\\', "\"\\ntr"[found]};
        } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') {
            result += fmt::format("\\u{:04x}", int{c});
        } else {
            result += c;
        }
    }
    return result + '"';
}

struct TextWriter {
    std::string operator()(std::monostate /*nothing*/) const { return "none"; }
    std::string operator()(const std::string& text) const { return in_quotes(text); }
    std::string operator()(const auto& scalar) const { return fmt::to_string(scalar); }

    std::string operator()(const Value::List& list) const {
        std::string text;
        for (const Value& item : list) {
            text += (text.empty() ? "" : ", ") + to_text(item);
        }
        return '[' + text + ']';
    }

    std::string operator()(const Value::Table& table) const {
        std::string text;
        for (const auto& [key, item] : table) {
            text += (text.empty() ? " " : ", ") + key + " = " + to_text(item);
        }
        return '{' + text + (text.empty() ? "}" : " }");
    }
};

} // namespace

Value::Value() = default;
Value::Value(bool value) : data_(value) {}
Value::Value(float value) : data_(value) {}
Value::Value(double value) : data_(value) {}
Value::Value(std::string value) : data_(std::move(value)) {}
Value::Value(std::string_view value) : data_(std::string(value)) {}
Value::Value(const char* value) : data_(std::string(value)) {}
Value::Value(List value) : data_(std::move(value)) {}
Value::Value(Table value) : data_(std::move(value)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

std::optional<double> Value::number() const {
    return std::visit(
        []<class T>(const T& value) -> std::optional<double> {
            if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
                return static_cast<double>(value);
            } else {
                return std::nullopt;
            }
        },
        data_);
}

std::optional<std::int64_t> Value::signed_integer() const {
    return whole_number<std::int64_t>(*this);
}

std::optional<std::uint64_t> Value::unsigned_integer() const {
    return whole_number<std::uint64_t>(*this);
}

const Value* Value::find(std::string_view key) const {
    const auto* table = as<Table>();
    if (table == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find(*table, key, &Member::first);
    return found != table->end() ? &found->second : nullptr;
}

void Value::set(std::string_view key, Value value) {
    auto& table = as<Table>() != nullptr ? std::get<Table>(data_) : data_.emplace<Table>();
    if (const auto found = std::ranges::find(table, key, &Member::first); found != table.end()) {
        found->second = std::move(value);
    } else {
        table.emplace_back(key, std::move(value));
    }
}

bool identical(const Value& a, const Value& b) {
    return std::visit(
        [&b]<class T>(const T& ours) {
            const T* theirs = b.as<T>();
            if (theirs == nullptr) {
                return false;
            }
            if constexpr (std::is_same_v<T, Value::List>) {
                return std::ranges::equal(ours, *theirs, identical);
            } else if constexpr (std::is_same_v<T, Value::Table>) {
                return std::ranges::equal(ours, *theirs, [](const auto& x, const auto& y) {
                    return x.first == y.first && identical(x.second, y.second);
                });
            } else if constexpr (std::is_floating_point_v<T>) {
                return std::bit_cast<std::uint64_t>(double{ours}) ==
                       std::bit_cast<std::uint64_t>(double{*theirs});
            } else {
                return ours == *theirs;
            }
        },
        a.data());
}

std::uint64_t bytes_of(const Value& value) {
    std::uint64_t bytes = 48;
    if (const auto* table = value.as<Value::Table>()) {
        for (const auto& [key, member] : *table) {
            bytes += 32 + key.size() + bytes_of(member);
        }
    } else if (const auto* list = value.as<Value::List>()) {
        for (const Value& item : *list) {
            bytes += bytes_of(item);
        }
    } else if (const auto* text = value.as<std::string>()) {
        bytes += text->size();
    }
    return bytes;
}

std::string to_text(const Value& value) {
    return std::visit(TextWriter{}, value.data());
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 200;
    if (text.size() <= longest) {
        return fmt::format("\"{}\"", text);
    }
    std::size_t end = longest;
    while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80) {
        --end;
    }
    return fmt::format("\"{}...\"", text.substr(0, end));
}

std::string describe(const Value& value) {
    if (const auto* list = value.as<Value::List>()) {
        return fmt::format("a list of {}", list->size());
    }
    if (value.as<Value::Table>() != nullptr) {
        return "a table";
    }
    const std::string text = to_text(value);
    return value.as<std::string>() != nullptr
               ? "the string " + excerpt(std::string_view(text).substr(1, text.size() - 2))
               : text;
}

std::string hash_text(std::uint64_t hash) {
    return fmt::format("{:#018x}", hash);
}

} // namespace orrery
