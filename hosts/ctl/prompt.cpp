#include "prompt.hpp"

#include "completion.hpp"
#include "interrupt.hpp"
#include "line_editor.hpp"
#include "replies.hpp"
#include "words.hpp"

#include <orrery/text_file.hpp>

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace orrery::ctl {
namespace {

namespace fs = std::filesystem;

/// Empty if the user has no home.
fs::path history_file() {
    const char* state = std::getenv("XDG_STATE_HOME");
    if (state != nullptr && fs::path(state).is_absolute()) {
        return fs::path(state) / "orrery/ctl_history";
    }
    const char* home = std::getenv("HOME");
    return home != nullptr ? fs::path(home) / ".local/state/orrery/ctl_history" : fs::path();
}

constexpr std::size_t longest_script_line = std::size_t{1} << 20U;

/// Standard input, a line at a time. A script is run as it arrives, so it is not decoded whole.
class ScriptReader {
public:
    /// A line ends with LF, CRLF or CR. None at the end of input.
    std::optional<std::string> next() {
        int letter = std::getchar();
        if (last_ending_ == '\r' && letter == '\n') {
            letter = std::getchar();
        }
        if (letter == EOF) {
            return std::nullopt;
        }
        std::string line;
        for (; letter != EOF && letter != '\n' && letter != '\r'; letter = std::getchar()) {
            if (letter == 0) {
                throw Error("it is UTF-16, or not text; save the script as UTF-8");
            }
            if (line.size() == longest_script_line) {
                throw Error(
                    fmt::format("it is over the limit of {} MiB", longest_script_line >> 20U));
            }
            line += static_cast<char>(letter);
        }
        last_ending_ = letter;
        return decode_text(line);
    }

private:
    int last_ending_ = 0;
};

/// Returns whether more lines are wanted.
bool run_line(const Console& console, std::string_view line) {
    std::vector<std::string> words = split_line(line);
    const Output output(std::erase(words, "--json") != 0 || console.output.json());
    if (words.empty()) {
        return true;
    }
    if (words.front() == "exit") {
        Arguments("exit", {words.begin() + 1, words.end()}).none();
        return false;
    }
    run_verb({console.host, output}, words);
    return words.front() != "quit";
}

} // namespace

void run_prompt(const Console& console) {
    const auto status = console.host.call<api::Status>(api::GetStatusRequest());
    fmt::print(stderr, "{}Type help for the verbs, and exit to leave.\n", status_text(status));

    const InterruptScope between_verbs;
    LineEditor editor(history_file(),
                      [&](std::string_view line) { return complete(console.host, line); });
    while (const std::optional<std::string> line = editor.read("orrery> ")) {
        try {
            if (!run_line(console, *line)) {
                return;
            }
        } catch (const Client::Cancelled&) {
            fmt::print(stderr, "cancelled\n");
        } catch (const std::exception& error) {
            take_interrupt(); // It was meant for this line, not the next.
            console.output.report(error);
        }
    }
}

void run_script(const Console& console) {
    std::size_t number = 1;
    const auto located = [&](const Error& error) {
        return fmt::format("line {}: {}", number, error.what());
    };
    try {
        ScriptReader script;
        for (auto line = script.next(); line && run_line(console, *line); line = script.next()) {
            ++number;
        }
    } catch (const Client::Cancelled&) {
        throw;
    } catch (const Failure& failure) {
        throw Failure(failure.outcome(), located(failure));
    } catch (const Error& error) {
        throw Error(located(error));
    }
}

} // namespace orrery::ctl
