// Cuts Lua 5.4 into tokens. Lua's own compiler finds the mistakes, so this reports none.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace orrery::script {

struct Token {
    /// A keyword counts as a symbol.
    enum class Kind { name, symbol, number, string, end };

    Kind kind = Kind::end;
    int line = 1;
    std::string_view text;
};

/// Takes a `source_text`. The last token is of the kind `end`.
std::vector<Token> tokenize(std::string_view source);

/// The bytes that a valid string literal stands for.
std::string string_value(std::string_view literal);

} // namespace orrery::script
