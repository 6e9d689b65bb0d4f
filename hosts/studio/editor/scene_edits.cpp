#include "scene_edits.hpp"

#include "references.hpp"

#include "reflection/path.hpp"
#include "scene/scene_origins.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::studio {
namespace {

/// A scene names entities, as their ids change with it.
Value with_names(const std::string& path, const Value& value, World world) {
    return with_references(world, path, value, [world](Entity entity) {
        if (!world.alive(entity)) {
            return std::string();
        }
        if (world.label(entity) == to_string(entity)) {
            throw Error(fmt::format("give entity {} a name, so that the scene can refer to it",
                                    to_string(entity)));
        }
        return world.label(entity);
    });
}

void set_parent(SceneDocument& document, const Scene& scene, World world, const EntityKey& child,
                const Value& value) {
    const auto* name = value.as<std::string>();
    if (name == nullptr || name->empty()) {
        document.set_parent(child, std::nullopt);
        return;
    }
    const Entity parent = parse_entity_id(*name).value_or(world.find(*name));
    const std::optional<EntityKey> key = key_in(scene, parent);
    key ? document.set_parent(child, key)
        : document.set(child, "parent", with_names("parent", value, world));
}

void apply(SceneDocument& document, const Scene& scene, World world, const Change& change) {
    const auto& [entity, path, value] = change;
    if (!entity) {
        value.is_null() ? document.remove_top("settings." + path)
                        : document.set_top("settings." + path, with_names(path, value, world));
        return;
    }
    const EntityKey key = *key_in(scene, entity);
    if (path == "parent" || path == "parent.entity") {
        set_parent(document, scene, world, key, value);
    } else if (value.is_null()) {
        document.remove(key, path);
    } else if (path == "name" || path == "name.text") {
        document.rename(entries_of(scene, world, {entity}).front(), *value.as<std::string>());
    } else {
        document.set(key, path, with_names(path, value, world));
    }
}

} // namespace

std::optional<EntityKey> key_in(const Scene& scene, Entity entity) {
    return entity.generation == 1 && entity.slot < scene.entities.size()
               ? key_of(scene, entity.slot)
               : std::nullopt;
}

Entity entity_of(const Scene& scene, std::size_t entry) {
    for (std::uint32_t slot = 0; slot < scene.entities.size(); ++slot) {
        if (key_of(scene, slot) == EntityKey{entry}) {
            return {slot, 1};
        }
    }
    return {};
}

void apply_changes(SceneDocument& document, const Scene& scene, World world,
                   const std::vector<Change>& changes) {
    for (const Change& change : changes) {
        apply(document, scene, world, change);
    }
}

std::vector<std::size_t> entries_of(const Scene& scene, World world,
                                    const std::vector<Entity>& entities) {
    std::vector<std::size_t> entries;
    for (const Entity entity : entities) {
        const EntityKey key = *key_in(scene, entity);
        if (!key.child.empty()) {
            throw Error(fmt::format("\"{}\" is a part of a prefab; change the prefab's own file",
                                    world.label(entity)));
        }
        entries.push_back(key.entry);
    }
    std::ranges::sort(entries, std::greater{});
    return entries;
}

void erase_entities(SceneDocument& document, const Scene& scene, World world,
                    const std::vector<Entity>& entities) {
    // A child may stand anywhere in the file, so each is found anew once others have gone.
    std::vector<std::string> parents;
    std::vector<std::size_t> leaves;
    for (const Entity entity : entities) {
        const std::size_t entry = entries_of(scene, world, {entity}).front();
        const Value* name = document.entry(entry).find("name");
        name != nullptr ? parents.push_back(*name->as<std::string>()) : leaves.push_back(entry);
    }
    std::ranges::sort(leaves, std::greater{});
    for (const std::size_t entry : leaves) {
        document.erase(entry);
    }
    for (const std::string& name : parents) {
        if (const std::optional<std::size_t> entry = document.find(name)) {
            document.erase(*entry);
        }
    }
}

void add_root(SceneDocument& document, const Scene& scene, const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    const fs::path base =
        fs::absolute(scene.folder.empty() ? "." : scene.folder).lexically_normal();
    std::vector<fs::path> roots = scene.assets;
    roots.push_back(folder);
    Value::List assets;
    for (const fs::path& root : roots) {
        assets.emplace_back(
            fs::absolute(root).lexically_normal().lexically_relative(base).string());
    }
    document.set_top("assets", assets);
}

} // namespace orrery::studio
