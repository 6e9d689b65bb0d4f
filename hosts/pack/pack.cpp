#include "pack.hpp"

#include "pack_folder.hpp"

#include "engine/module_location.hpp"
#include "kernel/location.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace orrery::pack {
namespace {

namespace fs = std::filesystem;

constexpr const char* player = "orrery-studio";

/// The loader expands $ORIGIN itself, which also works where the folder's path has a colon.
std::string launcher(const Contents& contents) {
    return fmt::format(R"sh(#!/bin/sh
here=$(dirname -- "$(readlink -f -- "$0")")
unset ORRERY_PLUGIN_PATH
export LD_LIBRARY_PATH='$ORIGIN/../lib'"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"
exec "$here"/{} --play "$here"/{} "$@"
)sh",
                       for_shell(contents.prefix / "bin" / player), for_shell(contents.scene));
}

void add_player(const std::string& game, Contents& contents) {
    const fs::path program = kernel_file().parent_path() / player;
    if (!fs::is_regular_file(program)) {
        throw Error(
            fmt::format("there is no {}, which is what plays a packed game", program.string()));
    }
    contents.items[contents.prefix / "bin" / player] = {Part::program, program};
    contents.items[game] = {Part::program, {}, launcher(contents)};
}

/// A path that is absolute still leads to the original, and would lead nowhere on another machine.
void check_stands_alone(const fs::path& draft, const Contents& contents) {
    const Scene scene = read_scene(draft / contents.scene);
    std::vector<fs::path> paths = scene.files;
    paths.insert(paths.end(), scene.assets.begin(), scene.assets.end());
    std::vector<Mention> modules = scene.plugins;
    for (const auto& [role, module] : scene.uses) {
        modules.push_back(module);
    }
    for (const Mention& module : modules) {
        if (is_module_path(module.text)) {
            paths.push_back(scene.folder / module.text);
        }
    }
    for (const fs::path& path : paths) {
        if (*fs::weakly_canonical(path).lexically_relative(fs::canonical(draft)).begin() == ".." ||
            !fs::exists(path)) {
            throw Error(fmt::format("the game names {} in a way that cannot move with it; give "
                                    "its path from the scene",
                                    path.string()));
        }
    }
}

} // namespace

std::string for_shell(const fs::path& path) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("/._-").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (std::ranges::all_of(path.string(), is_plain)) {
        return path.string();
    }
    std::string text = "'";
    for (const char c : path.string()) {
        text += c == '\'' ? R"('\'')" : std::string(1, c);
    }
    return text + '\'';
}

Contents write_pack(const Engine& engine, const fs::path& folder) {
    const std::string game = title_of(engine.scene());
    try {
        PackFolder destination(folder);
        Contents contents{.prefix = game + "_data"};
        add_game_files(engine, contents);
        add_player(game, contents);
        add_shared_libraries(contents);
        add_licences(contents);
        check_stands_alone(destination.write_draft(contents), contents);
        destination.keep_draft();
        return contents;
    } catch (const fs::filesystem_error& error) {
        throw Error(fmt::format("cannot pack {}: {}: {}", game, error.path1().string(),
                                error.code().message()));
    }
}

} // namespace orrery::pack
