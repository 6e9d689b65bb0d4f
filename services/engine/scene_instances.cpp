#include "scene_instances.hpp"

#include "reflection/editor.hpp"
#include "reflection/field_reader.hpp"

#include <orrery/resources.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace orrery {
namespace {

constexpr std::string_view scene_layout = "orrery.parsed_scene/1";

struct SceneFile {
    std::shared_ptr<const Scene> scene;
};

orr_status load_scene(void* user, const orr_load* load, const void** result, orr_error* error) {
    return guard(error, [&] {
        const std::string name(view(load->name));
        const auto file = std::make_shared<SceneFile>();
        file->scene = std::make_shared<Scene>(parse_scene(
            as_text(load->content), name, static_cast<Roots*>(user)->locate(name).parent_path()));
        keep_with_resource(*load, file, load->content.size);
        *result = file.get();
    });
}

class Instance : NameScope {
public:
    Instance(World world, const Roots& roots, const Scene& scene, const orr_scene_instance& request)
        : reader_(world), scene_(&scene), request_(&request),
          name_resource_([&roots, &scene](std::string_view typed) {
              return roots.name_for(typed, scene.folder);
          }) {}

    orr_run make() {
        entities_ =
            Entities(reader_.world()).spawn(static_cast<std::uint32_t>(scene_->entities.size()));
        for (std::size_t index = 0; index < entities_.size(); ++index) {
            const Value* name = scene_->entities[index].find("name");
            if (name != nullptr &&
                !named_.emplace(check_entity_name(*name), entities_[index]).second) {
                throw ValueError(*name, "an earlier entity has the same name; rename one");
            }
        }
        for (std::size_t index = 0; index < entities_.size(); ++index) {
            const Value& entity = scene_->entities[index];
            for (const auto& [component, value] : *entity.as<Value::Table>()) {
                if (component != "name" || (request_->flags & ORR_SCENE_KEEP_NAMES) != 0) {
                    attach(entities_[index], table_of(component, value), value,
                           entity.find("parent") == nullptr);
                }
            }
            if (is_bare_group(entity)) {
                attach(entities_[index], reader_.component("transform"), Value::Table{}, true);
            }
        }
        return {entities_.empty() ? 0 : entities_.front().slot,
                static_cast<std::uint32_t>(entities_.size())};
    }

private:
    std::optional<Entity> entity(const Value& name) override {
        const auto found = named_.find(*name.as<std::string>());
        return found != named_.end() ? std::optional(found->second) : std::nullopt;
    }

    std::string resource(const Value& typed) override {
        return name_resource_(*typed.as<std::string>());
    }

    /// A root with children and no transform needs one, or they would not follow the placement.
    [[nodiscard]] bool is_bare_group(const Value& entity) const {
        const Value* name = entity.find("name");
        return name != nullptr && entity.find("parent") == nullptr &&
               entity.find("transform") == nullptr &&
               std::ranges::any_of(scene_->entities, [&](const Value& other) {
                   const Value* parent = other.find("parent");
                   return parent != nullptr && identical(*parent, *name);
               });
    }

    [[nodiscard]] TableInfo table_of(std::string_view component, const Value& value) const {
        try {
            return reader_.component(component);
        } catch (const Error& error) {
            throw ValueError(value, error.what());
        }
    }

    void attach(Entity entity, const TableInfo& table, const Value& value, bool is_root) {
        alignas(8) std::array<std::byte, ORR_MAX_ROW_SIZE> row;
        std::memcpy(row.data(), table.schema->layout->defaults, table.schema->layout->size);
        FieldWriter writer(reader_, name_resource_, this);
        writer.write(whole_row(*table.schema), row.data(), {}, value);
        if (!writer.owned_writes().empty()) {
            throw ValueError(value, fmt::format("{} owns rows, which only the main scene can give",
                                                writer.owned_writes().front().place.label));
        }
        if (is_root && table.name() == "transform") {
            const Transform placed =
                compose(std::bit_cast<Transform>(request_->placement), load<Transform>(row.data()));
            std::memcpy(row.data(), &placed, sizeof placed);
        }
        const orr_state& state = reader_.world().abi();
        const orr_entity target = to_abi(entity);
        state.attach(&state, table.id, &target, 1, row.data(), 0);
    }

    WorldReader reader_;
    const Scene* scene_;
    const orr_scene_instance* request_;
    ResourceNamer name_resource_;
    std::vector<Entity> entities_;
    std::map<std::string, Entity> named_;
};

} // namespace

SceneInstances::SceneInstances(Kernel& kernel)
    : kernel_(&kernel), abi_(table_for<orr_scene>(*this)) {
    abi_.instantiate = method<&SceneInstances::instantiate>;
    kernel.resources.add_loader("", {sizeof(orr_loader), 0, to_abi(scene_layout), to_abi(".toml"),
                                     load_scene, &kernel.roots});
}

void SceneInstances::instantiate(const orr_scene_instance* instance, orr_run* slots) {
    const std::shared_ptr<const Scene> held = acquire_scene(*kernel_, view(instance->file));
    const Scene& scene = *held;
    const World world(*static_cast<const orr_state*>(kernel_->interfaces.at(ORR_STATE_ID).table));
    try {
        *slots = Instance(world, kernel_->roots, scene, *instance).make();
    } catch (const ValueError& error) {
        throw Error(fmt::format("{}: {}", scene.where(error.line()), error.what()));
    }
}

std::shared_ptr<const Scene> acquire_scene(const Kernel& kernel, std::string_view name) {
    const System* user = kernel.running.load(std::memory_order_relaxed);
    const orr_resource held =
        kernel.resources.acquire(name, scene_layout, user != nullptr ? user->module : "");
    std::shared_ptr<const Scene> scene = static_cast<const SceneFile*>(held.data)->scene;
    kernel.resources.release(held.handle);
    return scene;
}

} // namespace orrery
