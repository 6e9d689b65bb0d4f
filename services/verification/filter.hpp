#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// Which differences count. A pattern is the start of a path, with or without an entity:
/// "velocity", "transform.position", "ball/" or "ball/transform".
struct Filter {
    std::vector<std::string> only;
    std::vector<std::string> ignore;

    /// Floats and doubles this close count as equal.
    double tolerance = 0;

    [[nodiscard]] bool is_exact() const { return only.empty() && ignore.empty() && tolerance == 0; }

    /// Whether anything in the table could count.
    [[nodiscard]] bool concerns(std::string_view table) const;

    /// Whether a difference at or below this place could count.
    [[nodiscard]] bool concerns(std::string_view entity, std::string_view place) const;

    /// A misspelt `only` would compare nothing, and so pass. This throws unless `finds_anything`
    /// for a filter of each pattern alone.
    void check_spelling(const std::function<bool(const Filter&)>& finds_anything) const;
};

} // namespace orrery
