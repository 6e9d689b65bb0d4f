// All that the studio's panels share, and their one way to the world.
#pragma once

#include "editing.hpp"
#include "log_book.hpp"
#include "open_scene.hpp"
#include "selection.hpp"

#include "session/session.hpp"

#include <orrery/renderer.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace orrery::studio {

/// What a workbench needs of the program around it.
class Stage {
public:
    Stage() = default;
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    virtual ~Stage() = default;

    virtual Session& session() = 0;

    /// A recording starts again only with a new engine.
    [[nodiscard]] virtual bool is_recording() const = 0;

    /// Puts a new engine, paused, in place of the last. If it throws, nothing has changed.
    virtual void replace(EngineOptions options) = 0;
};

/// Something that one panel asks of another, which takes it.
struct Wishes {
    std::string panel;   ///< To bring to the front, by its title.
    std::string open;    ///< A scene or a file to open, once unsaved work is settled.
    std::string plot;    ///< A path whose history to plot.
    std::string why;     ///< A path whose last change to find.
    bool frame = false;  ///< The view should frame the selection.
    bool reveal = false; ///< The tree should open and scroll to the selection.
    bool quit = false;   ///< The window should close, once unsaved work is settled.
    bool tour = false;   ///< The guided tour should begin.
    bool hush = false;   ///< The errors over the view are of an earlier world or of earlier code.
};

class Workbench final : public EngineListener {
public:
    struct Notice {
        LogLevel level;
        std::string text;
    };

    /// The stage runs the world that `start` describes.
    Workbench(Stage& stage, LogBook& log, OpenScene scene, const Start& start);
    ~Workbench() override;

    /// Between two frames another may take its place, so keep no reference to either.
    Session& session() { return stage_->session(); }
    Engine& engine() { return session().engine(); }
    [[nodiscard]] Renderer renderer();

    /// Goes up whenever the world is made anew: another scene, a reset, an edit of the scene.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    /// Goes up whenever the engine is another, or its modules have been started again.
    [[nodiscard]] std::uint64_t restarts() const { return restarts_; }

    Editing& editing() { return editing_; }
    Selection& selection() { return selection_; }
    LogBook& log() { return *log_; }
    Wishes& wishes() { return wishes_; }
    [[nodiscard]] const OpenScene& open_scene() const { return open_; }

    [[nodiscard]] bool has_unsaved_changes() const { return has_unsaved_changes_; }

    /// The scene as expanded, whose entity N has slot N. Null unless the world came from it.
    [[nodiscard]] const Scene* scene() const { return scene_ ? &*scene_ : nullptr; }

    /// The last tick of the recording that is open, until an edit drops the rest of it.
    [[nodiscard]] std::optional<std::uint64_t> recorded_end() const { return recorded_end_; }

    /// What starts another engine at this world's first tick, with no window and no sound.
    [[nodiscard]] EngineOptions fresh_options() const { return open_.start().engine; }

    /// The editor's own choices, by the names of layers.
    std::set<std::string> hidden_layers;
    std::set<std::string> locked_layers;

    /// Where the view's middle meets the world, for new entities. The viewport keeps it.
    std::function<DVec3()> focus_point = [] { return DVec3{}; };

    /// While it is set, the editor has the keyboard, and the game gets no keys.
    bool has_keyboard = false;

    /// Runs `deed` now. What it throws becomes a notice, and then this returns false.
    bool attempt(const std::function<void()>& deed);

    /// The same between this frame and the next, where the engine may be replaced.
    void later(std::function<void()> deed) { waiting_.push_back(std::move(deed)); }
    void do_what_waits();

    /// Logs it, and shows it over the view.
    void notify(LogLevel level, std::string text);
    std::vector<Notice> take_notices();

    /// Makes the world anew and pauses there, between frames.
    void reset(std::optional<std::uint64_t> seed = {});

    /// These may be called only between frames. If one throws, nothing has changed.
    void open(OpenScene scene);
    void use_document(SceneDocument document, const std::vector<std::string>& edited_paths = {});
    void save_scene(const std::filesystem::path& file);

    /// If the world has just started as a recording of a failure, pauses it one tick before that.
    void go_to_failure();

    /// Options for another file, with those of the command line that are not about one scene.
    [[nodiscard]] SceneOptions options_for(std::string name) const;

    void future_dropped(Engine& /*engine*/) override { recorded_end_.reset(); }
    void world_replaced(Engine& engine) override;
    void reloaded(Engine& /*engine*/, const Journal::Reloaded& /*mark*/) override {
        wishes_.hush = true;
    }
    void modules_restarted(Engine& engine, const std::vector<Library>& modules) override;

private:
    void make_world(OpenScene scene, bool may_keep_engine);
    bool load_in_place(const EngineOptions& options);
    void take_up(const Start& start);
    void listen();

    Stage* stage_;
    LogBook* log_;
    OpenScene open_;
    std::optional<Scene> scene_;
    std::optional<std::uint64_t> recorded_end_;
    std::string recorded_failure_;
    Editing editing_{*this};
    Selection selection_;
    Wishes wishes_;
    std::vector<std::function<void()>> waiting_;
    std::vector<Notice> notices_;
    bool has_unsaved_changes_ = false;
    std::uint64_t generation_ = 0;
    std::uint64_t restarts_ = 0;
};

} // namespace orrery::studio
