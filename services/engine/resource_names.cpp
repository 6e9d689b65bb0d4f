#include "resource_names.hpp"

#include "module_search.hpp"

#include "kernel/module.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

std::string ResourceNames::name(std::string_view typed) {
    std::string name = kernel_->roots.name_for(typed, folder_);
    if (!name.empty() && !kernel_->resources.has_loader_for(name)) {
        find_loader(name);
    }
    return name;
}

std::string ResourceNames::name_from_command_line(std::string_view typed) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(typed, ignored)) {
        return name(typed);
    }
    const std::filesystem::path file = std::filesystem::absolute(typed);
    if (!kernel_->roots.contains(file)) {
        kernel_->roots.add(file.parent_path());
    }
    return name(file.string());
}

void ResourceNames::find_loader(const std::string& name) {
    const std::string source = source_of(name);
    const auto loads_it = [&](const orr_module& module) {
        return lists(module.file_types, source);
    };
    if (std::ranges::any_of(loaders_, loads_it, &Library::descriptor)) {
        return;
    }
    const std::optional<Library> library = find_own_module(loads_it);
    if (!library) {
        throw Error(fmt::format(
            "no module loads \"{}\"; convert it, or add a plugin that reads \"{}\"", name, source));
    }
    loaders_.push_back(*library);
}

} // namespace orrery
