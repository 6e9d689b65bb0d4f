// A source as tokens, and text to put around them or in their place. No edit moves a line.
#pragma once

#include "lexer.hpp"

#include <map>

namespace orrery::script {

class EditedSource {
public:
    explicit EditedSource(std::string_view source) : source_(source), tokens_(tokenize(source)) {}

    [[nodiscard]] const Token& operator[](std::size_t token) const {
        return tokens_[token < tokens_.size() ? token : tokens_.size() - 1];
    }

    /// Later edits lie further out, as a parser finishes inner constructs first.
    void before(std::size_t token, const std::string& text) {
        edits_[token].before.insert(0, " " + text + " ");
    }
    void after(std::size_t token, const std::string& text) {
        edits_[token].after += " " + text + " ";
    }
    void replace(std::size_t token, const std::string& text) {
        edits_[token].instead = " " + text + " ";
    }

    [[nodiscard]] std::string text() const {
        std::string result;
        std::string_view::iterator copied = source_.begin();
        for (const auto& [index, edit] : edits_) {
            const std::string_view token = (*this)[index].text;
            result.append(copied, token.begin()).append(edit.before);
            result.append(edit.instead.empty() ? token : edit.instead).append(edit.after);
            copied = token.end();
        }
        return result.append(copied, source_.end());
    }

private:
    struct Edit {
        std::string before;
        std::string instead;
        std::string after;
    };

    std::string_view source_;
    std::vector<Token> tokens_;
    std::map<std::size_t, Edit> edits_;
};

} // namespace orrery::script
