#include "mishap.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::sweep {
namespace {

/// A script's error may be as long as the script likes.
constexpr std::size_t longest_message = 4096;
constexpr std::size_t longest_cause = 400;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_in_word(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The length of the number that the text starts with, such as -1.5e-3, 0x1f or 12v3; else zero.
std::size_t number_length(std::string_view text) {
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    if (sign >= text.size() || !is_digit(text[sign])) {
        return 0;
    }
    std::size_t end = sign;
    const auto joins = [&] {
        const bool is_exponent = text[end - 1] == 'e' && (text[end] == '-' || text[end] == '+');
        return (text[end] == '.' || is_exponent) && end + 1 < text.size() &&
               is_digit(text[end + 1]);
    };
    while (end < text.size() && (is_in_word(text[end]) || joins())) {
        ++end;
    }
    return end;
}

/// The first line, with N for each number but a line's, as in "hero.lua:12", and with nothing
/// between double quotes.
std::string without_particulars(std::string_view text) {
    text = text.substr(0, std::min(text.find('\n'), longest_cause));
    std::string plain;
    while (!text.empty()) {
        const bool in_name = !plain.empty() && (is_in_word(plain.back()) || plain.back() == ':');
        const std::size_t number = in_name ? 0 : number_length(text);
        const std::size_t quote = text.starts_with('"') ? text.find('"', 1) : std::string::npos;
        if (number != 0) {
            plain += 'N';
            text.remove_prefix(number);
        } else if (quote != std::string::npos) {
            plain += "\"...\"";
            text.remove_prefix(quote + 1);
        } else {
            plain += text.front();
            text.remove_prefix(1);
        }
    }
    return plain;
}

void erase_last(std::string& text, const std::string& part) {
    if (const std::size_t place = text.rfind(part); place != std::string::npos) {
        text.erase(place, part.size());
    }
}

std::string_view kind_of(const Fault& fault) {
    if (fault.kind() == ORR_VIOLATION_NOT_FINITE) {
        return kind::nan;
    }
    return fault.kind() == ORR_VIOLATION_NONE && !fault.blame().source.empty() ? kind::script_error
                                                                               : kind::fault;
}

} // namespace

Mishap Mishap::of_check(const CheckResult& result, std::uint64_t tick) {
    return {std::string(kind::assertion), result.name,
            fmt::format("{}: {:.{}}", result.name, result.failure, longest_message), tick};
}

Mishap Mishap::of_fault(const Fault& fault) {
    const Blame& blame = fault.blame();
    const std::string message = std::string(fault.what()).substr(0, longest_message);
    std::string line = message.substr(0, message.find('\n'));
    if (const std::string stamp = fmt::format("tick {}: ", blame.tick); line.starts_with(stamp)) {
        line.erase(0, stamp.size());
    }
    if (!blame.entity.empty()) {
        erase_last(line, fmt::format(", in entity \"{}\"", blame.entity));
    }
    if (!blame.entity.empty() && !blame.table.empty()) {
        erase_last(line, blame.entity + '/');
    }
    return {std::string(kind_of(fault)), without_particulars(line), message, blame.tick};
}

Mishap Mishap::of_error(const std::string& message, std::uint64_t tick) {
    return {std::string(kind::error), without_particulars(message),
            message.substr(0, longest_message), tick};
}

Mishap Mishap::of_ending(const std::string& system, const std::string& deed, std::uint64_t tick) {
    const std::string cause =
        fmt::format("{} {}", system.empty() ? "the world" : "system " + system, deed);
    return {std::string(deed.starts_with("hung") ? kind::hang : kind::crash), cause,
            fmt::format("tick {}: {}", tick, cause), tick};
}

} // namespace orrery::sweep
