#include "module_search.hpp"

#include "module_location.hpp"

#include "kernel/location.hpp"
#include "kernel/module_set.hpp"

#include <orrery/components.hpp>
#include <orrery/standard_tables.hpp>
#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <span>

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

/// The modules that have been chosen so far, whose makers come before ours.
using Chosen = std::span<const Library>;

std::optional<Library> maker_of(const fs::path& file, Chosen chosen) {
    const auto makes = [&](const orr_module& module) { return makes_modules_of(module, file); };
    if (file.extension() == library_ending) {
        return std::nullopt;
    }
    const auto found = std::ranges::find_if(chosen, makes, &Library::descriptor);
    return found != chosen.end() ? *found : find_own_module(makes);
}

/// The file in `folder` that this module could be made of; empty if there is none.
fs::path find_source(const std::string& module, const fs::path& folder, Chosen chosen) {
    // These often lie beside a library of their name, and asking every module about them is slow.
    static const std::set<fs::path> others{"", ".toml", ".orsave", ".orrec"};
    std::set<fs::path> files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().stem() == module && !others.contains(entry.path().extension())) {
            files.insert(entry.path());
        }
    }
    const auto found = std::ranges::find_if(
        files, [&](const fs::path& file) { return maker_of(file, chosen).has_value(); });
    return found != files.end() ? *found : fs::path();
}

fs::path locate(const std::string& module, const fs::path& folder, Chosen chosen) {
    if (is_module_path(module)) {
        if (!is_file(folder / module)) {
            throw Error(fmt::format("there is no file {}; {}mend its path",
                                    (folder / module).string(),
                                    maker_of(module, chosen) ? "" : "build the module, or "));
        }
        return folder / module;
    }
    std::set<std::string> known;
    for (const fs::path& place : search_path(folder)) {
        if (fs::path file = place / (module + std::string(library_ending)); is_file(file)) {
            return file;
        }
        if (fs::path file = find_source(module, place, chosen); !file.empty()) {
            return file;
        }
        known.merge(stems_in(place, library_ending));
    }
    throw Error(fmt::format(
        "there is no module \"{}\" beside the scene, in ORRERY_PLUGIN_PATH or in {}{}", module,
        module_folder().string(), suggest(module, {known.begin(), known.end()})));
}

Library open_file(const fs::path& file, const fs::path& scene_folder, Chosen chosen) {
    const std::optional<Library> maker = maker_of(file, chosen);
    if (!maker) {
        return Library(file);
    }
    const fs::path whole = fs::absolute(file).lexically_normal();
    const fs::path folder =
        (fs::absolute(scene_folder / ".") / "").lexically_normal().parent_path();
    const bool is_inside = *whole.lexically_relative(folder).begin() != "..";
    return Library::made_by(*maker, whole, is_inside ? folder : whole.parent_path());
}

Library open(const Mention& module, const fs::path& folder, Chosen chosen) {
    try {
        return open_file(locate(module.text, folder, chosen), folder, chosen);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", module.where, error.what()));
    }
}

/// A save names a library, and says where below a root the file of a made module lay.
Library open_saved(const ModuleRole& saved, const Scene& scene, const Roots& roots, Chosen chosen) {
    if (is_module_path(saved.module)) {
        throw Error(fmt::format("{}: \"{}\" is not a module's name", scene.name, saved.module));
    }
    const std::string where =
        fmt::format("{} needs the module \"{}\"; give its {} to --plugin", scene.name, saved.module,
                    saved.file.empty() ? "library" : "file");
    if (saved.file.empty()) {
        return open_module({saved.module, where}, scene.folder);
    }
    const std::optional<fs::path> file = roots.find(saved.file);
    if (file && maker_of(*file, chosen)) {
        for (const fs::path& root : roots.folders()) {
            if (same_file(root / saved.file, *file)) {
                return open({saved.file, scene.name}, root, chosen);
            }
        }
    }
    throw Error(
        fmt::format("{}: no root holds {}, or nothing makes a module of it", where, saved.file));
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
        chosen.libraries.push_back(open(plugin, scene.folder, chosen.libraries));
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

std::vector<std::string> built_in_scenes() {
    std::set<std::string> names = stems_in(scene_folder(), ".toml");
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(scene_folder(), ignored)) {
        if (is_file(entry.path() / game_file)) {
            names.insert(entry.path().filename());
        }
    }
    return {names.begin(), names.end()};
}

std::string title_of(const Scene& scene) {
    const fs::path file = scene.name;
    return file.filename() == game_file
               ? fs::absolute(file).lexically_normal().parent_path().filename()
               : file.stem();
}

