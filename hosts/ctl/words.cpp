#include "words.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery::ctl {
namespace {

constexpr std::string_view spaces = " \t\r\n";

bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

/// Adds the quoted text that starts at `word.end`.
void scan_quoted(std::string_view line, bool keep_quotes, Word& word) {
    const std::size_t start = word.end;
    std::size_t close = start + 1;
    while (close < line.size() && line[close] != line[start]) {
        const bool escape = keep_quotes && line[start] == '"' && line[close] == '\\';
        close += escape ? 2 : 1;
    }
    word.open = close >= line.size();
    word.end = std::min(close + 1, line.size());
    word.text += keep_quotes ? line.substr(start, word.end - start)
                             : line.substr(start + 1, close - start - 1);
}

Word scan_word(std::string_view line, std::size_t begin) {
    Word word{.begin = begin, .end = begin};
    int depth = 0;
    while (word.end < line.size() && (depth > 0 || !is_one_of(line[word.end], spaces))) {
        const char letter = line[word.end];
        const bool leading = word.end == begin;
        if (is_one_of(letter, "\"'`") && (leading || depth > 0 || word.text.ends_with('='))) {
            const bool groups_only = leading || word.text.starts_with("--");
            scan_quoted(line, letter == '`' || !groups_only, word);
            continue;
        }
        depth += is_one_of(letter, "[{") ? 1 : 0;
        depth -= is_one_of(letter, "]}") && depth > 0 ? 1 : 0;
        word.text += letter;
        ++word.end;
    }
    word.open = word.open || depth > 0;
    return word;
}

} // namespace

std::vector<Word> scan_words(std::string_view line) {
    std::vector<Word> words;
    std::size_t at = line.find_first_not_of(spaces);
    while (at != std::string_view::npos && line[at] != '#') {
        words.push_back(scan_word(line, at));
        at = line.find_first_not_of(spaces, words.back().end);
    }
    return words;
}

std::vector<std::string> split_line(std::string_view line) {
    const std::vector<Word> words = scan_words(line);
    if (!words.empty() && words.back().open) {
        throw Error(fmt::format("a quote or a bracket is not closed in: {}",
                                line.substr(words.back().begin)));
    }

    const auto is_option = [](const Word& word) { return word.text.starts_with("--"); };
    std::vector<std::string> texts;
    for (auto word = words.begin(); word != words.end();) {
        const bool is_expression = (texts.size() == 1 && texts.back() == "break") ||
                                   (!texts.empty() && texts.back() == "--where");
        const auto next = is_expression ? std::find_if(word + 1, words.end(), is_option) : word + 1;
        // Several words go as they were typed, because their quotes belong to the expression.
        texts.emplace_back(next == word + 1
                               ? std::string_view(word->text)
                               : line.substr(word->begin, (next - 1)->end - word->begin));
        word = next;
    }
    return texts;
}

} // namespace orrery::ctl
