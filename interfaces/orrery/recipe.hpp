// Reads the parameters of a recipe: "width=64&style=caves".
#pragma once

#include <orrery/error.hpp>

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery {

/// Each call throws an error that names the parameter and what it may be.
class RecipeParameters {
public:
    using Names = std::initializer_list<std::string_view>;

    /// `text` must outlive this. It may have each of `known` once, and `seed`.
    RecipeParameters(std::string_view text, Names known) {
        while (!text.empty()) {
            const std::string_view item = text.substr(0, text.find('&'));
            text.remove_prefix(std::min(item.size() + 1, text.size()));
            const std::string_view name = item.substr(0, item.find('='));
            if (name != "seed" && std::ranges::find(known, name) == known.end()) {
                throw Error("it has no parameter \"" + std::string(name) + "\"; it takes seed" +
                            listed(known));
            }
            if (find(name)) {
                throw Error("it has " + std::string(name) + " twice");
            }
            items_.emplace_back(name, item.substr(std::min(name.size() + 1, item.size())));
        }
    }

    [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const {
        const auto found = std::ranges::find(items_, name, &Item::first);
        return found != items_.end() ? std::optional(found->second) : std::nullopt;
    }

    template <class Number>
    [[nodiscard]] Number number(std::string_view name, Number usual, Number min, Number max) const {
        const std::optional<std::string_view> text = find(name);
        if (!text) {
            return usual;
        }
        Number value{};
        const char* end = std::to_address(text->end());
        const std::from_chars_result read =
            std::from_chars(std::to_address(text->begin()), end, value);
        if (read.ec == std::errc{} && read.ptr == end && value >= min && value <= max) {
            return value;
        }
        throw Error(std::string(name) + " must be a " +
                    (std::is_integral_v<Number> ? "whole " : "") + "number from " + digits(min) +
                    " to " + digits(max) + ", not \"" + std::string(*text) + '"');
    }

    /// Its place among `choices`; 0 if it is left out.
    [[nodiscard]] std::size_t choice(std::string_view name, Names choices) const {
        const std::string_view text = find(name).value_or(*choices.begin());
        const auto* found = std::ranges::find(choices, text);
        if (found == choices.end()) {
            throw Error(std::string(name) + " must be one of" + listed(choices).substr(1) +
                        ", not \"" + std::string(text) + '"');
        }
        return static_cast<std::size_t>(found - choices.begin());
    }

private:
    using Item = std::pair<std::string_view, std::string_view>;

    static std::string listed(Names names) {
        std::string list;
        for (const std::string_view name : names) {
            list.append(", ").append(name);
        }
        return list;
    }

    template <class Number> static std::string digits(Number number) {
        std::string text(32, ' ');
        const char* end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
        return text.substr(0, static_cast<std::size_t>(end - text.data()));
    }

    std::vector<Item> items_;
};

} // namespace orrery
