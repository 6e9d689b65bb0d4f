#include "model_info.hpp"

#include "engine/engine.hpp"
#include "kernel/resource_load.hpp"

#include <orrery/animation.hpp>
#include <orrery/model_bounds.hpp>

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <set>

namespace orrery {
namespace {

namespace fs = std::filesystem;

/// Whether all of `text` is a number.
template <class T> bool read_number(const std::string& text, T& number) {
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    return problem == std::errc{} && end == text.data() + text.size();
}

float parse_time(const ModelOptions& options) {
    float seconds = 0;
    if (options.time.empty()) {
        return seconds;
    }
    if (options.clip.empty()) {
        throw Error("--time: there is no pose without --clip");
    }
    if (!read_number(options.time, seconds) || !std::isfinite(seconds)) {
        throw Error(fmt::format("--time must be a number of seconds, not \"{}\"", options.time));
    }
    return seconds;
}

/// `typed` is an index, or else a name.
std::uint32_t find_clip(const orr_model& model, const std::string& typed) {
    if (std::uint32_t index = 0; read_number(typed, index) && index < model.clip_count) {
        return index;
    }
    std::string known;
    for (std::uint32_t index = 0; index < model.clip_count; ++index) {
        const std::string_view name = view(model.clips[index].name);
        if (name == typed) {
            return index;
        }
        known += fmt::format("{}{} \"{}\"", index == 0 ? "" : ", ", index, name);
    }
    throw Error(fmt::format("--clip: there is no clip \"{}\"; the model has {}", typed,
                            known.empty() ? "none" : known));
}

EngineOptions engine_for(const fs::path& file, const ModelOptions& options) {
    Scene scene{.name = file.filename(), .folder = file.parent_path(), .plugins = {{"gltf"}}};
    if (!options.clip.empty()) {
        scene.plugins.push_back({"animation"});
    }
    return {.scene = std::move(scene),
            .asset_folders = {options.assets.begin(), options.assets.end()},
            .threads = 1};
}

Value::List list_of(const float* numbers, std::size_t count) {
    Value::List list(numbers, numbers + count);
    return list;
}

std::size_t distinct_joints(const orr_model& model) {
    std::set<std::uint32_t> nodes;
    for (const orr_skin& skin : std::span(model.skins, model.skin_count)) {
        nodes.insert(skin.joints, skin.joints + skin.joint_count);
    }
    return nodes.size();
}

Value::List describe_clips(const orr_model& model) {
    Value::List list;
    for (const orr_model_clip& clip : clips(model)) {
        list.emplace_back(Value::Table{
            {"name", view(clip.name)}, {"index", list.size()}, {"duration", clip.duration}});
    }
    return list;
}

Value::List describe_nodes(const orr_model& model, const ModelPose& pose) {
    Value::List list;
    for (std::uint32_t index = 0; index < model.node_count; ++index) {
        const orr_node& node = model.nodes[index];
        const float* matrix = pose ? pose.matrix(index).data() : node.to_model;
        const float* weights =
            pose ? pose.morph_weights(index).data() : model.morph_weights + node.first_weight;
        list.emplace_back(
            Value::Table{{"name", view(node.name)},
                         {"parent", node.parent == ORR_MODEL_NONE ? Value() : Value(node.parent)},
                         {"position", list_of(matrix + 12, 3)},
                         {"x_axis", list_of(matrix, 3)},
                         {"y_axis", list_of(matrix + 4, 3)},
                         {"z_axis", list_of(matrix + 8, 3)},
                         {"morph_weights", list_of(weights, node.weight_count)}});
    }
    return list;
}

Value describe(const orr_model& model, const ModelPose& pose) {
    const orr_bounds bounds = pose ? drawn_bounds(model, pose) : model.bounds;
    return Value::Table{
        {"kind", "model"},
        {"triangles", triangle_count(model)},
        {"meshes", model.mesh_count},
        {"images", model.image_count},
        {"joints", distinct_joints(model)},
        {"cameras", model.camera_count},
        {"lights", model.light_count},
        {"bounds", Value::Table{{"min", list_of(bounds.min, 3)}, {"max", list_of(bounds.max, 3)}}},
        {"warnings", view(model.warnings).empty() ? Value() : Value(view(model.warnings))},
        {"animations", describe_clips(model)},
        {"nodes", describe_nodes(model, pose)}};
}

} // namespace

bool is_model(const std::string& file) {
    return source_of(file) == ".glb" || source_of(file) == ".gltf";
}

Value describe_model(const std::string& file, const ModelOptions& options) {
    const float seconds = parse_time(options);
    const fs::path path = fs::absolute(file).lexically_normal();
    Engine engine(engine_for(path, options));
    const orr_resource held =
        engine.kernel().resources.acquire(path.filename().string(), ORR_MODEL_ID);
    const auto* model = static_cast<const orr_model*>(held.data);
    if (options.clip.empty()) {
        return describe(*model, {});
    }

    const std::uint32_t clip = find_clip(*model, options.clip);
    const auto* animation = engine.find<orr_animation>();
    if (animation == nullptr) {
        throw Error("nothing can be posed, because no module provides " ORR_ANIMATION_ID);
    }
    return describe(*model, Animation(*animation).pose(*model, clip, seconds));
}

} // namespace orrery
