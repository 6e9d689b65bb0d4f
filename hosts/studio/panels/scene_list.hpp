#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace orrery::studio {

/// The built-in scenes, each with what the comment at the top of its file says first.
class SceneList {
public:
    SceneList();

    /// Returns the name of the one that was clicked, if any.
    [[nodiscard]] std::string draw(std::string_view current) const;

private:
    struct Entry {
        std::string name;
        std::string summary; ///< The comment's first sentence.
        std::string comment;
    };

    std::vector<Entry> entries_;
};

} // namespace orrery::studio
