#include "scene.hpp"

#include "prefab_expansion.hpp"
#include "scene_files.hpp"
#include "toml.hpp"
#include "toml_source.hpp"
#include "value_merge.hpp"
#include "value_shape.hpp"

#include <orrery/abi/input.h>
#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t last_tick = std::uint64_t{1} << 53U;
constexpr std::size_t most_plugins = 256;
constexpr std::size_t most_actions = 256;
constexpr std::size_t most_bindings = 64;

std::uint64_t whole_number(const Value& value, std::string_view what, std::uint64_t low,
                           std::uint64_t high) {
    const std::optional<std::uint64_t> number = value.unsigned_integer();
    if (!number || *number < low || *number > high || (high < UINT64_MAX && !value.number())) {
        refuse(what, fmt::format("a whole number from {} to {}", low, high), value);
    }
    return *number;
}

/// `place` is what names the file of a line.
std::vector<Mention> bindings_in(const Value& value, std::string_view what, const Scene& place) {
    std::vector<Mention> result;
    for (const Value* item : strings_in(&value, what, most_bindings)) {
        result.push_back({*item->as<std::string>(), place.where(item->line())});
    }
    return result;
}

void check_action(const Scene& scene, const std::string& action, const Value& where) {
    try {
        scene.check_action(action);
    } catch (const Error& error) {
        throw ValueError(where, error.what());
    }
}

struct Press {
    ScriptedInput start;
    std::uint64_t hold = 1;
};

Press read_press(const Scene& scene, const Value& entry) {
    check_keys(entry, "[[input]]", {"tick", "action", "value", "player", "hold"});
    const Value* tick = entry.find("tick");
    const Value* action = entry.find("action");
    if (tick == nullptr || action == nullptr) {
        throw ValueError(entry, "[[input]] needs a tick and an action");
    }

    Press press{{.tick = whole_number(*tick, "tick", 1, last_tick),
                 .action = expect<std::string>(*action, "action", "a string"),
                 .value = 1}};
    check_action(scene, press.start.action, *action);
    if (const Value* value = entry.find("value")) {
        press.start.value = static_cast<float>(value->number().value_or(NAN));
        if (!std::isfinite(press.start.value)) {
            refuse("value", "a finite number", *value);
        }
    }
    if (const Value* player = entry.find("player")) {
        press.start.player =
            static_cast<std::uint32_t>(whole_number(*player, "player", 0, ORR_MAX_PLAYERS - 1));
    }
    if (const Value* hold = entry.find("hold")) {
        press.hold = whole_number(*hold, "hold", 1, last_tick);
    }
    return press;
}

/// A press ends when its hold does, unless the next press of that action has begun by then.
void add_inputs(Scene& scene, std::vector<Press> presses) {
    std::ranges::stable_sort(presses, {}, [](const Press& press) {
        return std::tie(press.start.action, press.start.player, press.start.tick);
    });

    for (std::size_t i = 0; i < presses.size(); ++i) {
        const ScriptedInput& start = presses[i].start;
        const ScriptedInput end{start.tick + presses[i].hold, start.action, start.player, 0};
        const ScriptedInput* next = i + 1 < presses.size() ? &presses[i + 1].start : nullptr;
        scene.inputs.push_back(start);
        if (next == nullptr || next->action != end.action || next->player != end.player ||
            next->tick > end.tick) {
            scene.inputs.push_back(end);
        }
    }
    std::ranges::stable_sort(scene.inputs, {}, &ScriptedInput::tick);
}

/// A module that lies beside an included file is named from the scene's folder.
Mention module_named(const Scene& scene, const Value& name, std::string_view key) {
    Mention mention{expect<std::string>(name, key, "a module's name or path"),
                    scene.where(name.line())};
    std::ranges::replace(mention.text, '\\', '/');
    const std::uint32_t file = scene.origins->file_of(name.line());
    for (const char* ending : {"", ".so"}) {
        const fs::path beside = scene.origins->files[file].folder / (mention.text + ending);
        std::error_code ignored;
        if (file != 0 && fs::is_regular_file(beside, ignored)) {
            mention.text = beside.lexically_normal().lexically_proximate(
                fs::absolute(scene.folder / ".").lexically_normal());
            break;
        }
    }
    return mention;
}

