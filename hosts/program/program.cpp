#include "program.hpp"

#include "stop_signal.hpp"

#include "reflection/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <span>

namespace orrery {

void Output::print(const Value& object, std::string_view text) const {
    if (json_) {
        fmt::print("{}\n", to_json(object));
    } else if (!text.empty()) {
        fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
    }
    std::fflush(stdout);
}

Outcome Output::report(const std::exception& error) const {
    const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    const std::string message = out_of_memory ? "there is not enough memory" : error.what();
    fmt::print(stderr, "{}\n", message);
    print(Value::Table{{"ok", false}, {"error", message}}, "");
    const auto* failure = dynamic_cast<const Failure*>(&error);
    return failure != nullptr ? failure->outcome() : Outcome::bad_input;
}

std::string as_columns(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format("{:{}}  ", row[i], widths[i]);
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

int run_program(int count, const char* const* arguments,
                const std::function<Outcome(const Output&)>& body) {
    const Output output(
        std::ranges::any_of(std::span(arguments, static_cast<std::size_t>(count)),
                            [](std::string_view argument) { return argument == "--json"; }));
    try {
        return static_cast<int>(body(output));
    } catch (const Interrupted& interrupted) {
        output.report(interrupted);
        return interrupted.exit_status();
    } catch (const std::exception& error) {
        return static_cast<int>(output.report(error));
    }
}

} // namespace orrery
