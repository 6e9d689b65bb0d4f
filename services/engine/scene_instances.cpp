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

/// Its layout is an `orr_bytes` of the file.
constexpr std::string_view scene_text_id = "orrery.scene_text/1";

/// The file is parsed here too, so that a reload refuses a broken one.
orr_status load_text(void* /*user*/, const orr_load* abi, const void** result, orr_error* error) {
    return guard(error, [&] {
        const Load load(*abi);
        parse_scene(as_text(abi->content), std::string(load.name()), {});
        orr_bytes& text = load.allocate<orr_bytes>(1).front();
        text = {load.keep(load.content()), load.content().size()};
        *result = &text;
    });
}

class Instance {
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

    void attach(Entity entity, const TableInfo& table, const Value& value, bool is_root) const {
        alignas(8) std::array<std::byte, ORR_MAX_ROW_SIZE> row;
        std::memcpy(row.data(), table.schema->layout->defaults, table.schema->layout->size);
        FieldWriter writer(reader_, name_resource_, &named_);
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
    NamedEntities named_;
};

} // namespace

SceneInstances::SceneInstances(Kernel& kernel)
    : kernel_(&kernel), abi_(table_for<orr_scene>(*this)) {
    abi_.instantiate = method<&SceneInstances::instantiate>;
    kernel.resources.add_loader(
        "", {sizeof(orr_loader), 0, to_abi(scene_text_id), to_abi(".toml"), load_text, nullptr});
}

void SceneInstances::instantiate(const orr_scene_instance* instance, orr_run* slots) {
    const Scene& scene = scene_of(std::string(view(instance->file)));
    const World world(*static_cast<const orr_state*>(kernel_->interfaces.at(ORR_STATE_ID).table));
    try {
        *slots = Instance(world, kernel_->roots, scene, *instance).make();
    } catch (const ValueError& error) {
        throw Error(fmt::format("{}: {}", scene.where(error.line()), error.what()));
    }
}

/// The text comes through the cache each time, which is how `--watch` follows the file.
const Scene& SceneInstances::scene_of(const std::string& name) {
    const System* user = kernel_->running.load(std::memory_order_relaxed);
    const orr_resource held =
        kernel_->resources.acquire(name, scene_text_id, user != nullptr ? user->module : "");
    std::string text(as_text(*static_cast<const orr_bytes*>(held.data)));
    kernel_->resources.release(held.handle);

    Parsed& parsed = parsed_[name];
    if (parsed.scene.name.empty() || parsed.text != text) {
        Scene scene = parse_scene(text, name, kernel_->roots.locate(name).parent_path());
        parsed = {std::move(text), std::move(scene)};
    }
    return parsed.scene;
}

} // namespace orrery