fs::path find_scene(const std::string& name) {
    if (is_file(name)) {
        return name;
    }
    if (fs::path game = fs::path(name) / game_file; !name.empty() && is_file(game)) {
        return game;
    }
    const std::vector<std::string> built_in = built_in_scenes();
    if (std::ranges::count(built_in, name) != 0) {
        const fs::path scene = scene_folder() / (name + ".toml");
        return is_file(scene) ? scene : scene_folder() / name / game_file;
    }
    if (std::error_code ignored; fs::is_directory(name, ignored)) {
        throw Error(fmt::format("{} is a folder, and no game: it has no {}", name, game_file));
    }
    if (fs::path(name).has_extension() || fs::path(name).has_parent_path()) {
        throw Error(fmt::format("there is no file {}", name));
    }
    throw Error(fmt::format("\"{}\" is neither a file nor a built-in scene{}", name,
                            suggest(name, {built_in.begin(), built_in.end()})));
}

bool is_module_path(const std::string& module) {
    return module.find_first_of("/.") != std::string::npos;
}

bool has_maker(const fs::path& file) {
    return maker_of(file, {}).has_value();
}

fs::path locate_module(const std::string& module, const fs::path& folder) {
    return locate(module, folder, {});
}

Library open_module_file(const fs::path& file, const fs::path& folder) {
    return open_file(file, folder, {});
}

fs::path project_of(const fs::path& file) {
    const fs::path own = fs::absolute(file).lexically_normal().parent_path();
    fs::path folder = own;
    while (folder.has_relative_path() && !is_file(folder / game_file)) {
        folder = folder.parent_path();
    }
    return folder.has_relative_path() ? folder : own;
}

Library open_module(const Mention& module, const fs::path& folder) {
    return open(module, folder, {});
}

std::vector<Library> ready_to_start(std::vector<Library> libraries, const ModuleSet& running,
                                    bool copies) {
    const auto find = [&](std::string_view name) -> const Library* {
        if (const Module* module = running.find(name)) {
            return &module->library();
        }
        const auto found = std::ranges::find(libraries, name, &Library::name);
        return found != libraries.end() ? &*found : nullptr;
    };
    for (std::size_t i = 0; i < libraries.size(); ++i) {
        if (const Library* maker = libraries[i].maker();
            maker != nullptr && find(maker->name()) == nullptr) {
            libraries.push_back(*maker);
        }
        if (copies && !libraries[i].file().empty() && !libraries[i].is_copy()) {
            libraries[i] = Library::copy_of(libraries[i].file());
        }
    }
    for (Library& library : libraries) {
        const Library* maker = library.maker() != nullptr ? find(library.maker()->name()) : nullptr;
        if (maker != nullptr && !maker->shares_code_with(*library.maker())) {
            library = Library::made_by(*maker, library.file(), library.folder());
        }
    }
    return libraries;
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

bool Wants::take_served_by(const Library& library) {
    std::size_t served = 0;
    for (const orr_schema* schema : tables_in(library.descriptor())) {
        served += tables.erase(std::string(view(schema->name)));
    }
    for (const orr_str source : names_in(library.descriptor().file_types)) {
        served += sources.erase(std::string(view(source)));
    }
    return served != 0;
}

std::vector<Library> own_modules_for(Wants& wants) {
    std::vector<Library> libraries;
    for (const std::string& name : stems_in(module_folder(), library_ending)) {
        if (wants.tables.empty() && wants.sources.empty()) {
            break;
        }
        if (Library library(module_folder() / (name + std::string(library_ending)));
            wants.take_served_by(library)) {
            libraries.push_back(std::move(library));
        }
    }
    return libraries;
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
                               const std::vector<const orr_module*>& of_program,
                               const Roots& roots) {
    for (const auto& [role, module] : scene.uses) {
        if (role != "renderer" && role != "audio") {
            roles.push_back(role);
        }
    }
    ChosenModules chosen = choose(scene, roles, of_program);
    std::vector<ModuleRole> makers_first = saved;
    std::ranges::stable_partition(makers_first,
                                  [](const ModuleRole& module) { return module.file.empty(); });
    for (const ModuleRole& wanted : makers_first) {
        if (scene.uses.contains(wanted.role)) {
            continue;
        }
        if (std::ranges::find(chosen.libraries, wanted.module, &Library::name) ==
            chosen.libraries.end()) {
            chosen.libraries.push_back(open_saved(wanted, scene, roots, chosen.libraries));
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
    Wants wants{.tables = {named_tables.begin(), named_tables.end()}};
    for (const orr_schema* schema : standard_tables) {
        wants.tables.erase(std::string(view(schema->name)));
    }
    for (const Library& library : chosen.libraries) {
        wants.take_served_by(library);
    }
    std::ranges::move(own_modules_for(wants), std::back_inserter(chosen.libraries));
    return chosen;
}

} // namespace orrery
