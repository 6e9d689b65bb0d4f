#pragma once

#include <orrery/error.hpp>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

inline constexpr std::string_view recipe_prefix = "recipe:";

/// The folders that files may come from. A link that their owner put inside one is followed; ".."
/// never leads out. Any thread.
class Roots {
public:
    /// Earlier roots hide later ones.
    void add(const std::filesystem::path& folder);

    /// The folder of the names that start with "MODULE:".
    void add_for_module(const std::string& module, const std::filesystem::path& folder);

    /// The roots that `add` was given, as absolute paths.
    [[nodiscard]] std::vector<std::filesystem::path> folders() const;

    /// The file that a resource's name stands for. The first throws if there is none.
    [[nodiscard]] std::filesystem::path locate(std::string_view name) const;
    [[nodiscard]] std::optional<std::filesystem::path> find(std::string_view name) const;

    /// The resource's name for what a person typed: a path from `base`, or from any root. It is the
    /// same wherever the roots lie, so it can be hashed. Throws if the file is missing or outside.
    [[nodiscard]] std::string name_for(std::string_view typed,
                                       const std::filesystem::path& base) const;

    [[nodiscard]] bool contains(const std::filesystem::path& file) const;

private:
    [[nodiscard]] Error missing(std::string_view name) const;

    mutable std::mutex mutex_;
    std::vector<std::filesystem::path> folders_;
    std::map<std::string, std::filesystem::path, std::less<>> module_folders_;
};

} // namespace orrery
