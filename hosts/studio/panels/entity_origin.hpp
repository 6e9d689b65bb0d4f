// Where an entity comes from, which decides whether its edits can be saved with the scene.
#pragma once

#include <orrery/fields.hpp>

#include <string>

namespace orrery {
struct Scene;
}

namespace orrery::studio {

struct Origin {
    bool is_of_prefab = false;
    bool is_outside_scene = false;
    std::string explanation; ///< Empty for a plain entity of the scene.
};

/// Nothing is told of a world that has no scene.
Origin origin_of(const Scene* scene, Entity entity);

} // namespace orrery::studio
