// Every change that the editor makes, and undoing it.
//
// At tick 0, while paused, a change to the scene's own entities and settings goes into the scene's
// document, and the world is made again from that. Any other is a command in the journal, as a
// remote client's is. Undoing that takes it out, and runs the ticks since then again.
#pragma once

#include "engine/engine_listener.hpp"
#include "scene/scene_document.hpp"

#include <orrery/fields.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace orrery::studio {

class Workbench;

struct Change {
    Entity entity; ///< None for a singleton.

    /// Without the entity: "transform.position", "physics.gravity", "name", "collider".
    std::string path;

    /// As a scene gives it, and an entity by its id or name. Null for a whole component removes it.
    Value value;
};

class Editing final : public EngineListener {
public:
    explicit Editing(Workbench& workbench) : bench_(&workbench) {}

    /// Whether changes go into the scene now, and whether that holds this entity.
    [[nodiscard]] bool edits_scene() const;
    [[nodiscard]] bool is_in_scene(Entity entity) const;

    /// Applies the changes at once, as one step of a gesture such as a drag. If it throws, with a
    /// reason for the user, nothing has changed. References to rows end.
    void change(const std::vector<Change>& changes);

    /// Ends the gesture, if there is one, as one thing to undo. The label is as in "Undo LABEL".
    void finish(std::string label);
    void cancel();

    /// A whole gesture.
    void set(std::string label, const std::vector<Change>& changes);

    /// These happen between this frame and the next, and a failure becomes a notice.

    /// In the scene, the component's module is loaded if need be.
    void attach(std::vector<Entity> entities, std::string component, Value fields);

    /// A table of components, perhaps with a `prefab`; its `name` is made unique. It is selected.
    /// `folder` is one more root that its files need, if any.
    void add(Value entity, std::filesystem::path folder = {});

    /// Tables of components with no names, as one thing to undo.
    void add_all(std::string label, Value::List entities);

    /// With their descendants. The copies are selected.
    void duplicate(std::vector<Entity> entities);
    void erase(std::vector<Entity> entities);

    /// They keep their places in the world. With no parent they become roots.
    void set_parent(std::vector<Entity> entities, Entity parent);

    /// Takes another document, such as a draft that outlasted a crash.
    void replace_document(std::string label, SceneDocument document);

    void undo();
    void redo();

    /// Empty if there is nothing to undo or to redo.
    [[nodiscard]] std::string undo_label() const { return done_.empty() ? "" : done_.back().label; }
    [[nodiscard]] std::string redo_label() const {
        return undone_.empty() ? "" : undone_.back().label;
    }

    /// Whether entities have been edited in this run since it was last saved. The playground's
    /// toys, which are settings and `add_all`, do not count.
    [[nodiscard]] bool has_unsaved_commands() const;
    void note_run_saved();

    /// For another scene.
    void forget_all();

    void future_dropped(Engine& engine) override;
    void world_replaced(Engine& engine) override;

private:
    struct Step {
        std::string label;

        /// For a change of the scene: the document on the other side of it.
        std::optional<SceneDocument> document;

        /// For commands: their numbers in the journal and, while undone, themselves.
        std::vector<std::size_t> numbers;
        Script entries;
        bool is_unsaved_work = false;
    };

    Entity submit(Command command);
    void in_journal(std::string label, const std::function<void()>& submit_all);
    void in_scene(std::string label, const std::function<void(SceneDocument&)>& edit,
                  const std::vector<std::string>& paths = {});
    std::vector<Entity> spawn_copies(const std::vector<Entity>& tops);
    void keep(Step step);
    void move_step(std::vector<Step>& from, std::vector<Step>& to);
    void take_out(Step& step);
    void put_back(Step& step);
    void revise(std::size_t first, const Script& entries);
    [[nodiscard]] bool all_in_scene(const std::vector<Entity>& entities) const;

    Workbench* bench_;
    std::vector<Step> done_;
    std::vector<Step> undone_;
    Step gesture_;
    std::vector<Change> gesture_changes_; ///< The newest for each path, oldest first.
    bool is_revising_ = false;
};

} // namespace orrery::studio
