#include "toml_survey.hpp"

#include "value_merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

constexpr std::size_t most_toml_values = 5'000'000;

/// Takes the spaces and tabs off the front of `text`, and then `word` if that comes next.
bool take_word(std::string_view& text, std::string_view word) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    const bool found = text.starts_with(word);
    text.remove_prefix(found ? word.size() : 0);
    return found;
}

/// `text` starts with the line of its header.
TomlSection section_of(std::string_view text, std::uint32_t lines_before) {
    using enum TomlSection::Kind;
    TomlSection section{other, lines_before, text, 1};
    const bool adds_item = take_word(text, "[[");
    if (!adds_item && !take_word(text, "[")) {
        return section;
    }
    if (take_word(text, "\"") || take_word(text, "'")) {
        section.kind = quoted;
    } else if (take_word(text, "input")) {
        section.dots = take_word(text, "]]") ? 0 : 1;
    } else if (take_word(text, "entity")) {
        if (adds_item && take_word(text, "]]")) {
            section.kind = entity;
            section.dots = 0;
        } else if (take_word(text, ".") || take_word(text, "]")) {
            section.kind = part_of_entity;
        }
    }
    return section;
}

class Survey {
public:
    explicit Survey(std::string_view text) : text_(text), sections_{{.text = text}} {}

    std::vector<TomlSection> run() {
        for (std::size_t at = 0; at < text_.size();) {
            const char mark = text_[at];
            if (mark == '"' || mark == '\'') {
                const std::size_t begin = std::exchange(at, end_of_toml_string(text_, at));
                lines_ += static_cast<std::uint32_t>(
                    std::ranges::count(text_.substr(begin, at - begin), '\n'));
            } else if (mark == '#') {
                at = text_.find('\n', at);
            } else {
                take(at++);
            }
        }
        return std::move(sections_);
    }

private:
    enum class Place : std::uint8_t { header, key, value };

    struct Bracket {
        bool is_table;
        std::size_t depth;
    };

    void take(std::size_t at) {
        const char mark = text_[at];
        if (mark == '\n') {
            end_line(at);
        } else if (mark == '.' && place_ != Place::value) {
            ++sections_.back().dots;
            add_value(depth_ + 1);
        } else if (place_ == Place::header) {
            return;
        } else if (mark == '=') {
            place_ = Place::value;
            add_value(depth_ + 1);
        } else if (mark == '[' && place_ == Place::key && open_.empty()) {
            begin_section();
        } else if (mark == '[' || mark == '{') {
            open_.push_back({mark == '{', depth_});
            begin_item();
        } else if (mark == ',' && !open_.empty()) {
            begin_item();
        } else if ((mark == ']' || mark == '}') && !open_.empty()) {
            open_.pop_back();
            place_ = Place::value;
        }
    }

    void end_line(std::size_t at) {
        ++lines_;
        if (open_.empty()) {
            section_depth_ = place_ == Place::header ? depth_ : section_depth_;
            depth_ = section_depth_;
            place_ = Place::key;
            line_begin_ = at + 1;
            lines_before_line_ = lines_;
        }
    }

    void begin_section() {
        const std::string_view rest = text_.substr(line_begin_);
        sections_.back().text.remove_suffix(rest.size());
        sections_.push_back(section_of(rest, lines_before_line_));
        place_ = Place::header;
        add_value(1);
    }

    void begin_item() {
        const Bracket bracket = open_.back();
        place_ = bracket.is_table ? Place::key : Place::value;
        depth_ = bracket.depth;
        check_depth(open_.size());
        if (!bracket.is_table) {
            add_value(depth_ + 1);
        }
    }

    void check_depth(std::size_t depth) const {
        if (depth > most_value_depth) {
            refuse(
                fmt::format("its keys, tables and lists nest more than {} deep", most_value_depth));
        }
    }

    void add_value(std::size_t depth) {
        depth_ = depth;
        check_depth(depth);
        if (++values_ > most_toml_values) {
            refuse(fmt::format("it has more than {} values; use prefabs, or make the entities "
                               "while the scene runs",
                               most_toml_values));
        }
    }

    [[noreturn]] void refuse(const std::string& message) const {
        throw ValueError(on_line({}, lines_ + 1), message);
    }

    std::string_view text_;
    std::vector<TomlSection> sections_;
    std::vector<Bracket> open_;
    Place place_ = Place::key;
    std::size_t depth_ = 0;
    std::size_t section_depth_ = 0;
    std::size_t values_ = 0;
    std::size_t line_begin_ = 0;
    std::uint32_t lines_ = 0;

    /// Those before `line_begin_`. A long string since then has added to `lines_`.
    std::uint32_t lines_before_line_ = 0;
};

} // namespace

std::vector<TomlSection> survey_toml(std::string_view text) {
    return Survey(text).run();
}

std::size_t end_of_toml_string(std::string_view text, std::size_t begin) {
    const char quote = text[begin];
    const std::string_view long_mark = quote == '"' ? R"(""")" : "'''";
    const bool is_long = text.substr(begin).starts_with(long_mark);
    for (std::size_t at = begin + (is_long ? 3 : 1); at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"') {
            ++at;
        } else if (!is_long && (text[at] == quote || text[at] == '\n')) {
            return text[at] == quote ? at + 1 : at;
        } else if (is_long && text.substr(at).starts_with(long_mark)) {
            // The last characters of a long string may be quotes too.
            return std::min(text.find_first_not_of(quote, at), text.size());
        }
    }
    return text.size();
}

} // namespace orrery
