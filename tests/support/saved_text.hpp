// Makes the text of files, as an editor may save it or as no one would type it.
#pragma once

#include <string>
#include <string_view>

namespace orrery::test {

/// With a byte order mark and Windows' line ends. `text` is ASCII.
inline std::string as_utf16(std::string_view text) {
    std::string saved = "\xff\xfe";
    for (const char letter : text) {
        if (letter == '\n') {
            saved += {'\r', '\0'};
        }
        saved += {letter, '\0'};
    }
    return saved;
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string all(text);
    while (all.size() < text.size() * times) {
        all += all;
    }
    return all.substr(0, text.size() * times);
}

} // namespace orrery::test
