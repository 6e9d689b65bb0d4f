#include "scene_instances.hpp"

#include "scene_rows.hpp"

#include "scene/scene_files.hpp"

#include <orrery/resources.hpp>

#include <fmt/core.h>

#include <bit>
#include <optional>

namespace orrery {
namespace {

/// Its layout is a `SceneFile`, so only the engine can use it.
constexpr std::string_view scene_layout = "orrery.parsed_scene/1";

struct SceneFile : std::enable_shared_from_this<SceneFile> {
    Scene scene;

    /// Derived, and only touched by the thread that ticks.
    std::optional<SceneRows> rows;
    std::uint64_t generation = 0;
};

/// Its rows and origins take about as much again as its values.
std::size_t bytes_kept_for(const Scene& scene) {
    std::size_t bytes = 0;
    for (const Value& entity : scene.entities) {
        bytes += 2 * bytes_of(entity);
    }
    return bytes;
}

/// Every file goes through `load`, which is how `--watch` follows it.
orr_status load_scene(void* user, const orr_load* load, const void** result, orr_error* error) {
    return guard(error, [&] {
        const auto read = [load](const std::filesystem::path& path) {
            orr_bytes content{};
            call(*load, &orr_load::read_file, to_abi(path.native()), &content);
            return std::string(as_text(content));
        };
        const Roots& roots = *static_cast<const Roots*>(user);
        const std::filesystem::path path = roots.locate(view(load->name));
        const auto file = std::make_shared<SceneFile>();
        const std::string name(view(load->name));
        file->scene = parse_prefab({as_text(load->content), name, path.parent_path(), path, name},
                                   roots, read);
        keep_with_resource(*load, file, bytes_kept_for(file->scene));
        *result = file.get();
    });
}

std::shared_ptr<SceneFile> acquire(const Kernel& kernel, std::string_view name) {
    const System* user = kernel.running.load(std::memory_order_relaxed);
    const orr_resource held = kernel.resources.acquire(
        name, scene_layout, user != nullptr ? std::string_view(user->module) : "");
    const auto file = static_cast<const SceneFile*>(held.data)->shared_from_this();
    kernel.resources.release(held.handle);
    return std::const_pointer_cast<SceneFile>(file);
}

} // namespace

std::shared_ptr<const Scene> acquire_scene(const Kernel& kernel, std::string_view name) {
    const std::shared_ptr<SceneFile> file = acquire(kernel, name);
    return {file, &file->scene};
}

SceneInstances::SceneInstances(Kernel& kernel, const Scene& scene)
    : kernel_(&kernel), scene_(&scene), abi_(table_for<orr_scene>(*this)) {
    abi_.instantiate = method<&SceneInstances::instantiate>;
    abi_.check_action = method<&SceneInstances::check_action>;
    kernel.resources.add_loader("", {sizeof(orr_loader), 0, to_abi(scene_layout), to_abi(".toml"),
                                     load_scene, &kernel.roots});
}

void SceneInstances::instantiate(const orr_scene_instance* instance, orr_run* slots) {
    const auto& state = *static_cast<const orr_state*>(kernel_->interfaces.at(ORR_STATE_ID).table);
    const World world(state);
    const std::shared_ptr<SceneFile> file = acquire(*kernel_, view(instance->file));
    if (!file->rows || file->generation != generation_) {
        const auto name_file = [roots = &kernel_->roots](std::string_view typed,
                                                         const SourceFile& from) {
            return resource_name(*roots, typed, from);
        };
        file->rows.emplace(file->scene, world, name_file, true);
        file->generation = generation_;
    }

    const bool keeps_names = (instance->flags & ORR_SCENE_KEEP_NAMES) != 0;
    if (keeps_names && (instance->flags & ORR_SCENE_ALLOW_NAMESAKES) == 0) {
        claim_names(file->scene, world);
    }
    const auto count = static_cast<std::uint32_t>(file->scene.entities.size());
    const std::vector<Entity> entities = Entities(world).spawn(count);
    if (keeps_names) {
        file->rows->attach_names(entities);
    }
    file->rows->attach(entities, std::bit_cast<Transform>(instance->placement));
    if (file->rows->has_owned_rows()) {
        state.settle(&state);
        file->rows->give_owned_rows(entities);
    }
    *slots = {entities.empty() ? 0 : entities.front().slot, count};
}

void SceneInstances::claim_names(const Scene& scene, World world) {
    const std::uint64_t now = world.abi().change_cursor(&world.abi());
    if (std::exchange(waiting_since_, now) != now) {
        waiting_names_.clear();
    }
    for (std::uint32_t entity = 0; entity < scene.entities.size(); ++entity) {
        const Value* name = scene.entities[entity].find("name");
        if (name != nullptr && (world.find(*name->as<std::string>()) ||
                                !waiting_names_.insert(*name->as<std::string>()).second)) {
            throw entity_error(scene, entity, name->line(),
                               "the world has an entity of that name already; make the file "
                               "without its names, or only once");
        }
    }
}

} // namespace orrery
