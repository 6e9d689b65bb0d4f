#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace orrery {

/// A program's or a subcommand's options. It keeps CLI11, which is slow to compile, in one file.
///
/// A name that starts with "--" is an option, and any other a positional argument. `kind` is what
/// the help calls its value. Every target must live until `parse` returns.
class CommandLine {
public:
    /// It has `--help`, `--version` and `--json`.
    CommandLine(const std::string& program, const std::string& description);

    CommandLine subcommand(const std::string& name, const std::string& description);

    void flag(const std::string& name, bool& target, const std::string& help);
    void option(const std::string& name, const std::string& kind, std::string& target,
                const std::string& help);
    void required(const std::string& name, std::string& target, const std::string& help);

    /// It may be given many times.
    void option(const std::string& name, const std::string& kind, std::vector<std::string>& target,
                const std::string& help);

    void option(const std::string& name, const std::string& kind,
                std::optional<std::uint64_t>& target, const std::string& help,
                std::uint64_t min = 0, std::uint64_t max = UINT64_MAX);

    /// A time, given in seconds.
    void option(const std::string& name, std::optional<std::chrono::milliseconds>& target,
                const std::string& help, std::chrono::milliseconds min,
                std::chrono::milliseconds max);

    /// Text for the end of the help.
    void footer(const std::string& text);

    /// Makes `parse` leave the words that it does not know for `rest`.
    void keep_rest();
    [[nodiscard]] std::vector<std::string> rest() const;

    /// Returns false if it printed the help or the version. Throws for bad usage.
    bool parse(int count, const char* const* arguments);

    /// After `parse`: whether this subcommand was the one given.
    [[nodiscard]] bool chosen() const;

private:
    CommandLine(std::shared_ptr<CLI::App> root, CLI::App* app)
        : root_(std::move(root)), app_(app) {}

    std::shared_ptr<CLI::App> root_;
    CLI::App* app_;
};

/// Throws an error that names `what` unless the text is a whole number within the bounds.
std::uint64_t parse_whole_number(const std::string& what, const std::string& text,
                                 std::uint64_t min = 0, std::uint64_t max = UINT64_MAX);

} // namespace orrery
