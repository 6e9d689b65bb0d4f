#include "arguments.hpp"

#include "program/command_line.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace orrery::ctl {

std::optional<std::string> Arguments::option(std::string_view name) {
    for (auto word = words_.begin(); word != words_.end(); ++word) {
        if (word->starts_with(std::string(name) + '=')) {
            std::string value = word->substr(name.size() + 1);
            words_.erase(word);
            return value;
        }
        if (*word == name) {
            if (word + 1 == words_.end()) {
                refuse(fmt::format("{} needs a value", name));
            }
            std::string value = word[1];
            words_.erase(word, word + 2);
            return value;
        }
    }
    return std::nullopt;
}

std::optional<std::uint64_t> Arguments::whole_option(const std::string& name, std::uint64_t min,
                                                     std::uint64_t max) {
    const std::optional<std::string> text = option(name);
    return text ? std::optional(parse_whole_number(name, *text, min, max)) : std::nullopt;
}

bool Arguments::flag(std::string_view name) {
    return std::erase(words_, name) != 0;
}

const std::vector<std::string>& Arguments::words(std::size_t least, std::size_t most) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
        if (words_[i].starts_with("--") || i >= most) {
            refuse(fmt::format("\"{}\" was not expected", words_[i]));
        }
    }
    if (words_.size() < least) {
        refuse("something is missing");
    }
    return words_;
}

std::pair<std::string, std::string> Arguments::sides(const std::string& word) const {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
        refuse(fmt::format("\"{}\" has no \"=\"", word));
    }
    return {word.substr(0, equals), word.substr(equals + 1)};
}

void Arguments::refuse(std::string_view cause) const {
    throw Error(fmt::format("{}; usage: {}", cause, usage_));
}

double parse_number(std::string_view what, std::string_view text) {
    double number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) {
        throw Error(fmt::format("{} must be a number, not \"{}\"", what, text));
    }
    return number;
}

} // namespace orrery::ctl
