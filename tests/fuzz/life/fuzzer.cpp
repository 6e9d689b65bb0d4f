// Reads the input as a pattern file under each ending, and as a rule.
#include "examples/life/pattern.hpp"
#include "examples/life/rule.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/support/memory_load.hpp"
#include "tests/support/saved_text.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>

namespace orrery::fuzzing {
namespace {

/// Each is a row, its first living cell and the cell after its last.
using Stretches = std::vector<std::array<std::int64_t, 3>>;

/// In order, and with no two that touch, so that the same cells give the same list.
Stretches stretches_of(const life::Pattern& pattern) {
    Stretches all;
    for (const life::Run& run : pattern.runs) {
        all.push_back({run.y, run.x, std::int64_t{run.x} + run.length});
    }
    std::ranges::sort(all);

    Stretches joined;
    for (const auto& [row, first, end] : all) {
        if (!joined.empty() && joined.back()[0] == row && joined.back()[2] >= first) {
            joined.back()[2] = std::max(joined.back()[2], end);
        } else {
            joined.push_back({row, first, end});
        }
    }
    return joined;
}

void check_box(const life::Pattern& pattern, const Stretches& cells) {
    std::int64_t left = cells.empty() ? 0 : INT64_MAX;
    std::int64_t right = 0;
    for (const auto& [row, first, end] : cells) {
        require(first < end, "each run has a cell");
        left = std::min(left, first);
        right = std::max(right, end);
    }
    require(left == 0 && right == pattern.width, "the box is as wide as the cells");
    require(cells.empty() ? pattern.height == 0
                          : cells.front()[0] == 0 && cells.back()[0] + 1 == pattern.height,
            "the box is as high as the cells");
}

std::string as_rle(const Stretches& cells) {
    std::string text;
    const auto add = [&](std::int64_t count, char tag) {
        text += count > 0 ? std::to_string(count) + tag : "";
    };
    std::int64_t x = 0;
    std::int64_t y = 0;
    for (const auto& [row, first, end] : cells) {
        add(row - y, '$');
        add(first - (row == y ? x : 0), 'b');
        add(end - first, 'o');
        std::tie(x, y) = std::pair(end, row);
    }
    return text + '!';
}

/// An error here is a finding.
Stretches cells_in(std::string_view name, const std::string& text) {
    const test::MemoryLoad file(name, text);
    return stretches_of(*life::load_pattern(file.load()));
}

void read_as_rule(std::string_view text) {
    if (const std::optional<life::Rule> rule = life::parse_rule(text)) {
        require((rule->births | rule->survivals) < 512, "a rule counts up to 8 neighbours");
        require(life::parse_rule(life::to_string(*rule)) == rule, "a rule's text gives that rule");
    } else {
        require(life::why_unsupported(text).size() < 500, "a refusal is short");
    }
}

void read_as_pattern(std::string_view name, std::string_view input) {
    const test::MemoryLoad file(name, input);
    const life::Pattern* pattern = nullptr;
    try {
        pattern = life::load_pattern(file.load());
    } catch (const Error& error) {
        require(std::string_view(error.what()).starts_with("line "), "a refusal gives its line");
        return;
    }
    const Stretches cells = stretches_of(*pattern);
    check_box(*pattern, cells);
    read_as_rule(pattern->rule);

    // A file with negative places can be twice as wide as one in RLE.
    if (std::max(pattern->width, pattern->height) <= 1'000'000'000) {
        require(cells_in("again.rle", as_rle(cells)) == cells, "RLE brings the cells back");
    }
    if (std::ranges::all_of(input, [](unsigned char c) { return c > 0 && c < 128 && c != '\r'; })) {
        require(cells_in(name, test::as_utf16(input)) == cells, "the encoding changes no cell");
    }
}

} // namespace

void fuzz(std::string_view input) {
    read_as_rule(input);
    for (const char* name : {"a.rle", "a.cells", "a.lif"}) {
        read_as_pattern(name, input);
    }
}

std::vector<std::string> seeds() {
    std::vector<std::string> all{"B36/S23",
                                 "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
                                 "#r 23/36\r\n12b3A$\r\n2$.O1\r\n0o!",
                                 "!Name: Glider\n!Rule: Seeds\n.O\n..O\n\nOOO\n",
                                 "#Life 1.06\n#R S23/B3\n0 -1\n1, 0\n-1 1\n0 1\n+1 1\n",
                                 "#Life 1.05\n#P -1 -1\n.*\n#P 40 0\n..*\n***\n",
                                 test::as_utf16("x = 2, y = 1\n2o!\n")};
    std::ranges::copy(files_below("examples/life", ".cells"), std::back_inserter(all));
    if (const char* samples = std::getenv("ORRERY_SAMPLES")) {
        const std::filesystem::path folder = std::filesystem::absolute(samples) / "life";
        std::ranges::copy(files_below(folder, ""), std::back_inserter(all));
    }
    return all;
}

} // namespace orrery::fuzzing