void read_section(Scene& scene, const std::string& key, const Value& value) {
    if (key == "plugins") {
        for (const Value* name : strings_in(&value, key)) {
            Mention plugin = module_named(scene, *name, key);
            if (std::ranges::count(scene.plugins, plugin.text, &Mention::text) == 0) {
                scene.plugins.push_back(std::move(plugin));
                check_count(scene.plugins.size(), most_plugins, "plugins", *name);
            }
        }
    } else if (key == "use") {
        for (const auto& [role, module] : expect<Value::Table>(value, key, "written as [use]")) {
            scene.uses[role] = module_named(scene, module, role);
        }
    } else if (key == "actions") {
        for (const auto& [action, bindings] :
             expect<Value::Table>(value, key, "written as [actions]")) {
            scene.actions[action] = bindings_in(bindings, action, scene);
            check_count(scene.actions.size(), most_actions, "actions", bindings);
        }
    } else if (key == "settings") {
        merge_members(scene.settings,
                      expect<Value::Table>(value, key, "written as [settings.NAME]"));
    } else {
        set_scene_constant(scene, key, value);
    }
}

/// All but the entities. Inputs come last, as any file may declare their actions.
void read_sections(Scene& scene, const SceneFileSet& files, const Unit& unit) {
    scene.assets = files.assets();
    for (const std::uint32_t file : unit.files) {
        for (const auto& [key, value] : *files.document(file).as<Value::Table>()) {
            read_section(scene, key, value);
        }
    }
    std::vector<Press> presses;
    for (const std::uint32_t file : unit.files) {
        if (const Value* inputs = files.document(file).find("input")) {
            for (const Value& entry :
                 expect<Value::List>(*inputs, "input", "written as [[input]]")) {
                presses.push_back(read_press(scene, entry));
            }
        }
    }
    add_inputs(scene, std::move(presses));
}

void read_settings(Scene& scene, const SceneFileSet& files, const Unit& unit) {
    for (const std::uint32_t file : unit.files) {
        if (const Value* settings = files.document(file).find("settings")) {
            read_section(scene, "settings", *settings);
        }
    }
}

/// `sources` are what a `SceneFileSet` finds files with.
template <class... Sources>
Scene expand(const SceneText& text, bool is_whole, const Sources&... sources) {
    const auto origins = std::make_shared<SceneOrigins>();
    Scene scene{.name = text.name, .folder = text.folder, .origins = origins};
    SceneFileSet files(*origins, sources...);
    try {
        const Unit& unit = files.read(text);
        is_whole ? read_sections(scene, files, unit) : read_settings(scene, files, unit);
        scene.entities = expand_prefabs(unit, *origins);
    } catch (const ValueError& error) {
        throw scene_error(scene, error);
    }
    scene.files = files.paths();
    return scene;
}

} // namespace

std::string Scene::where(std::uint32_t line) const {
    if (origins != nullptr && origins->file_of(line) != 0) {
        return origins->where(line);
    }
    return line == 0 ? name : fmt::format("{}:{}", name, line);
}

void Scene::check_action(const std::string& action) const {
    if (!actions.contains(action)) {
        std::vector<std::string_view> known(actions.size());
        std::ranges::transform(actions, known.begin(),
                               [](const auto& entry) { return std::string_view(entry.first); });
        throw Error(
            fmt::format("the scene has no action \"{}\"{}", action,
                        known.empty() ? "; declare it under [actions]" : suggest(action, known)));
    }
}

bool set_scene_constant(Scene& scene, std::string_view key, const Value& value) {
    if (key == "seed") {
        scene.seed = whole_number(value, key, 0, UINT64_MAX);
    } else if (key == "tick_rate") {
        scene.tick_rate =
            static_cast<std::uint32_t>(whole_number(value, key, 1, highest_tick_rate));
    }
    return key == "seed" || key == "tick_rate";
}

Scene read_scene(const fs::path& file, const std::vector<fs::path>& more_roots) {
    return parse_scene({read_toml_file(file), file.string(), file.parent_path(), file}, more_roots);
}

Scene parse_scene(std::string_view content, const std::string& name, const fs::path& folder,
                  const std::vector<fs::path>& more_roots) {
    return parse_scene({content, name, folder}, more_roots);
}

Scene parse_scene(const SceneText& scene, const std::vector<fs::path>& more_roots) {
    return expand(scene, true, more_roots);
}

Scene parse_prefab(const SceneText& scene, const Roots& roots, const FileReader& read_file) {
    return expand(scene, false, roots, read_file);
}

void rebind(Scene& scene, const std::filesystem::path& file) {
    const Value document = parse_toml(read_toml_file(file), file.string());
    try {
        check_keys(document, "a file of bindings", {"actions"});
        for (const auto& [key, actions] : *document.as<Value::Table>()) {
            for (const auto& [action, bindings] :
                 expect<Value::Table>(actions, key, "written as [actions]")) {
                check_action(scene, action, bindings);
                scene.actions[action] = bindings_in(bindings, action, {.name = file.string()});
            }
        }
    } catch (const ValueError& error) {
        throw Error(fmt::format("{}:{}: {}", file.string(), error.line(), error.what()));
    }
}

} // namespace orrery
