#include "arguments.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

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

void Arguments::refuse(std::string_view cause) const {
    throw Error(fmt::format("{}; usage: {}", cause, usage_));
}

} // namespace orrery::ctl
