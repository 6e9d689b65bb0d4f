// Cuts a line of the prompt or of a script into words.
//
// Quotes at the start of a word hold it together and are dropped, as in a shell. Brackets, braces
// and the quotes after a "=" hold it together and stay, so that a TOML value is typed as it is. A
// word that starts with "#" ends the line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::ctl {

struct Word {
    std::string text;
    std::size_t begin = 0; ///< Where it lies in the line, with its quotes.
    std::size_t end = 0;
    bool open = false; ///< The line ended inside its quotes or brackets.
};

/// Takes any text, so it also serves a line that is still being typed.
std::vector<Word> scan_words(std::string_view line);

/// The verb and its arguments. An expression, after "break" or "--where", is one word whether or
/// not it is quoted. Throws if a quote or a bracket is left open.
std::vector<std::string> split_line(std::string_view line);

} // namespace orrery::ctl
