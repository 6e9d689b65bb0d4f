#include "command_line.hpp"

#include <orrery/error.hpp>
#include <orrery/suggestion.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include <charconv>

namespace orrery {
namespace {

void add_json_flag(CLI::App& app) {
    app.add_flag("--json")->description("Print the result as JSON");
}

/// CLI11 would list all the words that it did not know, last first.
std::string describe_unknown(const CLI::App& app, const std::string& word) {
    std::vector<std::string_view> known;
    if (word.starts_with("--")) {
        const std::string name = word.substr(0, word.find('='));
        std::vector<std::string> options;
        for (const CLI::Option* option : app.get_options()) {
            options.push_back(option->get_name());
        }
        known.assign(options.begin(), options.end());
        return fmt::format("there is no option {}{}", name, suggest(name, known));
    }
    for (const CLI::App* subcommand : app.get_subcommands(nullptr)) {
        known.emplace_back(subcommand->get_name());
    }
    return fmt::format("\"{}\" was not expected{}", word, suggest(word, known));
}

} // namespace

CommandLine::CommandLine(const std::string& program, const std::string& description)
    : root_(std::make_shared<CLI::App>(description, program)), app_(root_.get()) {
    app_->set_version_flag("--version", program + " " ORRERY_VERSION);
    add_json_flag(*app_);
}

CommandLine CommandLine::subcommand(const std::string& name, const std::string& description) {
    app_->require_subcommand(0, 1);
    CLI::App* subcommand = app_->add_subcommand(name, description);
    add_json_flag(*subcommand);
    return {root_, subcommand};
}

void CommandLine::flag(const std::string& name, bool& target, const std::string& help) {
    app_->add_flag_callback(name, [&target] { target = true; }, help);
}

void CommandLine::option(const std::string& name, const std::string& kind, std::string& target,
                         const std::string& help) {
    app_->add_option(name, target, help)->type_name(kind);
}

void CommandLine::required(const std::string& name, std::string& target, const std::string& help) {
    app_->add_option(name, target, help)->type_name("")->required();
}

void CommandLine::option(const std::string& name, const std::string& kind,
                         std::vector<std::string>& target, const std::string& help) {
    const auto keep = [&target](const CLI::results_t& values) {
        target = values;
        return true;
    };
    app_->add_option(name, keep, help)
        ->type_name(kind)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void CommandLine::option(const std::string& name, const std::string& kind,
                         std::optional<std::uint64_t>& target, const std::string& help,
                         std::uint64_t min, std::uint64_t max) {
    const auto keep = [&target, name, min, max](const CLI::results_t& values) {
        target = parse_whole_number(name, values.back(), min, max);
        return true;
    };
    app_->add_option(name, keep, help)->type_name(kind);
}

void CommandLine::option(const std::string& name, std::optional<std::chrono::milliseconds>& target,
                         const std::string& help, std::chrono::milliseconds min,
                         std::chrono::milliseconds max) {
    using Seconds = std::chrono::duration<double>;
    const auto keep = [&target, name, least = Seconds(min).count(),
                       most = Seconds(max).count()](const CLI::results_t& values) {
        const std::string& text = values.back();
        double seconds = 0;
        const auto [end, problem] =
            std::from_chars(text.data(), text.data() + text.size(), seconds);
        const bool is_within = seconds >= least && seconds <= most;
        if (problem != std::errc{} || end != text.data() + text.size() || !is_within) {
            throw Error(fmt::format("{} must be a number of seconds from {} to {}, not \"{}\"",
                                    name, least, most, text));
        }
        target = std::chrono::round<std::chrono::milliseconds>(Seconds(seconds));
        return true;
    };
    app_->add_option(name, keep, help)->type_name("SECONDS");
}

void CommandLine::footer(const std::string& text) {
    app_->footer(text);
}

void CommandLine::keep_rest() {
    app_->allow_extras();
}

std::vector<std::string> CommandLine::rest() const {
    return app_->remaining();
}

bool CommandLine::parse(int count, const char* const* arguments) {
    try {
        app_->parse(count, arguments);
        return true;
    } catch (const CLI::Success& request) {
        app_->exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        const CLI::App* chosen = app_;
        std::string command = app_->get_name();
        while (!chosen->get_subcommands().empty()) {
            chosen = chosen->get_subcommands().front();
            command += ' ' + chosen->get_name();
        }
        const std::vector<std::string> unknown = app_->remaining(true);
        const bool is_extra = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
        const std::string cause = is_extra && !unknown.empty()
                                      ? describe_unknown(*chosen, unknown.front())
                                      : error.what();
        throw Error(
            fmt::format("{}{} {} --help", cause, cause.ends_with('?') ? " See" : "; see", command));
    }
}

bool CommandLine::chosen() const {
    return app_->parsed();
}

std::uint64_t parse_whole_number(const std::string& what, const std::string& text,
                                 std::uint64_t min, std::uint64_t max) {
    std::uint64_t number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem != std::errc{} || end != text.data() + text.size() || number < min ||
        number > max) {
        throw Error(fmt::format("{} must be a whole number {}, not \"{}\"", what,
                                max == UINT64_MAX ? fmt::format("from {} up", min)
                                                  : fmt::format("from {} to {}", min, max),
                                text));
    }
    return number;
}

} // namespace orrery
