#pragma once

#include <orrery/error.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace orrery {

/// How deep the lists and tables of a value that is read from text may nest.
inline constexpr std::size_t most_value_depth = 64;

/// A tree of plain data: what a scene says, what a row holds, what a program prints. Unlike JSON it
/// keeps 64-bit integers whole, and floats apart from doubles.
class Value {
public:
    using List = std::vector<Value>;
    using Member = std::pair<std::string, Value>;
    using Table = std::vector<Member>;
    using Data = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, float, double,
                              std::string, List, Table>;

    Value();
    Value(bool value);
    Value(float value);
    Value(double value);
    Value(std::string value);
    Value(std::string_view value);
    Value(const char* value);
    Value(List value);
    Value(Table value);
    template <std::signed_integral T> Value(T value) : data_(std::int64_t{value}) {}
    template <std::unsigned_integral T> Value(T value) : data_(std::uint64_t{value}) {}

    /// Null if there is none.
    template <class T>
    Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value()) {}

    // These are out of line because a recursive variant is slow to compile.
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    [[nodiscard]] const Data& data() const { return data_; }
    [[nodiscard]] bool is_null() const { return data_.index() == 0; }

    /// Null unless it holds a `T`.
    template <class T> [[nodiscard]] const T* as() const { return std::get_if<T>(&data_); }

    /// The same, to change it in place.
    template <class T> T* edit() { return std::get_if<T>(&data_); }

    /// Any kind of number, rounded if it must be.
    [[nodiscard]] std::optional<double> number() const;

    /// Any kind of number that is whole and fits. A string of digits counts, as TOML and JSON
    /// cannot carry every 64-bit number.
    [[nodiscard]] std::optional<std::int64_t> signed_integer() const;
    [[nodiscard]] std::optional<std::uint64_t> unsigned_integer() const;

    /// Null unless it is a table with that key.
    [[nodiscard]] const Value* find(std::string_view key) const;

    /// Adds a member to a table, or replaces the one of that key.
    void set(std::string_view key, Value value);

    /// The line of the file that it came from; zero if it came from none.
    [[nodiscard]] std::uint32_t line() const { return line_; }
    void set_line(std::uint32_t line) { line_ = line; }

private:
    Data data_;
    std::uint32_t line_ = 0;
};

/// Whether they hold the same bits, so that 0 is not -0 and a NaN is itself.
bool identical(const Value& a, const Value& b);

/// About what a copy takes. The sizes are fixed, so that every build refuses the same input.
std::uint64_t bytes_of(const Value& value);

/// As a person would type it in a scene, on one line.
std::string to_text(const Value& value);

/// For a message: in quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

/// For a message: `the string "red"`, `a list of 2`.
std::string describe(const Value& value);

/// "0x2ff4b15d6510b88d".
std::string hash_text(std::uint64_t hash);

/// A value that does not fit where it was put.
class ValueError : public Error {
public:
    ValueError(const Value& value, const std::string& message)
        : Error(message), line_(value.line()) {}

    [[nodiscard]] std::uint32_t line() const { return line_; }

private:
    std::uint32_t line_;
};

} // namespace orrery
