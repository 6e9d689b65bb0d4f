#include "line_editor.hpp"

#include <fmt/core.h>
#include <histedit.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <new>

namespace orrery::ctl {
namespace {

constexpr int history_lines = 1000;
constexpr std::size_t most_choices_shown = 200;

/// The editor draws on standard error, so that results can be piped while one types.
editline* open_editor() {
    std::setlocale(LC_CTYPE, "");
    return el_init("orrery-ctl", stdin, stderr, stderr);
}

bool continues_a_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// The start that all of the sorted choices share, in whole characters.
std::string shared_start(const std::vector<std::string>& choices) {
    const std::string& first = choices.front();
    auto end = std::ranges::mismatch(first, choices.back()).in1;
    while (end != first.begin() && end != first.end() && continues_a_character(*end)) {
        --end;
    }
    return {first.begin(), end};
}

/// Lists the choices in columns, without the part of the path that they all have.
void show(const std::vector<std::string>& choices) {
    const std::string shared = shared_start(choices);
    const std::size_t hidden = shared.find_last_of("/.") + 1;
    const std::size_t shown = std::min(choices.size(), most_choices_shown);
    std::size_t width = 1;
    for (std::size_t i = 0; i < shown; ++i) {
        width = std::max(width, choices[i].size() - hidden + 2);
    }
    winsize terminal{};
    const bool measured = ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col != 0;
    const std::size_t columns = std::max<std::size_t>((measured ? terminal.ws_col : 80) / width, 1);

    for (std::size_t i = 0; i < shown; ++i) {
        fmt::print(stderr, "{}{:{}}", i % columns == 0 ? "\n" : "", choices[i].substr(hidden),
                   width);
    }
    if (shown < choices.size()) {
        fmt::print(stderr, "\nand {} more", choices.size() - shown);
    }
    fmt::print(stderr, "\n");
}

} // namespace

LineEditor::LineEditor(std::filesystem::path history_file, Completer completer)
    : history_file_(std::move(history_file)), completer_(std::move(completer)),
      history_(history_init(), history_end), editor_(open_editor(), el_end) {
    if (history_ == nullptr || editor_ == nullptr) {
        throw std::bad_alloc();
    }
    HistEvent event{};
    history(history_.get(), &event, H_SETSIZE, history_lines);
    history(history_.get(), &event, H_SETUNIQUE, 1);
    history(history_.get(), &event, H_LOAD, history_file_.c_str());

    editline* editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, history_.get());
    el_set(editor, EL_PROMPT, +[](editline* self) { return of(self).prompt_.data(); });
    el_set(
        editor, EL_ADDFN, "complete", "Complete the word before the cursor",
        +[](editline* self, int /*key*/) { return of(self).complete(); });
    el_set(editor, EL_BIND, "^I", "complete", nullptr);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);

    // While a line is edited Ctrl-C is a key, as a signal could come just before the read blocks.
    el_set(editor, EL_SETTY, "-d", "-intr", nullptr);
    el_set(
        editor, EL_ADDFN, "drop-line", "Drop the line",
        +[](editline* self, int /*key*/) { return of(self).drop_line(); });
    el_set(editor, EL_BIND, "^C", "drop-line", nullptr);
    el_source(editor, nullptr);
}

std::optional<std::string> LineEditor::read(std::string prompt) {
    prompt_ = std::move(prompt);
    dropped_ = false;
    int count = 0;
    const char* typed = el_gets(editor_.get(), &count);
    if (typed == nullptr) {
        fmt::print(stderr, "{}\n", dropped_ ? "^C" : "");
        return dropped_ ? std::optional<std::string>("") : std::nullopt;
    }
    std::string line = typed;
    line.erase(line.find_last_not_of(" \t\r\n") + 1);
    if (!line.empty()) {
        remember(line);
    }
    return line;
}

LineEditor& LineEditor::of(editline* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<LineEditor*>(self);
}

unsigned char LineEditor::complete() {
    const LineInfo& info = *el_line(editor_.get());
    const std::string line(info.buffer, info.cursor);
    const Completion completion = completer_(line);
    if (completion.choices.empty()) {
        return CC_ERROR;
    }

    const std::string typed = line.substr(completion.begin);
    const std::string shared = shared_start(completion.choices);
    if (completion.choices.size() > 1 && shared.size() <= typed.size()) {
        show(completion.choices);
        return CC_REDISPLAY;
    }
    const auto characters = std::ranges::count_if(typed, std::not_fn(continues_a_character));
    el_deletestr(editor_.get(), static_cast<int>(characters));
    el_insertstr(editor_.get(), shared.c_str());
    return CC_REFRESH;
}

unsigned char LineEditor::drop_line() {
    dropped_ = true;
    return CC_EOF;
}

/// The file is written after each line, so that a prompt that is killed loses none.
void LineEditor::remember(const std::string& line) {
    HistEvent event{};
    history(history_.get(), &event, H_ENTER, line.c_str());
    if (!history_file_.empty()) {
        std::error_code ignored;
        std::filesystem::create_directories(history_file_.parent_path(), ignored);
        history(history_.get(), &event, H_SAVE, history_file_.c_str());
    }
}

} // namespace orrery::ctl
