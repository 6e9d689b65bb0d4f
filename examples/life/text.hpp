// Small steps in reading ASCII text, whatever the locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace life {

inline bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// In lower case, and without blanks.
inline std::string squeezed(std::string_view text) {
    std::string plain;
    for (const char letter : text) {
        if (!is_blank(letter)) {
            plain +=
                letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
        }
    }
    return plain;
}

/// Takes `prefix` off the front of `text`, if it is there.
inline bool take(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// For a message: in quotes, cut short, and with the code of each byte that is not printable.
inline std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 60;
    constexpr std::string_view digits = "0123456789abcdef";
    std::string shown = "\"";
    for (const char letter : text.substr(0, longest)) {
        const auto code = static_cast<unsigned char>(letter);
        if (code >= ' ' && code <= '~') {
            shown += letter;
        } else {
            shown += {'\\', 'x', digits[code / 16], digits[code % 16]};
        }
    }
    return shown + (text.size() > longest ? "...\"" : "\"");
}

} // namespace life
