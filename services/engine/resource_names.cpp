#include "resource_names.hpp"

#include "linked_files.hpp"
#include "module_location.hpp"

#include <orrery/abi/state.h>

#include <fmt/core.h>

namespace orrery {
namespace {

std::vector<Library> modules_needed(const LinkedFiles& linked, const Kernel& kernel,
                                    std::set<std::string>& unloadable) {
    Wants wants;
    for (const auto* names : {&linked.files, &linked.recipes}) {
        for (const std::string& name : *names) {
            if (!unloadable.contains(source_of(name)) && !kernel.resources.has_loader_for(name)) {
                wants.sources.insert(source_of(name));
            }
        }
    }
    const auto& state = *static_cast<const orr_state*>(kernel.interfaces.at(ORR_STATE_ID).table);
    for (const std::string& table : linked.tables) {
        if (state.find_table(&state, to_abi(table)) == 0) {
            wants.tables.insert(table);
        }
    }
    std::vector<Library> needed = own_modules_for(wants);
    unloadable.merge(wants.sources);
    return needed;
}

} // namespace

std::string ResourceNames::name(std::string_view typed) {
    std::string name = kernel_->roots.name_for(typed, folder_);
    if (name.empty() || fresh_.contains(name)) {
        return name;
    }
    check_loadable(name);
    if (source_of(name) == ".toml") {
        if (const LinkedFiles linked = follow_links(*kernel_, {.resources = {name}});
            !linked.problems.empty()) {
            throw Error(linked.problems.front());
        }
    }
    fresh_.insert(name);
    return name;
}

void ResourceNames::check_loadable(const std::string& name) {
    const std::string source = source_of(name);
    if (loadable_.contains(source) || kernel_->resources.has_loader_for(name)) {
        return;
    }
    if (Wants wants{.sources = {source}}; own_modules_for(wants).empty()) {
        throw Error(fmt::format(
            "no module loads \"{}\"; convert it, or add a plugin that reads \"{}\"", name, source));
    }
    loadable_.insert(source);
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

/// A module that has started may tell of more links, and has some of its own.
void ResourceNames::start_loaders(const ModuleSet& running,
                                  const std::function<void(std::vector<Library>)>& start) {
    Mentions mentions{.guesses = std::exchange(fresh_, {})};
    while (!mentions.guesses.empty()) {
        std::vector<Library> needed =
            modules_needed(follow_links(*kernel_, mentions), *kernel_, unloadable_);
        std::erase_if(needed, [&](const Library& library) {
            return running.find(library.name()) != nullptr;
        });
        if (needed.empty()) {
            return;
        }
        for (const Library& library : needed) {
            for (const orr_str name : names_in(library.descriptor().linked_files)) {
                mentions.guesses.emplace(view(name));
            }
        }
        start(std::move(needed));
    }
}

} // namespace orrery
