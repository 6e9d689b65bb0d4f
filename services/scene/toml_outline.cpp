#include "toml_outline.hpp"

#include "toml_source.hpp"
#include "toml_survey.hpp"

#include <algorithm>
#include <map>

namespace orrery {
namespace {

/// No UTF-8 has this byte.
constexpr char item_mark = '\xff';

class Outliner {
public:
    explicit Outliner(std::string_view text) : text_(text) {}

    std::vector<TomlPiece> run() {
        while (at_ < text_.size()) {
            const std::size_t line = at_;
            skip(" \t");
            const std::size_t index = pieces_.size();
            if (next() == '[') {
                read_header();
            } else if (std::string_view("#\r\n").find(next()) == std::string_view::npos) {
                read_pair(TomlPiece::Kind::line, section_);
            }
            skip_past("\n");
            if (index < pieces_.size()) {
                pieces_[index].begin = line;
                pieces_[index].end = at_;
            }
        }
        return std::move(pieces_);
    }

private:
    [[nodiscard]] char next() const { return at_ < text_.size() ? text_[at_] : '\n'; }

    void skip(std::string_view any) {
        at_ = std::min(text_.find_first_not_of(any, at_), text_.size());
    }

    void skip_to(std::string_view any) {
        at_ = std::min(text_.find_first_of(any, at_), text_.size());
    }

    void skip_past(std::string_view mark) {
        const std::size_t found = text_.find(mark, at_);
        at_ = found != std::string_view::npos ? found + mark.size() : text_.size();
    }

    /// Between the items of a list or a table.
    void skip_gap() {
        for (skip(" \t\r\n,"); next() == '#'; skip(" \t\r\n,")) {
            skip_past("\n");
        }
    }

    void skip_string() { at_ = end_of_toml_string(text_, at_); }

    std::string read_word() {
        skip(" \t");
        const std::size_t begin = at_;
        const bool is_quoted = next() == '"' || next() == '\'';
        is_quoted ? skip_string() : skip_to(" \t.=]");
        const std::string word(text_.substr(begin, at_ - begin));
        skip(" \t");
        return is_quoted ? *parse_toml_text("key = " + word, "", 0).find("key")->as<std::string>()
                         : word;
    }

    KeyPath read_key() {
        KeyPath key{read_word()};
        while (next() == '.') {
            ++at_;
            key.push_back(read_word());
        }
        return key;
    }

    /// A header leads through the newest table of each list that it names.
    void read_header() {
        const bool adds_item = text_.substr(at_, 2) == "[[";
        skip("[");
        const KeyPath key = read_key();
        section_.clear();
        for (const std::string& word : key) {
            section_.push_back(word);
            if (adds_item && &word == &key.back()) {
                ++lengths_[section_];
            }
            if (const auto list = lengths_.find(section_); list != lengths_.end()) {
                section_.push_back(item_key(list->second - 1));
            }
        }
        pieces_.push_back({TomlPiece::Kind::header, section_});
    }

    void read_pair(TomlPiece::Kind kind, const KeyPath& base) {
        TomlPiece piece{kind, base, base.size(), at_};
        std::ranges::move(read_key(), std::back_inserter(piece.path));
        skip_past("=");
        skip(" \t");
        read_value(piece);
    }

    void read_value(const TomlPiece& piece) {
        const std::size_t index = pieces_.size();
        pieces_.push_back(piece);
        pieces_[index].value_begin = at_;
        if (next() == '{' || next() == '[') {
            read_inside(piece.path);
        } else if (next() == '"' || next() == '\'') {
            skip_string();
        } else {
            skip_to(" \t\r\n,]}#");
        }
        pieces_[index].value_end = pieces_[index].end = at_;
    }

    void read_inside(const KeyPath& path) {
        const bool is_table = text_[at_++] == '{';
        std::size_t count = 0;
        for (skip_gap(); at_ < text_.size() && next() != '}' && next() != ']'; skip_gap()) {
            if (is_table) {
                read_pair(TomlPiece::Kind::member, path);
            } else {
                TomlPiece item{TomlPiece::Kind::item, path, path.size(), at_};
                item.path.push_back(item_key(count++));
                read_value(item);
            }
        }
        ++at_;
    }

    std::string_view text_;
    std::size_t at_ = 0;
    KeyPath section_;
    std::map<KeyPath, std::size_t> lengths_; ///< Of the lists that are written as `[[KEY]]`.
    std::vector<TomlPiece> pieces_;
};

} // namespace

std::string item_key(std::size_t index) {
    return item_mark + std::to_string(index);
}

bool is_item_key(std::string_view key) {
    return key.starts_with(item_mark);
}

bool starts_with(const KeyPath& path, const KeyPath& prefix) {
    return std::ranges::mismatch(prefix, path).in1 == prefix.end();
}

std::vector<TomlPiece> outline_of(std::string_view text) {
    return Outliner(text).run();
}

} // namespace orrery
