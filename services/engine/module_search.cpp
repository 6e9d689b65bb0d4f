#include "module_search.hpp"

#include "module_location.hpp"

#include "kernel/location.hpp"
#include "kernel/module.hpp"
#include "reflection/suggestion.hpp"

#include <orrery/components.hpp>
#include <orrery/standard_tables.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view library_ending = ".so";

/// The names, less their ending, of a folder's files that end in `ending`.
std::set<std::string> stems_in(const fs::path& folder, std::string_view ending) {
    std::set<std::string> stems;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().extension() == ending) {
            stems.insert(entry.path().stem().string());
        }
    }
    return stems;
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::vector<fs::path> search_path(const fs::path& folder) {
    std::vector<fs::path> folders{folder.empty() ? "." : folder};
    const char* variable = std::getenv("ORRERY_PLUGIN_PATH");
    for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();) {
        const std::string_view entry = rest.substr(0, rest.find(':'));
        if (!entry.empty()) {
            folders.emplace_back(entry);
        }
        rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    }
    folders.push_back(module_folder());
    return folders;
}

void check_roles(const Scene& scene) {
    const std::vector<std::string_view> known{"state",     "input", "physics",
                                              "animation", "audio", "renderer"};
    for (const auto& [role, module] : scene.uses) {
        if (std::ranges::find(known, role) == known.end()) {
            throw Error(fmt::format("{}: there is no role \"{}\"{}", module.where, role,
                                    suggest(role, known)));
        }
    }
}

ChosenModules choose(const Scene& scene, const std::vector<std::string>& roles,
                     const std::vector<const orr_module*>& of_program) {
    check_roles(scene);
    ChosenModules chosen;
    for (const std::string& role : roles) {
        if (const std::optional<Library> library = module_for_role(scene, role)) {
            chosen.libraries.push_back(*library);
            chosen.roles.push_back({std::string(library->name()), role});
        }
    }
    // Any system may name a sound in an event, so the readers cannot wait for a scene to name one.
    if (std::ranges::find(chosen.roles, "audio", &ModuleRole::role) != chosen.roles.end()) {
        for (const char* reader : {"sound_file.so", "synth.so"}) {
            chosen.libraries.push_back(
                open_module({reader, "a reader of sounds"}, module_folder()));
        }
    }
    for (const Mention& plugin : scene.plugins) {
        chosen.libraries.push_back(open_module(plugin, scene.folder));
    }
    for (const orr_module* module : of_program) {
        chosen.libraries.emplace_back(*module);
    }
    return chosen;
}

} // namespace

fs::path module_folder() {
    return kernel_file().parent_path().parent_path() / "lib" / "orrery";
}

fs::path scene_folder() {
    return kernel_file().parent_path().parent_path() / "share" / "orrery" / "scenes";
}

fs::path find_scene(const std::string& name) {
    if (is_file(name)) {
        return name;
    }
    const std::set<std::string> built_in = stems_in(scene_folder(), ".toml");
    if (built_in.contains(name)) {
        return scene_folder() / (name + ".toml");
    }
    if (fs::path(name).has_extension() || fs::path(name).has_parent_path()) {
        throw Error(fmt::format("there is no file {}", name));
    }
    throw Error(fmt::format("\"{}\" is neither a file nor a built-in scene{}", name,
                            suggest(name, {built_in.begin(), built_in.end()})));
}

fs::path locate_module(const std::string& module, const fs::path& folder) {
    if (module.find('/') != std::string::npos || module.ends_with(library_ending)) {
        if (!is_file(folder / module)) {
            throw Error(fmt::format("there is no file {}; build the module, or mend its path",
                                    (folder / module).string()));
        }
        return folder / module;
    }
    std::set<std::string> known;
    for (const fs::path& place : search_path(folder)) {
        if (fs::path file = place / (module + std::string(library_ending)); is_file(file)) {
            return file;
        }
        known.merge(stems_in(place, library_ending));
    }
    throw Error(fmt::format(
        "there is no module \"{}\" beside the scene, in ORRERY_PLUGIN_PATH or in {}{}", module,
        module_folder().string(), suggest(module, {known.begin(), known.end()})));
}

Library open_module(const Mention& module, const fs::path& folder) {
    try {
        return Library(locate_module(module.text, folder));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", module.where, error.what()));
    }
}

std::optional<Library> find_own_module(const std::function<bool(const orr_module&)>& wanted) {
    for (const std::string& name : stems_in(module_folder(), library_ending)) {
        if (Library library(module_folder() / (name + std::string(library_ending)));
            wanted(library.descriptor())) {
            return library;
        }
    }
    return std::nullopt;
}

std::optional<Library> module_for_role(const Scene& scene, const std::string& role) {
    const auto chosen = scene.uses.find(role);
    if (chosen == scene.uses.end()) {
        return open_module({role + std::string(library_ending), "the default " + role},
                           module_folder());
    }
    return chosen->second.text == "none" ? std::nullopt
                                         : std::optional(open_module(chosen->second, scene.folder));
}

ChosenModules modules_for_save(const Scene& scene, std::vector<std::string> roles,
                               const std::vector<ModuleRole>& saved,
                               const std::vector<const orr_module*>& of_program) {
    for (const auto& [role, module] : scene.uses) {
        if (role != "renderer" && role != "audio") {
            roles.push_back(role);
        }
    }
    ChosenModules chosen = choose(scene, roles, of_program);
    for (const ModuleRole& wanted : saved) {
        if (scene.uses.contains(wanted.role)) {
            continue;
        }
        if (std::ranges::find(chosen.libraries, wanted.module, &Library::name) ==
            chosen.libraries.end()) {
            if (wanted.module.find_first_of("/.") != std::string::npos) {
                throw Error(
                    fmt::format("{}: \"{}\" is not a module's name", scene.name, wanted.module));
            }
            const std::string where =
                fmt::format("{} needs the module \"{}\"; give its library to --plugin", scene.name,
                            wanted.module);
            chosen.libraries.push_back(open_module({wanted.module, where}, scene.folder));
        }
        if (!wanted.role.empty()) {
            chosen.roles.push_back(wanted);
        }
    }
    return chosen;
}

ChosenModules modules_for_scene(const Scene& scene, std::vector<std::string> roles,
                                const std::vector<std::string>& named_tables,
                                const std::vector<const orr_module*>& of_program) {
    roles.insert(roles.begin(), {"state", "input", "physics", "animation"});
    ChosenModules chosen = choose(scene, roles, of_program);
    std::vector<Library>& libraries = chosen.libraries;
    for (const std::string& table : named_tables) {
        const auto has_table = [&](const orr_module& module) {
            return declaration_of(table, module) != nullptr;
        };
        const bool standard = std::ranges::any_of(
            standard_tables, [&](const orr_schema* schema) { return view(schema->name) == table; });
        if (standard || std::ranges::any_of(libraries, has_table, &Library::descriptor)) {
            continue;
        }
        if (std::optional<Library> library = find_own_module(has_table)) {
            libraries.push_back(*library);
        }
    }
    return chosen;
}

} // namespace orrery
