// Carries failures across the C boundary: exceptions on each side, a status and a cause between.
#pragma once

#include <orrery/abi/base.h>

#include <cstddef>
#include <exception>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace orrery {

/// A failure whose message names its cause, for a person to read.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

constexpr orr_str to_abi(std::string_view text) {
    return {text.data(), text.size()};
}

constexpr std::string_view view(orr_str text) {
    return {text.data, text.size};
}

inline std::span<const std::byte> view(orr_bytes bytes) {
    return {static_cast<const std::byte*>(bytes.data), bytes.size};
}

inline std::string_view as_text(orr_bytes bytes) {
    return {static_cast<const char*>(bytes.data), bytes.size};
}

inline std::string message(const orr_error& error) {
    return {error.text, error.size < sizeof error.text ? error.size : sizeof error.text};
}

/// An `orr_error` that costs nothing until something fails: its text is left unwritten.
struct Cause : orr_error {
    Cause() { size = 0; }
};

/// Calls a function of an interface that can fail, and throws its cause if it does.
template <class Table, class Function, class... Arguments>
void call(const Table& table, Function Table::* function, Arguments... arguments) {
    Cause cause;
    if ((table.*function)(&table, arguments..., &cause) != ORR_OK) {
        throw Error(message(cause));
    }
}

/// Runs `body`, and turns whatever it throws into a status.
template <class Body> orr_status guard(orr_error* error, const Body& body) noexcept {
    try {
        body();
        return ORR_OK;
    } catch (const std::exception& exception) {
        return orr_fail(error, to_abi(exception.what()));
    } catch (...) {
        return orr_fail(error, to_abi("it threw something that is not a std::exception"));
    }
}

} // namespace orrery
