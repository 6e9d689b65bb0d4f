#include "add_files.hpp"

#include "engine/engine.hpp"

#include <orrery/abi/sound.h>
#include <orrery/model_bounds.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::studio {
namespace {

namespace fs = std::filesystem;

/// A new scene's folder is the working directory, which may hold anything.
constexpr int deepest = 2;
constexpr std::size_t most_entries = 3000;
constexpr std::uintmax_t largest_prefab = 1U << 18U;

/// In metres. A model whose longest side is outside these was made in other units.
constexpr double shortest_model = 0.1;
constexpr double longest_model = 30;
constexpr double scaled_model = 2;

/// In seconds. A longer sound is taken for music or for a backdrop.
constexpr double longest_effect = 4;

std::string name_from(const fs::path& file) {
    const std::string stem = file.stem().string();
    return parse_entity_id(stem) ? stem + '_' : stem;
}

std::vector<fs::path> scene_files_in(const fs::path& root) {
    std::vector<fs::path> files;
    std::error_code error;
    fs::recursive_directory_iterator at(root, fs::directory_options::skip_permission_denied, error);
    for (std::size_t seen = 0; !error && at != fs::end(at) && seen < most_entries;
         at.increment(error), ++seen) {
        std::error_code ignored;
        if (at.depth() >= deepest || at->path().filename().string().starts_with('.')) {
            at.disable_recursion_pending();
        }
        if (at->path().extension() == ".toml" && at->file_size(ignored) <= largest_prefab) {
            files.push_back(at->path());
        }
    }
    std::ranges::sort(files);
    return files;
}

/// Its root keeps its own height, which is what rests it on the ground.
std::optional<Value> instance_of(const fs::path& file, const std::string& name,
                                 const std::vector<fs::path>& roots) {
    Scene scene;
    try {
        scene = read_scene(file, roots);
    } catch (const Error&) {
        return std::nullopt;
    }
    const bool is_whole_scene =
        !scene.settings.empty() || !scene.actions.empty() || !scene.plugins.empty();
    if (scene.entities.empty() || (is_whole_scene && file.parent_path().filename() != "prefabs")) {
        return std::nullopt;
    }
    const Value* transform = scene.entities.front().find("transform");
    const Value* position = transform != nullptr ? transform->find("position") : nullptr;
    const auto* parts = position != nullptr ? position->as<Value::List>() : nullptr;
    const Value height = parts != nullptr && parts->size() == 3 ? (*parts)[1] : Value(0);
    return Value::Table{{"name", name_from(file)},
                        {"prefab", name},
                        {"transform", Value::Table{{"position", Value::List{0, height, 0}}}}};
}

EngineOptions trial_of(const fs::path& file, const char* module, std::vector<fs::path> roots) {
    Scene scene{.name = file.filename(), .folder = file.parent_path()};
    scene.plugins.push_back({module_folder() / module, "the import"});
    return {.scene = std::move(scene),
            .asset_folders = std::move(roots),
            .threads = 1,
            .log = [](LogLevel, std::string_view, std::string_view) {}};
}

template <class T> const T& loaded(Engine& trial, const fs::path& file, std::string_view layout) {
    return *static_cast<const T*>(
        trial.kernel().resources.acquire(file.filename().string(), layout).data);
}

/// It has one digit, as a person would choose it.
double scale_for(const orr_bounds& box) {
    const double longest =
        std::max({box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]});
    if (!std::isnormal(longest) || (longest >= shortest_model && longest <= longest_model)) {
        return 1;
    }
    const double scale = scaled_model / longest;
    const double exponent = std::floor(std::log10(scale));
    const double power = std::pow(10, std::abs(exponent));
    return exponent < 0 ? std::round(scale * power) / power : std::round(scale / power) * power;
}

} // namespace

std::vector<Prefab> find_prefabs(const std::vector<fs::path>& roots, const fs::path& open) {
    std::vector<Prefab> prefabs;
    std::set<fs::path> seen;
    for (const fs::path& root : roots) {
        for (const fs::path& file :
             same_file(root, scene_folder()) ? std::vector<fs::path>() : scene_files_in(root)) {
            const std::string name = file.lexically_relative(root).generic_string();
            if (same_file(file, open) || !seen.insert(file.lexically_normal()).second) {
                continue;
            }
            if (std::optional<Value> entity = instance_of(file, name, roots)) {
                prefabs.push_back({name, std::move(*entity)});
            }
        }
    }
    return prefabs;
}

std::vector<std::string> endings_of(const std::string& module) {
    std::vector<std::string> endings;
    std::error_code ignored;
    if (const fs::path file = module_folder() / (module + ".so"); fs::exists(file, ignored)) {
        const Library library(file);
        for (const orr_str type : names_in(library.descriptor().file_types)) {
            endings.emplace_back(view(type));
        }
    }
    return endings;
}

Value entity_of_model(const fs::path& file, const std::string& name,
                      const std::vector<fs::path>& roots) {
    Engine trial(trial_of(file, "gltf.so", roots));
    const auto& model = loaded<orr_model>(trial, file, ORR_MODEL_ID);
    const orr_bounds box = drawn_bounds(model);
    const double scale = scale_for(box);
    Value transform = Value::Table{
        {"position", Value::List{-scale * (box.min[0] + box.max[0]) / 2, -scale * box.min[1],
                                 -scale * (box.min[2] + box.max[2]) / 2}}};
    if (scale != 1) {
        transform.set("scale", Value::List{scale, scale, scale});
    }
    Value entity = Value::Table{{"name", name_from(file)},
                                {"transform", transform},
                                {"model", Value::Table{{"file", name}}}};
    if (model.clip_count != 0) {
        entity.set("animator", Value::Table{});
    }
    return entity;
}

Value entity_of_sound(const fs::path& file, const std::string& name) {
    Engine trial(trial_of(file, "sound_file.so", {}));
    const auto& sound = loaded<orr_sound>(trial, file, ORR_SOUND_ID);
    const bool loops = static_cast<double>(sound.frames) > longest_effect * sound.rate;
    return Value::Table{{"name", name_from(file)},
                        {"transform", Value::Table{{"position", Value::List{0, 1, 0}}}},
                        {"sound", Value::Table{{"file", name}, {"loop", loops}}}};
}

} // namespace orrery::studio
