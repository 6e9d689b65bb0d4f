#include "resource_names.hpp"

#include "module_search.hpp"
#include "scene_builder.hpp"

#include "kernel/module.hpp"

#include <orrery/abi/state.h>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

std::string ResourceNames::name(std::string_view typed) {
    std::string name = kernel_->roots.name_for(typed, folder_);
    if (!name.empty() && !find_loader(name)) {
        throw Error(
            fmt::format("no module loads \"{}\"; convert it, or add a plugin that reads \"{}\"",
                        name, source_of(name)));
    }
    if (source_of(name) == ".toml") {
        scenes_seen_.clear();
        find_modules_of_scene(kernel_->roots.locate(name));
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

bool ResourceNames::find_loader(const std::string& name) {
    const std::string source = source_of(name);
    const auto loads_it = [&](const orr_module& module) {
        return lists(module.file_types, source);
    };
    if (kernel_->resources.has_loader_for(name) ||
        std::ranges::any_of(loaders_, loads_it, &Library::descriptor)) {
        return true;
    }
    const std::optional<Library> library = find_own_module(loads_it);
    if (library) {
        loaders_.push_back(*library);
    }
    return library.has_value();
}

void ResourceNames::find_modules_of_scene(const std::filesystem::path& file) {
    if (!scenes_seen_.insert(file).second) {
        return;
    }
    Scene scene = read_scene(file);
    scene.settings.clear();
    const auto& state = *static_cast<const orr_state*>(kernel_->interfaces.at(ORR_STATE_ID).table);
    for (const std::string& table : named_tables(scene, {})) {
        const auto has_table = [&](const orr_module& module) {
            return declaration_of(table, module) != nullptr;
        };
        if (state.find_table(&state, to_abi(table)) != 0 ||
            std::ranges::any_of(loaders_, has_table, &Library::descriptor)) {
            continue;
        }
        if (const std::optional<Library> library = find_own_module(has_table)) {
            loaders_.push_back(*library);
        }
    }
    for (const Value& entity : scene.entities) {
        find_loaders_in(entity, scene.folder);
    }
}

/// Which fields are resources is not known before their modules start, so any recipe or file
/// counts.
void ResourceNames::find_loaders_in(const Value& value, const std::filesystem::path& folder) {
    if (const auto* table = value.as<Value::Table>()) {
        for (const auto& [key, member] : *table) {
            find_loaders_in(member, folder);
        }
    } else if (const auto* list = value.as<Value::List>()) {
        for (const Value& item : *list) {
            find_loaders_in(item, folder);
        }
    }
    const auto* text = value.as<std::string>();
    if (text == nullptr || source_of(*text).empty()) {
        return;
    }
    std::string name;
    try {
        name = kernel_->roots.name_for(*text, folder);
    } catch (const Error&) {
        return; // It is no file; if it should be one, making the entity says so.
    }
    find_loader(name);
    if (source_of(name) == ".toml") {
        find_modules_of_scene(kernel_->roots.locate(name));
    }
}

} // namespace orrery
