// A scene file as its author wrote it: unexpanded, with its comments and layout. An editor changes
// the document, and makes a new `Scene` of it. `Scene::origins` leads back from each entity.
#pragma once

#include "scene.hpp"
#include "scene_blocks.hpp"
#include "scene_vocabulary.hpp"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// An `[[entity]]` of a document, or if it is an instance, perhaps one of its prefab's entities.
struct EntityKey {
    std::size_t entry = 0;
    std::string child;

    friend bool operator==(const EntityKey&, const EntityKey&) = default;
};

/// Nothing if it comes from an include, or is a prefab's entity that has no name.
std::optional<EntityKey> key_of(const Scene& scene, std::size_t entity);

/// A copy is cheap, as it shares the text, so copies can serve for undo.
///
/// An edit that throws has changed nothing. Whether a value fits its field is found out only by an
/// engine that is given the scene. A path is as in a scene, without an entity: "collider",
/// "transform.position.y", "rope.knots[2].tied_to".
class SceneDocument {
public:
    /// These throw only if the text is no TOML with a list of entities, so that other mistakes can
    /// be mended. The arguments are as for `read_scene` and `parse_scene`.
    explicit SceneDocument(const std::filesystem::path& file,
                           std::vector<std::filesystem::path> more_roots = {});
    SceneDocument(std::string_view content, std::string name, std::filesystem::path folder,
                  std::vector<std::filesystem::path> more_roots = {});

    /// With one, edits leave out defaults, and find the references in every component.
    void set_vocabulary(SceneVocabulary vocabulary);

    /// What to save. It is what was read, but for the lines that edits have changed.
    [[nodiscard]] std::string text() const { return blocks_.text(); }

    /// The same scene written anew: in a fixed order, without comments, and without the defaults of
    /// entities that are no instances.
    [[nodiscard]] std::string tidy_text() const;

    /// Reads the includes and prefabs from their files. The lines are those of `text`.
    [[nodiscard]] Scene scene() const;

    [[nodiscard]] std::size_t entry_count() const { return blocks_.entry_count(); }
    [[nodiscard]] const Value& entry(std::size_t index) const { return blocks_.entry(index); }
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

    /// A table changes the fields that it names. A field that becomes what its default or its
    /// prefab makes it anyway is left out.
    void set(const EntityKey& entity, std::string_view path, const Value& value);

    /// A field goes back to its default. What a prefab gives is listed under `remove`.
    void remove(const EntityKey& entity, std::string_view path);

    /// Goes back to what the prefab gives.
    void revert(const EntityKey& entity, std::string_view path);

    /// The path starts at the top of the file: "seed", "settings.physics.gravity", "actions.jump".
    void set_top(std::string_view path, const Value& value);
    void remove_top(std::string_view path);

    /// After the last. It is a table of components, perhaps with a `name` and a `prefab`.
    std::size_t add(const Value& entity);

    /// Copies it and its descendants to just after the last of them, with new names such as
    /// "ball_2". References among them go to the copies. Returns the entry of its own copy.
    std::size_t duplicate(std::size_t entry);

    /// With its descendants. Other references to them become empty.
    void erase(std::size_t entry);

    /// The references in this document follow; those in its includes and prefabs do not.
    void rename(std::size_t entry, const std::string& name);

    /// A parent that has no name is given one. The transform stays as it is written, so a caller
    /// that wants the entity to keep its place sets that too.
    void set_parent(const EntityKey& entity, const std::optional<EntityKey>& parent);

private:
    template <class Edit> auto all_or_nothing(const Edit& edit);

    [[nodiscard]] Scene scene_of(const std::string& text) const;

    /// What the includes give, and this entry alone if there is one.
    [[nodiscard]] Scene scene_with(const Value* entry) const;

    /// The components that the prefab gives, less what the instance removes.
    [[nodiscard]] Value inherited(const EntityKey& entity) const;
    [[nodiscard]] Value own(const EntityKey& entity) const;
    void set_own(const EntityKey& entity, const Value& components);

    [[nodiscard]] Value tidied(const Value& entity) const;
    [[nodiscard]] std::vector<std::size_t> with_descendants(std::size_t entry) const;
    void check_name_is_free(const Value& name) const;
    void rename_references(const SceneVocabulary::Renamer& rename);

    std::string name_;
    std::filesystem::path folder_;
    std::filesystem::path file_;
    std::vector<std::filesystem::path> more_roots_;
    std::shared_ptr<const SceneVocabulary> vocabulary_;
    SceneBlocks blocks_;
};

template <class Edit> auto SceneDocument::all_or_nothing(const Edit& edit) {
    SceneBlocks before = blocks_;
    try {
        return edit();
    } catch (...) {
        blocks_ = std::move(before);
        throw;
    }
}

} // namespace orrery
