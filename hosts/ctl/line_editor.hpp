#pragma once

#include "completion.hpp"

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct editline;
struct history;

namespace orrery::ctl {

/// Reads lines from the terminal, with libedit's editing and history, and completion on Tab.
class LineEditor {
public:
    /// It is given the line up to the cursor, and must not throw.
    using Completer = std::function<Completion(std::string_view line)>;

    /// History is kept only in memory if `history_file` is empty or cannot be written.
    LineEditor(std::filesystem::path history_file, Completer completer);
    LineEditor(const LineEditor&) = delete;
    LineEditor& operator=(const LineEditor&) = delete;

    /// Nothing at the end of input. Ctrl-C gives an empty line.
    std::optional<std::string> read(std::string prompt);

private:
    static LineEditor& of(editline* editor);

    unsigned char complete();
    unsigned char drop_line();
    void remember(const std::string& line);

    std::filesystem::path history_file_;
    Completer completer_;
    std::string prompt_;
    bool dropped_ = false;
    std::unique_ptr<struct history, void (*)(struct history*)> history_;
    std::unique_ptr<editline, void (*)(editline*)> editor_;
};

} // namespace orrery::ctl
