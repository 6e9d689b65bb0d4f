#include "entity_origin.hpp"

#include "scene/scene_origins.hpp"

namespace orrery::studio {

Origin origin_of(const Scene* scene, Entity entity) {
    if (scene == nullptr || scene->origins == nullptr) {
        return {};
    }
    const SceneOrigins& origins = *scene->origins;
    if (entity.generation != 1 || entity.slot >= origins.entities.size()) {
        return {false, true, "Not in the scene's file, so not saved with it."};
    }
    const EntityOrigin& origin = origins.entities[entity.slot];
    if (origin.file != 0) {
        return {origin.use != 0, true,
                "From the include " +
                    std::filesystem::path(origins.files[origin.file].name).filename().string() +
                    ", so its edits are not saved."};
    }
    if (origin.use == 0) {
        return {};
    }
    if (!origin.child) {
        return {true, true, "A part of a prefab with no name, so its edits are not saved."};
    }
    return {true, false,
            origin.child->empty() ? "An instance of a prefab. Edits override the prefab."
                                  : "A part of a prefab. Edits override the prefab."};
}

} // namespace orrery::studio
