#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace orrery {

/// The items of a list that is separated by commas, without the spaces around them.
inline std::vector<std::string_view> split_names(std::string_view list) {
    std::vector<std::string_view> names;
    while (!list.empty()) {
        std::string_view name = list.substr(0, list.find(','));
        list.remove_prefix(std::min(name.size() + 1, list.size()));
        name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
        if (!name.empty()) {
            names.push_back(name.substr(0, name.find_last_not_of(' ') + 1));
        }
    }
    return names;
}

} // namespace orrery
