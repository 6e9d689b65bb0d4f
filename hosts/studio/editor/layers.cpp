#include "layers.hpp"

#include <orrery/components/layer.hpp>
#include <orrery/table.hpp>

#include <algorithm>

namespace orrery::studio {
namespace {

/// Finding a table by its name is quicker than offering its schema.
template <class T> Read<T> standard(World world) {
    return {world, world.abi().find_table(&world.abi(), schema_of<T>.name)};
}

} // namespace

std::string_view layer_of(World world, Entity entity) {
    const auto layers = standard<SceneLayer>(world);
    const auto parents = standard<Parent>(world);
    while (entity) {
        if (const SceneLayer* own = layers.find(entity); own != nullptr && own->name.blob != 0) {
            return world.text(own->name);
        }
        const Parent* parent = parents.find(entity);
        entity = parent != nullptr ? parent->entity : Entity{};
    }
    return {};
}

bool is_in_layers(World world, Entity entity, const std::set<std::string>& layers) {
    return !layers.empty() && layers.contains(std::string(layer_of(world, entity)));
}

std::vector<Entity> entities_in_layers(World world, const std::set<std::string>& layers) {
    std::vector<Entity> found;
    if (layers.empty()) {
        return found;
    }
    const auto own = standard<SceneLayer>(world);
    own.each([&](std::uint32_t slot, const SceneLayer& layer) {
        if (layer.name.blob != 0 && layers.contains(std::string(world.text(layer.name)))) {
            found.push_back(world.entity_at(slot));
        }
    });
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const Entity child : world.children(found[next])) {
            if (const SceneLayer* layer = own.find(child);
                layer == nullptr || layer->name.blob == 0) {
                found.push_back(child);
            }
        }
    }
    std::ranges::sort(found);
    return found;
}

} // namespace orrery::studio
