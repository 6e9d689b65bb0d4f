#include "scene.hpp"

#include "toml.hpp"

#include "kernel/files.hpp"
#include "reflection/suggestion.hpp"

#include <orrery/abi/input.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace orrery {
namespace {

constexpr std::uint64_t last_tick = std::uint64_t{1} << 53U;

[[noreturn]] void refuse(std::string_view what, std::string_view wanted, const Value& value) {
    throw ValueError(value, fmt::format("{} must be {}, not {}", what, wanted, describe(value)));
}

template <class T>
const T& expect(const Value& value, std::string_view what, std::string_view wanted) {
    if (value.as<T>() == nullptr) {
        refuse(what, wanted, value);
    }
    return *value.as<T>();
}

std::uint64_t whole_number(const Value& value, std::string_view what, std::uint64_t low,
                           std::uint64_t high) {
    const std::optional<std::uint64_t> number = value.unsigned_integer();
    if (!number || *number < low || *number > high || (high < UINT64_MAX && !value.number())) {
        refuse(what, fmt::format("a whole number from {} to {}", low, high), value);
    }
    return *number;
}

void check_keys(const Value& table, std::string_view owner,
                const std::vector<std::string_view>& known) {
    for (const auto& [key, member] : expect<Value::Table>(table, owner, "a table")) {
        if (std::ranges::find(known, key) == known.end()) {
            throw ValueError(
                member, fmt::format("{} has no key \"{}\"{}", owner, key, suggest(key, known)));
        }
    }
}

/// A list of strings, or one string alone.
std::vector<Mention> mentions(const Value& value, std::string_view what, std::string_view file) {
    const auto* list = value.as<Value::List>();
    std::vector<Mention> result;
    for (const Value& item : list != nullptr ? *list : Value::List{value}) {
        result.push_back({expect<std::string>(item, what, "a list of strings"),
                          fmt::format("{}:{}", file, item.line())});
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
void read_inputs(Scene& scene, const Value& value) {
    std::vector<Press> presses;
    for (const Value& entry : expect<Value::List>(value, "input", "written as [[input]]")) {
        presses.push_back(read_press(scene, entry));
    }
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

void read_assets(Scene& scene, const Value& value) {
    for (Mention& folder : mentions(value, "assets", scene.name)) {
        std::ranges::replace(folder.text, '\\', '/');
        scene.assets.push_back(scene.folder / folder.text);
        std::error_code ignored;
        if (!std::filesystem::is_directory(scene.assets.back(), ignored)) {
            throw ValueError(
                value, fmt::format("assets: there is no folder \"{}\"; it is relative to the scene",
                                   folder.text));
        }
    }
}

void read_section(Scene& scene, const std::string& key, const Value& value) {
    if (key == "plugins") {
        scene.plugins = mentions(value, key, scene.name);
    } else if (key == "assets") {
        read_assets(scene, value);
    } else if (key == "use") {
        for (const auto& [role, module] : expect<Value::Table>(value, key, "written as [use]")) {
            scene.uses[role] = {expect<std::string>(module, role, "a module's name or path"),
                                scene.where(module.line())};
        }
    } else if (key == "actions") {
        for (const auto& [action, bindings] :
             expect<Value::Table>(value, key, "written as [actions]")) {
            scene.actions[action] = mentions(bindings, action, scene.name);
        }
    } else if (key == "settings") {
        scene.settings = expect<Value::Table>(value, key, "written as [settings.NAME]");
    } else if (key == "entity") {
        scene.entities = expect<Value::List>(value, key, "written as [[entity]]");
        for (const Value& entity : scene.entities) {
            expect<Value::Table>(entity, key, "written as [[entity]]");
        }
    } else {
        set_scene_constant(scene, key, value);
    }
}

} // namespace

std::string Scene::where(std::uint32_t line) const {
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
        scene.tick_rate = static_cast<std::uint32_t>(whole_number(value, key, 1, 10000));
    }
    return key == "seed" || key == "tick_rate";
}

Scene read_scene(const std::filesystem::path& file,
                 const std::vector<std::filesystem::path>& more_roots) {
    Scene scene = parse_scene(read_file(file), file.string(), file.parent_path(), more_roots);
    scene.files.insert(scene.files.begin(), std::filesystem::absolute(file).lexically_normal());
    return scene;
}

Scene parse_scene(std::string_view content, const std::string& name,
                  const std::filesystem::path& folder,
                  const std::vector<std::filesystem::path>& /*more_roots*/) {
    const Value document = parse_toml(content, name);
    Scene scene{.name = name, .folder = folder};
    try {
        check_keys(document, "a scene",
                   {"seed", "tick_rate", "plugins", "assets", "use", "settings", "actions",
                    "entity", "input"});
        for (const auto& [key, value] : *document.as<Value::Table>()) {
            read_section(scene, key, value);
        }
        if (const Value* inputs = document.find("input")) {
            read_inputs(scene, *inputs);
        }
    } catch (const ValueError& error) {
        throw Error(fmt::format("{}: {}", scene.where(error.line()), error.what()));
    }
    return scene;
}

void rebind(Scene& scene, const std::filesystem::path& file) {
    const Value document = parse_toml(read_file(file), file.string());
    try {
        check_keys(document, "a file of bindings", {"actions"});
        for (const auto& [key, actions] : *document.as<Value::Table>()) {
            for (const auto& [action, bindings] :
                 expect<Value::Table>(actions, key, "written as [actions]")) {
                check_action(scene, action, bindings);
                scene.actions[action] = mentions(bindings, action, file.string());
            }
        }
    } catch (const ValueError& error) {
        throw Error(fmt::format("{}:{}: {}", file.string(), error.line(), error.what()));
    }
}

} // namespace orrery
