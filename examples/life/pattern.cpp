#include "pattern.hpp"

#include "rule.hpp"
#include "tables.hpp"
#include "text.hpp"

#include <orrery/text_file.hpp>

#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace life {
namespace {

using orrery::Error;

/// Far beyond any grid, and small enough that the difference of two fits 32 bits.
constexpr std::int64_t farthest = 1'000'000'000;

/// A soup of 8,192 cells a side fits, as RLE.
constexpr std::size_t most_mebibytes = 64;

/// Takes the first line off `text`. It ends with LF, CR and LF, or CR alone.
std::string_view take_line(std::string_view& text) {
    const auto ends_line = [](char letter) { return letter == '\r' || letter == '\n'; };
    const std::string_view line(text.begin(), std::ranges::find_if(text, ends_line));
    text.remove_prefix(line.size());
    (void)(take(text, "\r\r\n") || take(text, "\r\n") || take(text, "\r") || take(text, "\n"));
    return line;
}

/// What every format comes to.
struct Draft {
    std::vector<Run> runs;
    std::string rule;
    std::uint32_t rule_line = 0;
    std::uint32_t line = 0; ///< The one being read.
    bool has_content = false;
    bool has_two_states = true;

    void add(std::int64_t x, std::int64_t y, std::int64_t length) {
        check_reach(std::max({x + length, -x, y, -y}));
        if (runs.empty() || runs.back().y != y || runs.back().x + runs.back().length != x) {
            runs.push_back({static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)});
        }
        runs.back().length += static_cast<std::int32_t>(length);
    }

    void set_rule(std::string_view text) {
        rule = trimmed(text);
        rule_line = line;
        has_two_states = rule.empty() || parse_rule(rule);
    }

    static void check_reach(std::int64_t distance) {
        if (distance > farthest) {
            throw Error("a number is too large; life.size is at most " +
                        std::to_string(largest_size));
        }
    }
};

/// Takes a whole number off the front of `text`, with the blanks around it.
std::optional<std::int64_t> take_number(std::string_view& text) {
    text = trimmed(text);
    take(text, "+");
    std::int32_t number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem == std::errc::invalid_argument) {
        return std::nullopt;
    }
    Draft::check_reach(problem == std::errc() ? number : farthest + 1);
    text = trimmed(text.substr(static_cast<std::size_t>(end - text.data())));
    return number;
}

/// "X Y" or "X, Y".
std::pair<std::int64_t, std::int64_t> read_place(std::string_view line) {
    std::string_view rest = line;
    const std::optional x = take_number(rest);
    take(rest, ",");
    const std::optional y = take_number(rest);
    if (!x || !y || !rest.empty()) {
        throw Error("a place is two whole numbers, as in \"-1 2\", and not " + in_quotes(line));
    }
    return {*x, *y};
}

bool is_rle_header(std::string_view line) {
    return (take(line, "x") || take(line, "X")) && trimmed(line).starts_with('=');
}

class RleReader {
public:
    explicit RleReader(Draft& draft) : draft_(&draft) {}

    void read(std::string_view line) {
        line = trimmed(line);
        if (ended_ || line.empty()) {
            return;
        }
        if (take(line, "#r ")) {
            draft_->set_rule(line);
        } else if (!line.starts_with('#')) {
            if (!std::exchange(draft_->has_content, true) && is_rle_header(line)) {
                read_header(line);
            } else {
                read_runs(line);
            }
        }
    }

    /// People leave out the "!", which is safe only if the header shows that no row is missing.
    void finish() const {
        if (!ended_ && (has_count_ || height_ == 0 || y_ + (x_ > 0 ? 1 : 0) < height_)) {
            throw Error("the cells do not end with \"!\"; the file may be cut short");
        }
    }

private:
    /// The sizes are often wrong, or zero, so the cells are not held to them.
    void read_header(std::string_view line) {
        const std::size_t equals = line.find('=', line.find('=', line.find('=') + 1) + 1);
        const std::string plain = squeezed(line.substr(0, equals));
        std::string_view sizes = plain;
        const auto take_size = [&](std::string_view key) {
            const std::int64_t size = take(sizes, key) ? take_number(sizes).value_or(-1) : -1;
            take(sizes, ",");
            return size;
        };
        const std::int64_t width = take_size("x=");
        height_ = take_size("y=");
        const bool has_rule = equals != std::string_view::npos;
        if (width < 0 || height_ < 0 || sizes != (has_rule ? "rule" : "")) {
            throw Error("a header reads like \"x = 3, y = 2, rule = B3/S23\", and not " +
                        in_quotes(line));
        }
        if (has_rule) {
            draft_->set_rule(line.substr(equals + 1));
        }
    }

    void read_runs(std::string_view line) {
        for (std::size_t i = 0; i < line.size() && !ended_; ++i) {
            if (line[i] >= '0' && line[i] <= '9') {
                count_ = 10 * (std::exchange(has_count_, true) ? count_ : 0) + (line[i] - '0');
                Draft::check_reach(count_);
            } else if (!is_blank(line[i])) {
                read_tag(line[i], std::exchange(has_count_, false) ? count_ : 1);
            }
        }
    }

    void read_tag(char tag, std::int64_t count) {
        if (count == 0) {
            throw Error("a count must be 1 or more");
        }
        if (tag == 'o' || tag == 'A' || (tag == 'O' && draft_->has_two_states)) {
            draft_->add(x_, y_, count);
            x_ += count;
        } else if (tag == 'b' || tag == '.' || (tag == 'B' && draft_->has_two_states)) {
            x_ += count;
        } else if (tag == '$') {
            x_ = 0;
            y_ += count;
        } else if (tag == '!') {
            ended_ = true;
        } else if (draft_->has_two_states) {
            throw Error(in_quotes({&tag, 1}) + R"( is none of "b", "o", "$" and "!")");
        } else {
            draft_->line = draft_->rule_line;
            throw Error(why_unsupported(draft_->rule));
        }
    }

