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
std::vector<const Value*> strings_in(const Value* value, std::string_view what);

} // namespace orrery
