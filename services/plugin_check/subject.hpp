#pragma once

#include "check_plugin.hpp"

#include "engine/engine.hpp"
#include "verification/worker_link.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace orrery::plugin_check {

/// Tells the first process what is about to happen, so that it can say where a crash or a hang was.
class Progress final : public EngineListener {
public:
    Progress() = default;
    explicit Progress(const Link& link) : link_(&link) {}

    void say(std::string_view doing) const;

    void starting(Engine& engine) override;
    void before_tick(Engine& engine) override;
    void after_system(Engine& engine, const System& system) override;

private:
    void announce(const System* system, std::uint64_t tick) const;

    const Link* link_ = nullptr;
};

/// Loads the plugin under test, or has it made.
Library open_plugin(const Request& request);

/// The plugin under test, in a worker, and the ways to make an engine that has it.
class Subject {
public:
    Subject(const Request& request, Progress& progress);

    [[nodiscard]] const Request& request() const { return *request_; }
    [[nodiscard]] const Progress& progress() const { return *progress_; }
    [[nodiscard]] const std::string& name() const { return name_; }

    /// Whether it is made of a file, and is no library.
    [[nodiscard]] bool is_made() const { return !project_.empty(); }

    /// Only until `let_go`.
    [[nodiscard]] const orr_module& descriptor() const { return library_->descriptor(); }
    void let_go() { library_.reset(); }

    /// The plugin in its role, or as a plugin, with what it depends on. It has one thread, and logs
    /// only errors.
    [[nodiscard]] EngineOptions options_for(Scene scene) const;

    /// The same for the scene of the checks, with `progress` listening.
    [[nodiscard]] EngineOptions options() const;
    [[nodiscard]] EngineOptions options_for_gates() const;

    /// The scene that was asked for, is named after the plugin, or is its game. Empty if there is
    /// none.
    [[nodiscard]] std::filesystem::path scene_file() const;

    /// Where the `run` check leaves the scene that it made, for the checks after it.
    [[nodiscard]] static std::filesystem::path made_scene_file();

    /// Whether it needs OpenGL, itself or through the renderer.
    [[nodiscard]] bool draws() const;

    /// Starts the modules and builds the scene, and runs no system. Returns the name of a module
    /// among them that is inexact; empty if none is.
    [[nodiscard]] std::string inexact_module() const;

    /// Why its runs need not repeat bit for bit; empty if they must.
    [[nodiscard]] std::string waiver_of_exactness() const;

    /// The role whose interface it provides; empty if there is none.
    [[nodiscard]] std::string_view role() const;

private:
    [[nodiscard]] Scene scene() const;
    [[nodiscard]] bool needs(std::string_view interface) const;

    const Request* request_;
    Progress* progress_;
    std::optional<Library> library_;
    std::string name_;
    std::filesystem::path project_; ///< The folder that its maker was given.
};

/// Runs ticks, each followed by a frame.
void play(Engine& engine, std::uint64_t ticks);

} // namespace orrery::plugin_check