    Draft* draft_;
    std::int64_t x_ = 0;
    std::int64_t y_ = 0;
    std::int64_t height_ = 0;
    std::int64_t count_ = 0; ///< It may go on in the next line.
    bool has_count_ = false;
    bool ended_ = false;
};

/// A letter for each cell: .cells, and Life 1.05, whose "#P" lines place blocks of such rows.
class RowReader {
public:
    RowReader(Draft& draft, bool has_blocks) : draft_(&draft), has_blocks_(has_blocks) {}

    void read(std::string_view line) {
        std::string_view row = trimmed(line);
        if (has_blocks_ && take(row, "#P")) {
            std::tie(left_, y_) = read_place(row);
        } else if ((has_blocks_ && take(row, "#R")) || take(row, "!Rule:")) {
            draft_->set_rule(row);
        } else if (row.empty()) {
            y_ += has_blocks_ ? 0 : 1;
        } else if (row[0] != '!' && row[0] != '#') {
            check_indent(static_cast<std::size_t>(row.data() - line.data()));
            read_row(row);
        }
    }

    void finish() const {}

private:
    void check_indent(std::size_t indent) {
        if (std::exchange(draft_->has_content, true) && indent != indent_) {
            throw Error("its indent differs from the row above; write a dead cell as \".\"");
        }
        indent_ = indent;
    }

    void read_row(std::string_view row) {
        std::int64_t x = left_;
        for (const char cell : row) {
            if (cell == 'O' || cell == 'o' || cell == '*' || cell == 'X') {
                draft_->add(x, y_, 1);
            } else if (cell != '.') {
                throw Error(in_quotes({&cell, 1}) +
                            R"( is neither "." for dead nor "O" for alive)");
            }
            ++x;
        }
        ++y_;
    }

    Draft* draft_;
    bool has_blocks_;
    std::int64_t left_ = 0;
    std::int64_t y_ = 0;
    std::size_t indent_ = 0;
};

/// Life 1.06: the place of one cell on each line.
class PlaceReader {
public:
    explicit PlaceReader(Draft& draft) : draft_(&draft) {}

    void read(std::string_view line) {
        line = trimmed(line);
        if (take(line, "#R ")) {
            draft_->set_rule(line);
        } else if (!line.empty() && line[0] != '#') {
            const auto [x, y] = read_place(line);
            draft_->add(x, y, 1);
            draft_->has_content = true;
        }
    }

    void finish() const {}

private:
    Draft* draft_;
};

enum class Format { rle, cells, life_105, life_106 };

Format format_of(std::string_view text, std::string_view name) {
    while (!text.empty()) {
        const std::string_view line = trimmed(take_line(text));
        if (line.starts_with("[M2]")) {
            throw Error("line 1: the macrocell format is not supported; save the pattern as RLE");
        }
        if (is_rle_header(line)) {
            return Format::rle;
        }
        if (!line.empty() && line[0] != '#' && line[0] != '!') {
            break;
        }
        if (const std::string plain = squeezed(line); plain.starts_with("#life1.0")) {
            return plain.starts_with("#life1.05") ? Format::life_105 : Format::life_106;
        }
    }
    const std::string plain = squeezed(name);
    if (plain.ends_with(".rle")) {
        return Format::rle;
    }
    return plain.ends_with(".cells") ? Format::cells : Format::life_106;
}

template <class Reader> void read_lines(std::string_view text, Draft& draft, Reader reader) {
    try {
        while (!text.empty()) {
            ++draft.line;
            reader.read(take_line(text));
        }
        if (!draft.has_content) {
            throw Error("the file ends before any cell");
        }
        reader.finish();
    } catch (const Error& error) {
        throw Error("line " + std::to_string(std::max(draft.line, 1U)) + ": " + error.what());
    }
}

Draft read_draft(std::string_view text, std::string_view name) {
    Draft draft;
    const Format format = format_of(text, name);
    if (format == Format::rle) {
        read_lines(text, draft, RleReader(draft));
    } else if (format == Format::life_106) {
        read_lines(text, draft, PlaceReader(draft));
    } else {
        read_lines(text, draft, RowReader(draft, format == Format::life_105));
    }
    return draft;
}

} // namespace

const Pattern* load_pattern(const orrery::Load& load) {
    if (load.text().size() > most_mebibytes << 20U) {
        throw Error("a pattern may take " + std::to_string(most_mebibytes) + " MiB at most");
    }
    const std::string text = orrery::decode_text(load.text());
    Draft draft = read_draft(std::string_view(text).substr(0, text.find('\x1a')), load.name());

    std::int32_t left = std::numeric_limits<std::int32_t>::max();
    std::int32_t top = left;
    for (const Run& run : draft.runs) {
        left = std::min(left, run.x);
        top = std::min(top, run.y);
    }
    Pattern pattern{.rule = {load.keep(draft.rule), draft.rule.size()},
                    .rule_line = draft.rule_line};
    for (Run& run : draft.runs) {
        run = {run.x - left, run.y - top, run.length};
        pattern.width = std::max(pattern.width, static_cast<std::uint32_t>(run.x + run.length));
        pattern.height = std::max(pattern.height, static_cast<std::uint32_t>(run.y + 1));
    }
    pattern.runs = {load.keep(draft.runs), draft.runs.size()};
    return load.keep(std::array{pattern});
}

} // namespace life
