#include "roots.hpp"

#include "files.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

namespace orrery {
namespace {

namespace fs = std::filesystem;

fs::path tidy(const fs::path& path) {
    return fs::absolute(path.empty() ? "." : path).lexically_normal();
}

bool leads_out(const fs::path& relative) {
    return relative.empty() || relative.is_absolute() || *relative.begin() == "..";
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// The file below `root` whose name differs in letter case alone, as Windows would find it.
std::optional<fs::path> find_in_any_case(const fs::path& root, const fs::path& relative) {
    fs::path found;
    for (const fs::path& part : relative) {
        std::error_code ignored;
        const auto entry = std::ranges::find(
            fs::directory_iterator(root / found, ignored), fs::directory_iterator(),
            in_lower_case(part),
            [](const fs::directory_entry& one) { return in_lower_case(one.path().filename()); });
        if (entry == fs::directory_iterator()) {
            return std::nullopt;
        }
        found /= entry->path().filename();
    }
    return is_file(root / found) ? std::optional(found) : std::nullopt;
}

/// The name from a root of a file that is missing, if it is there in another letter case.
std::optional<std::string> name_in_another_case(const std::vector<fs::path>& roots,
                                                const fs::path& file) {
    for (const fs::path& root : roots) {
        if (const fs::path relative = file.lexically_relative(root);
            find_in_any_case(root, relative)) {
            return relative.generic_string();
        }
    }
    return std::nullopt;
}

} // namespace

void Roots::add(const fs::path& folder) {
    const fs::path root = tidy(folder) / "";
    const std::scoped_lock lock(mutex_);
    if (std::ranges::find(folders_, root) == folders_.end()) {
        folders_.push_back(root);
    }
}

void Roots::add_for_module(const std::string& module, const fs::path& folder) {
    const std::scoped_lock lock(mutex_);
    module_folders_[module] = tidy(folder);
}

std::vector<fs::path> Roots::folders() const {
    const std::scoped_lock lock(mutex_);
    return folders_;
}

std::optional<fs::path> Roots::find(std::string_view name) const {
    std::vector<fs::path> roots = folders();
    if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
        const std::scoped_lock lock(mutex_);
        if (const auto module = module_folders_.find(name.substr(0, colon));
            module != module_folders_.end()) {
            roots = {module->second};
            name.remove_prefix(colon + 1);
        }
    }
    const fs::path relative = fs::path(name).lexically_normal();
    for (const fs::path& root : roots) {
        if (!leads_out(relative) && is_file(root / relative)) {
            return root / relative;
        }
    }
    return std::nullopt;
}

fs::path Roots::locate(std::string_view name) const {
    if (std::optional<fs::path> file = find(name)) {
        return *file;
    }
    throw missing(name);
}

Error Roots::missing(std::string_view name) const {
    if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
        const std::scoped_lock lock(mutex_);
        if (const auto module = module_folders_.find(name.substr(0, colon));
            module != module_folders_.end()) {
            return Error(
                fmt::format("there is no file \"{}\" among the assets of module \"{}\", in {}",
                            name.substr(colon + 1), module->first, module->second.string()));
        }
    }
    if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; })) {
        return Error("a file's name has a control character; in double quotes a backslash starts "
                     "an escape, so write the path with \"/\"");
    }
    std::string searched;
    for (const fs::path& root : folders()) {
        if (const auto other = find_in_any_case(root, fs::path(name).lexically_normal())) {
            return Error(
                fmt::format("there is no file \"{}\"; did you mean \"{}\"? Letter case counts",
                            name, other->generic_string()));
        }
        searched += (searched.empty() ? "" : ", ") + root.string();
    }
    return Error(fmt::format("there is no file \"{}\" in {}; check its name, or list its folder in "
                             "the scene's assets",
                             name, searched.empty() ? "any root" : searched));
}

std::string Roots::name_for(std::string_view typed, const fs::path& base) const {
    if (typed.empty() || typed.starts_with(recipe_prefix)) {
        return std::string(typed);
    }
    std::string text(typed);
    std::ranges::replace(text, '\\', '/');

    // Whether a file outside the roots exists is not looked at, so a remote client cannot learn it.
    const fs::path file = tidy(base / text);
    if (!contains(file)) {
        throw Error(
            fmt::format("\"{}\" is outside the folders that files may come from; add \"{}\" to "
                        "the scene's assets, or give it to --assets",
                        typed, fs::path(text).parent_path().string()));
    }
    if (!is_file(file)) {
        if (!find(text)) {
            throw missing(name_in_another_case(folders(), file).value_or(text));
        }
        return fs::path(text).lexically_normal().generic_string();
    }
    for (const fs::path& root : folders()) {
        const fs::path relative = file.lexically_relative(root);
        if (!leads_out(relative) && find(relative.generic_string()) == file) {
            return relative.generic_string();
        }
    }
    if (std::ranges::none_of(folders(), [&](const fs::path& root) {
            return !leads_out(file.lexically_relative(root));
        })) {
        throw Error(
            fmt::format("\"{}\" is among a module's assets, so name it as MODULE:path", typed));
    }
    throw Error(fmt::format(
        "\"{}\" is hidden by a file of the same name in an earlier root; rename one of them",
        typed));
}

bool Roots::contains(const fs::path& file) const {
    const auto holds = [path = tidy(file)](const fs::path& root) {
        return !leads_out(path.lexically_relative(root));
    };
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(folders_, holds) ||
           std::ranges::any_of(module_folders_,
                               [&](const auto& module) { return holds(module.second); });
}

} // namespace orrery
