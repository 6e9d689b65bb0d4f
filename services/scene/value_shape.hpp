// Checks that a value of a scene has the shape that its key calls for. Each throws a `ValueError`.
#pragma once

#include "reflection/value.hpp"

#include <string_view>
#include <vector>

namespace orrery {

[[noreturn]] void refuse(std::string_view what, std::string_view wanted, const Value& value);

template <class T>
const T& expect(const Value& value, std::string_view what, std::string_view wanted) {
    if (value.as<T>() == nullptr) {
        refuse(what, wanted, value);
    }
    return *value.as<T>();
}

void check_keys(const Value& table, std::string_view owner,
                const std::vector<std::string_view>& known);

/// A list of strings, or one string alone. Null gives none.
std::vector<const Value*> strings_in(const Value* value, std::string_view what,
                                     std::size_t most = SIZE_MAX);

/// `what` are the things counted, and `last` is the one that would be too many.
void check_count(std::size_t count, std::size_t most, std::string_view what, const Value& last);

} // namespace orrery
