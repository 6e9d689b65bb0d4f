#include "workbench.hpp"

#include "timeline/save.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::studio {
namespace {

std::set<std::string> simulating_modules(const Engine& engine) {
    std::set<std::string> names;
    for (const auto& module : engine.modules().all()) {
        if (module->descriptor().kind != ORR_MODULE_PRESENTATION) {
            names.emplace(module->name());
        }
    }
    return names;
}

EngineOptions quiet(EngineOptions options) {
    options.log = [](LogLevel, std::string_view, std::string_view) {};
    return options;
}

} // namespace

Workbench::Workbench(Stage& stage, LogBook& log, OpenScene scene, const Start& start)
    : stage_(&stage), log_(&log), open_(std::move(scene)) {
    listen();
    take_up(start);
}

Workbench::~Workbench() {
    engine().remove_listener(editing_);
    engine().remove_listener(*this);
}

void Workbench::listen() {
    engine().add_listener(*this);
    engine().add_listener(editing_);
    ++restarts_;
}

Renderer Workbench::renderer() {
    const auto* renderer = engine().find<orr_renderer>();
    if (renderer == nullptr) {
        throw Error("the scene has no renderer");
    }
    return Renderer(*renderer);
}

bool Workbench::attempt(const std::function<void()>& deed) {
    try {
        deed();
        return true;
    } catch (const Error& error) {
        notify(LogLevel::error, error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        notify(LogLevel::error, error.what());
    }
    return false;
}

void Workbench::do_what_waits() {
    while (!waiting_.empty()) {
        for (const std::function<void()>& deed : std::exchange(waiting_, {})) {
            attempt(deed);
        }
    }
}

void Workbench::notify(LogLevel level, std::string text) {
    engine().kernel().log.write(level, "", text);
    if (level == LogLevel::info) {
        notices_.push_back({level, std::move(text)});
    }
}

std::vector<Workbench::Notice> Workbench::take_notices() {
    for (const LogBook::Line& line : log_->collect()) {
        if (line.level >= LogLevel::warning) {
            notices_.push_back(
                {line.level, line.source.empty() ? line.text : line.source + ": " + line.text});
        }
    }
    return std::exchange(notices_, {});
}

void Workbench::reset(std::optional<std::uint64_t> seed) {
    later([this, seed] {
        const bool rereads = open_.has_changed_on_disk() && !has_unsaved_changes_;
        OpenScene scene = rereads ? OpenScene(open_.options()) : open_;
        if (seed) {
            scene.set_seed(*seed);
        }
        make_world(std::move(scene), !rereads);
        if (rereads) {
            editing_.forget_all();
        }
    });
}

void Workbench::open(OpenScene scene) {
    make_world(std::move(scene), false);
    editing_.forget_all();
    selection_.set({});
    hidden_layers.clear();
    locked_layers.clear();
    go_to_failure();
}

void Workbench::go_to_failure() {
    if (recorded_failure_.empty()) {
        return;
    }
    const std::uint64_t ticks = std::max(*recorded_end_ - engine().tick(), std::uint64_t{1}) - 1;
    session().request_steps(ticks);
    notify(LogLevel::warning,
           fmt::format("paused at tick {}, before the failure that was recorded\n{}",
                       engine().tick() + ticks, recorded_failure_));
}

void Workbench::use_document(SceneDocument document, const std::vector<std::string>& edited_paths) {
    OpenScene scene = open_;
    scene.set_document(std::move(document));
    for (const std::string& path : edited_paths) {
        scene.drop_overrides_of(path);
    }
    make_world(std::move(scene), true);
    attempt([this] { open_.keep_draft(); });
}

void Workbench::make_world(OpenScene scene, bool may_keep_engine) {
    const Start start = scene.start();
    if (!may_keep_engine || start.engine.load || stage_->is_recording() ||
        !load_in_place(start.engine)) {
        stage_->replace(start.engine);
        listen();
        editing_.world_replaced(engine());
        ++generation_;
    }
    open_ = std::move(scene);
    take_up(start);
}

/// Starting a renderer takes long. So a second engine builds the world, and this one loads it, as
/// it would a client's save.
bool Workbench::load_in_place(const EngineOptions& options) {
    const Engine built(quiet(options));
    if (simulating_modules(built) != simulating_modules(engine()) ||
        built.kernel().roots.folders() != engine().kernel().roots.folders() ||
        built.inexact_module() != nullptr || engine().mid_tick() || options.script) {
        return false;
    }
    session().load(make_save(built));
    return true;
}

void Workbench::take_up(const Start& start) {
    wishes_.hush = true;
    has_unsaved_changes_ = open_.has_unsaved_changes();
    scene_.reset();
    recorded_end_.reset();
    recorded_failure_ = start.failure;
    if (start.recorded_ticks) {
        recorded_end_ = start.first_tick + *start.recorded_ticks;
    }
    if (open_.document() != nullptr) {
        scene_ = start.engine.scene;
        SceneDocument document = *open_.document();
        document.set_vocabulary(SceneVocabulary(engine().reader()));
        open_.set_document(std::move(document));
    }
}

void Workbench::save_scene(const std::filesystem::path& file) {
    if (open_.document() == nullptr) {
        throw Error("a save or a recording has no scene to write; save the moment instead");
    }
    OpenScene saved = open_;
    if (!same_file(file, open_.file())) {
        try {
            saved = open_.moved_to(file, false);
            const Engine trial(quiet(saved.start().engine));
        } catch (const Error&) {
            saved = open_.moved_to(file, true);
        }
    }
    saved.save();
    open_.discard_draft();
    const bool has_moved = saved.file().parent_path() != open_.file().parent_path();
    open_ = std::move(saved);
    has_unsaved_changes_ = false;
    const bool has_edits =
        std::ranges::any_of(engine().journal().entries(), [](const Journal::Entry& entry) {
            return !std::holds_alternative<SetAction>(entry.command);
        });
    if (has_moved && editing_.edits_scene() && !has_edits) {
        make_world(open_, true);
    } else if (has_moved && scene_) {
        scene_ = open_.start().engine.scene;
    }
    if (has_moved) {
        // The documents that undo holds name their files from the old folder.
        editing_.forget_all();
    }

    const SceneOptions& options = open_.options();
    notify(LogLevel::info, fmt::format("Saved the starting scene as {}", file.string()));
    if (has_edits) {
        notify(LogLevel::warning,
               "the edits of this run are not in it; \"Save this moment\" keeps those");
    }
    if (!options.sets.empty() || !options.modules.plugins.empty() ||
        !options.modules.uses.empty()) {
        notify(LogLevel::warning, "what --set, --plugin and --use gave is not in the file");
    }
}

SceneOptions Workbench::options_for(std::string name) const {
    const ModuleOptions& modules = open_.options().modules;
    return {.scene = std::move(name),
            .modules = {
                .threads = modules.threads, .assets = modules.assets, .verbose = modules.verbose}};
}

/// A client's save, or a match's world, is not the scene's.
void Workbench::world_replaced(Engine& /*engine*/) {
    scene_.reset();
    recorded_end_.reset();
    ++generation_;
}

void Workbench::modules_restarted(Engine& /*engine*/, const std::vector<Library>& /*modules*/) {
    ++restarts_;
}

} // namespace orrery::studio
