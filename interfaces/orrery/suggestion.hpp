#pragma once

#include <algorithm>
#include <cctype>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {
namespace detail {

inline constexpr std::size_t most_listed = 16;
inline constexpr std::size_t longest_compared = 64;

inline bool same_letter(char a, char b) {
    return std::tolower(static_cast<unsigned char>(a)) ==
           std::tolower(static_cast<unsigned char>(b));
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> two_back(b.size() + 1);
    std::vector<std::size_t> one_back(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(two_back, one_back);
        std::swap(one_back, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced =
                one_back[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
            row[j] = std::min({one_back[j] + 1, row[j - 1] + 1, replaced});
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = std::min(row[j], two_back[j - 2] + 1);
            }
        }
    }
    return row.back();
}

} // namespace detail

/// The end of a message about an unknown name: the nearest known one, else a short list of them
/// all, else nothing.
inline std::string suggest(std::string_view name, const std::vector<std::string_view>& known) {
    name = name.substr(0, detail::longest_compared);
    std::string_view nearest;
    std::size_t least = name.size() / 3 + 1;
    for (const std::string_view candidate : known) {
        if (const std::size_t edits =
                detail::edit_distance(name, candidate.substr(0, detail::longest_compared));
            edits < least) {
            least = edits;
            nearest = candidate;
        }
    }
    if (!nearest.empty()) {
        return "; did you mean \"" + std::string(nearest) + "\"?";
    }

    std::string choices;
    if (known.size() <= detail::most_listed) {
        for (const std::string_view candidate : known) {
            choices.append(choices.empty() ? "; the choices are " : ", ").append(candidate);
        }
    }
    return choices;
}

} // namespace orrery
