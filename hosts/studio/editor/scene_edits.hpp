// The editor's changes, as edits of a scene's document.
#pragma once

#include "editing.hpp"

#include <orrery/world.hpp>

namespace orrery::studio {

/// Nothing if the document cannot change it, as when a system made it or an include holds it.
std::optional<EntityKey> key_in(const Scene& scene, Entity entity);

/// The entity that an entry of the document became.
Entity entity_of(const Scene& scene, std::size_t entry);

/// `scene` and `world` were made from the document as it was before any of the changes.
void apply_changes(SceneDocument& document, const Scene& scene, World world,
                   const std::vector<Change>& changes);

/// The entries of entities, the last first. Throws for one that is a part of a prefab.
std::vector<std::size_t> entries_of(const Scene& scene, World world,
                                    const std::vector<Entity>& entities);

/// With their descendants.
void erase_entities(SceneDocument& document, const Scene& scene, World world,
                    const std::vector<Entity>& entities);

/// Lists a folder under `assets`.
void add_root(SceneDocument& document, const Scene& scene, const std::filesystem::path& folder);

} // namespace orrery::studio
