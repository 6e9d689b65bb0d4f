#include "opening.hpp"

#include "recording.hpp"
#include "save.hpp"

#include "engine/module_location.hpp"

#include <fmt/core.h>

namespace orrery {
namespace {

namespace fs = std::filesystem;

Mention mention(const std::string& module, const std::string& option) {
    return {is_module_path(module) ? fs::absolute(module).lexically_normal().string() : module,
            option};
}

} // namespace

Start open_start(const std::string& name, const std::vector<std::string>& asset_folders) {
    const fs::path file = find_scene(name);
    const std::optional<FileKind> kind = kind_of_file(file);
    if (kind == FileKind::save) {
        const auto save = std::make_shared<const Save>(read_save(file));
        return {options_for_save(save, file), save->world.tick()};
    }
    if (kind == FileKind::recording) {
        const Recording recording = Recording::read(file);
        return {recording.engine_options(file), recording.first_tick(),
                recording.last_tick_tried() - recording.first_tick(), recording.failure()};
    }
    std::vector<fs::path> roots(asset_folders.begin(), asset_folders.end());
    roots.push_back(scene_folder());
    return {{.scene = read_scene(file, roots)}};
}

void set_seed(EngineOptions& options, std::uint64_t seed) {
    if (options.load) {
        throw Error(fmt::format("{} holds a world that has its seed already", options.scene.name));
    }
    options.scene.seed = seed;
}

void add_override(EngineOptions& options, const std::string& assignment) {
    const Assignment parsed = parse_assignment(assignment);
    parse_path(parsed.path);
    if (options.load || !set_scene_constant(options.scene, parsed.path, parsed.value)) {
        options.overrides.push_back(parsed);
    }
}

void add_use(EngineOptions& options, const std::string& use, const std::string& option) {
    const std::size_t equals = use.find('=');
    if (equals == std::string::npos) {
        throw Error(fmt::format("\"{}\" must be ROLE=MODULE, as in physics=./mine.so", use));
    }
    options.scene.uses[use.substr(0, equals)] = mention(use.substr(equals + 1), option);
}

void add_plugin(EngineOptions& options, const std::string& module, const std::string& option) {
    options.scene.plugins.push_back(mention(module, option));
}

void add_asset_folder(EngineOptions& options, const std::string& folder) {
    if (!fs::is_directory(folder)) {
        throw Error(fmt::format("there is no folder {}", folder));
    }
    options.asset_folders.push_back(fs::absolute(folder));
}

} // namespace orrery
