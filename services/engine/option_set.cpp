#include "option_set.hpp"

#include <orrery/interface.hpp>
#include <orrery/name_list.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orrery {

OptionSet::OptionSet() : abi_(table_for<orr_options>(*this)) {
    abi_.add = method<&OptionSet::add>;
    abi_.remove = method<&OptionSet::remove>;
}

void OptionSet::add(const orr_option* option) {
    const std::string path(view(option->path));
    const std::vector<std::string_view> choices = split_names(view(option->choices));
    if (option->choose == nullptr || choices.empty()) {
        throw Error("an option needs its size, a choice and a function");
    }
    if (!offered_.emplace(path, Offered{{choices.begin(), choices.end()}, *option}).second) {
        throw Error("there are two options named " + path);
    }
    try {
        if (const auto earlier = chosen_.find(path); earlier != chosen_.end()) {
            choose(path, earlier->second);
        }
    } catch (const Error&) {
        remove(path);
        throw;
    }
}

void OptionSet::remove(std::string_view path) {
    offered_.erase(std::string(path));
}

std::optional<std::string> OptionSet::find(std::string_view path) const {
    const auto option = offered_.find(path);
    if (option == offered_.end()) {
        return std::nullopt;
    }
    const auto chosen = chosen_.find(path);
    return chosen != chosen_.end() ? chosen->second : option->second.choices.front();
}

std::map<std::string, std::vector<std::string>> OptionSet::all() const {
    std::map<std::string, std::vector<std::string>> options;
    for (const auto& [path, option] : offered_) {
        options.emplace(path, option.choices);
    }
    return options;
}

void OptionSet::choose(const std::string& path, const Value& choice) {
    const auto& [choices, option] = offered_.at(path);
    const auto* name = choice.as<std::string>();
    const auto found = name != nullptr ? std::ranges::find(choices, *name) : choices.end();
    if (found == choices.end()) {
        throw ValueError(choice, fmt::format("{} must be one of {}, not {}", path,
                                             fmt::join(choices, ", "), to_text(choice)));
    }
    Cause cause;
    if (option.choose(option.user, static_cast<std::uint32_t>(found - choices.begin()), &cause) !=
        ORR_OK) {
        throw ValueError(choice, message(cause));
    }
    chosen_[path] = *found;
}

void OptionSet::take_from(Value::Table& settings) {
    for (auto& [singleton, value] : settings) {
        if (value.as<Value::Table>() == nullptr) {
            continue;
        }
        Value::Table fields;
        for (const Value::Member& field : *value.as<Value::Table>()) {
            if (const std::string path = singleton + '.' + field.first; offered_.contains(path)) {
                choose(path, field.second);
            } else {
                fields.push_back(field);
            }
        }
        const std::uint32_t line = value.line();
        value = std::move(fields);
        value.set_line(line);
    }
}

} // namespace orrery
