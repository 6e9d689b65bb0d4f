#include "path.hpp"

#include "value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace orrery {
namespace {

constexpr std::size_t longest_path = 4096;

std::optional<std::uint32_t> parse_index(std::string_view text) {
    std::uint32_t number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    return problem == std::errc{} && end == text.data() + text.size() ? std::optional(number)
                                                                      : std::nullopt;
}

/// Takes the text before the next `.` or `[` off the front of `rest`.
std::string take_name(std::string_view& rest) {
    const std::string_view name = rest.substr(0, rest.find_first_of(".["));
    rest.remove_prefix(name.size());
    return std::string(name);
}

std::optional<Step> take_step(std::string_view& rest) {
    const char mark = rest.front();
    rest.remove_prefix(1);
    if (mark == '.') {
        const Step step{.name = take_name(rest)};
        return step.name.empty() ? std::nullopt : std::optional(step);
    }
    const std::size_t close = rest.find(']');
    const std::optional<std::uint32_t> index = parse_index(rest.substr(0, close));
    if (mark != '[' || close == std::string_view::npos || !index) {
        return std::nullopt;
    }
    rest.remove_prefix(close + 1);
    return Step{.index = *index};
}

} // namespace

Path parse_path(std::string_view text) {
    if (text.size() > longest_path) {
        throw Error(fmt::format("the path {} has more than {} bytes", excerpt(text), longest_path));
    }
    const auto malformed = [text] {
        return Error(fmt::format("\"{}\" is not a path; write it like ball/transform.position.y, "
                                 "physics.gravity or flag/cloth.points[17]",
                                 text));
    };
    Path path{.text = std::string(text)};
    std::string_view rest = text;
    if (const std::size_t slash = rest.find('/'); slash != std::string_view::npos) {
        path.entity = rest.substr(0, slash);
        rest.remove_prefix(slash + 1);
        if (path.entity.empty()) {
            throw malformed();
        }
    }

    path.table = take_name(rest);
    if (path.table.empty() && (path.entity.empty() || !rest.empty())) {
        throw malformed();
    }
    while (!rest.empty()) {
        const std::optional<Step> step = take_step(rest);
        if (!step) {
            throw malformed();
        }
        path.steps.push_back(*step);
    }
    return path;
}

std::optional<Entity> parse_entity_id(std::string_view text) {
    const std::size_t mark = text.find('v');
    if (mark == std::string_view::npos) {
        return std::nullopt;
    }
    const std::optional<std::uint32_t> slot = parse_index(text.substr(0, mark));
    const std::optional<std::uint32_t> generation = parse_index(text.substr(mark + 1));
    return slot && generation ? std::optional(Entity{*slot, *generation}) : std::nullopt;
}

} // namespace orrery
