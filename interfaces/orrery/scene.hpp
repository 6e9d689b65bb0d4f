// Makes the entities of a scene file inside a tick. The plugin lists `orr_scene` in its `Needs`.
#pragma once

#include <orrery/abi/scene.h>
#include <orrery/host.hpp>
#include <orrery/world.hpp>

#include <bit>
#include <string_view>
#include <vector>

ORRERY_INTERFACE(orr_scene, ORR_SCENE_ID);

namespace orrery {

/// <orrery/abi/scene.h> has the contract.
class SceneFiles {
public:
    explicit SceneFiles(Host host)
        : world_(host.get<orr_state>()), scene_(&host.get<orr_scene>()) {}

    static void declare(Access& access) { access.flags |= ORR_ACCESS_WRITES_ALL; }

    /// Returns the entities in the file's order.
    std::vector<Entity> instantiate(std::string_view file, const Transform& placement = {},
                                    std::uint32_t flags = 0) const {
        const orr_scene_instance instance{sizeof instance, flags, to_abi(file),
                                          std::bit_cast<orr_transform>(placement)};
        orr_run slots{};
        call(*scene_, &orr_scene::instantiate, &instance, &slots);
        std::vector<Entity> entities(slots.count);
        for (std::uint32_t index = 0; index < slots.count; ++index) {
            entities[index] = world_.entity_at(slots.first + index);
        }
        return entities;
    }

    /// Throws unless the world's scene declares the action.
    void check_action(std::string_view action) const {
        call(*scene_, &orr_scene::check_action, to_abi(action));
    }

private:
    World world_;
    const orr_scene* scene_;
};

} // namespace orrery
