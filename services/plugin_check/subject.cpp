#include "subject.hpp"

#include "checks.hpp"

#include "engine/module_location.hpp"
#include "kernel/files.hpp"

#include <orrery/abi/animation.h>
#include <orrery/abi/audio.h>
#include <orrery/abi/geometry.h>
#include <orrery/abi/gl_instances.h>
#include <orrery/abi/input.h>
#include <orrery/abi/physics.h>
#include <orrery/abi/renderer.h>
#include <orrery/abi/sound.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace orrery::plugin_check {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> interfaces_of_roles{
    {{"state", ORR_STATE_ID},
     {"input", ORR_INPUT_ID},
     {"physics", ORR_PHYSICS_ID},
     {"animation", ORR_ANIMATION_ID},
     {"audio", ORR_AUDIO_ID},
     {"renderer", ORR_RENDERER_ID}}};

/// Ends the making of an engine before its first system.
class Doorstep final : public EngineListener {
public:
    struct Reached {
        std::string inexact_module;
    };

    void starting(Engine& engine) override {
        const Module* inexact = engine.inexact_module();
        throw Reached{std::string(inexact != nullptr ? inexact->name() : "")};
    }
};

} // namespace

void Progress::say(std::string_view doing) const {
    if (link_ != nullptr) {
        link_->send(Signal::progress, doing);
    }
}

void Progress::announce(const System* system, std::uint64_t tick) const {
    say(system != nullptr ? fmt::format("in system {} at tick {}", system->full_name, tick)
                          : fmt::format("in an observer, a frame or a stop after tick {}", tick));
}

void Progress::starting(Engine& engine) {
    const auto systems = engine.kernel().schedule.phase(ORR_PHASE_STARTUP);
    announce(systems.empty() ? nullptr : systems.front(), engine.tick());
}

void Progress::before_tick(Engine& engine) {
    announce(engine.next_system(), engine.tick() + 1);
}

void Progress::after_system(Engine& engine, const System& system) {
    // The engine does not say what is next while its listeners hear of a system.
    bool passed = false;
    const std::uint32_t last =
        system.abi.phase == ORR_PHASE_STARTUP ? ORR_PHASE_STARTUP : ORR_PHASE_REACT;
    for (std::uint32_t phase = system.abi.phase; phase <= last; ++phase) {
        for (const System* other : engine.kernel().schedule.phase(phase)) {
            if (std::exchange(passed, other == &system)) {
                announce(other, engine.tick());
                return;
            }
        }
    }
    announce(nullptr, engine.tick());
}

Library open_plugin(const Request& request) {
    return open_module_file(request.plugin, request.scene.empty() ? project_of(request.plugin)
                                                                  : request.scene.parent_path());
}

Subject::Subject(const Request& request, Progress& progress)
    : request_(&request), progress_(&progress), library_(open_plugin(request)),
      name_(library_->name()), project_(library_->folder()) {}

std::string_view Subject::role() const {
    for (const auto& [role, interface] : interfaces_of_roles) {
        if (lists(descriptor().provides, interface)) {
            return role;
        }
    }
    return "";
}

bool Subject::needs(std::string_view interface) const {
    return lists(descriptor().needs, interface);
}

bool Subject::draws() const {
    return needs(ORR_GL_ID) || needs(ORR_RENDERER_ID) || needs(ORR_GEOMETRY_ID) ||
           needs(ORR_GL_INSTANCES_ID);
}

EngineOptions Subject::options_for(Scene scene) const {
    // The scene may name the plugin too, and that could find another build of it.
    std::erase_if(scene.plugins,
                  [this](const Mention& plugin) { return fs::path(plugin.text).stem() == name_; });
    if (is_made() && scene_file().empty()) {
        scene.folder = project_;
    }
    EngineOptions options = request_->lay_over({.scene = std::move(scene)});
    options.threads = 1;
    options.log = standard_error_sink(LogLevel::error);

    const Mention self{request_->plugin.string(), "check-plugin"};
    if (role().empty()) {
        options.scene.plugins.push_back(self);
    } else {
        options.scene.uses[std::string(role())] = self;
    }
    if (role() == "audio" || needs(ORR_AUDIO_ID) || needs(ORR_SOUND_DECODER_ID)) {
        options.roles.emplace_back("audio");
    }
    if (role() == "renderer" || draws()) {
        options.roles.emplace_back("renderer");
        options.interfaces.emplace(ORR_GL_ID, request_->context);
    }
    return options;
}

EngineOptions Subject::options() const {
    progress_->say("while the modules started");
    EngineOptions options = options_for(scene());
    options.listeners.push_back(progress_);
    return options;
}

EngineOptions Subject::options_for_gates() const {
    EngineOptions result = options();
    result.threads = request_->lay_over({}).threads;
    return result;
}

fs::path Subject::scene_file() const {
    if (!request_->scene.empty()) {
        return request_->scene;
    }
    const std::string own = name_ + ".toml";
    for (const fs::path& file : {request_->plugin.parent_path() / own,
                                 is_made() ? project_ / game_file : scene_folder() / own}) {
        if (fs::is_regular_file(file)) {
            return file;
        }
    }
    return {};
}

fs::path Subject::made_scene_file() {
    const char* folder = std::getenv(folder_variable);
    return fs::path(folder != nullptr ? folder : ".") / "made.toml";
}

Scene Subject::scene() const {
    if (const fs::path file = scene_file(); !file.empty()) {
        return read_scene(file, {scene_folder()});
    }
    const bool made = fs::exists(made_scene_file());
    return parse_scene(made ? read_file(made_scene_file()) : "", "the made scene", ".");
}

std::string Subject::inexact_module() const {
    Doorstep doorstep;
    EngineOptions stopping = options();
    stopping.listeners = {&doorstep};
    try {
        const Engine engine(std::move(stopping));
    } catch (const Doorstep::Reached& reached) {
        return reached.inexact_module;
    }
    return "";
}

std::string Subject::waiver_of_exactness() const {
    if (descriptor().kind == ORR_MODULE_INEXACT) {
        return "an inexact module keeps state outside tables";
    }
    if (descriptor().kind == ORR_MODULE_PRESENTATION) {
        return "a presentation module changes no hash";
    }
    const std::string other = inexact_module();
    return other.empty() ? "" : fmt::format("it runs with \"{}\", which is inexact", other);
}

void play(Engine& engine, std::uint64_t ticks) {
    for (std::uint64_t made = 0; made < ticks; ++made) {
        engine.step();
        engine.present(1, 1.0F / static_cast<float>(engine.clock().tick_rate));
    }
}

} // namespace orrery::plugin_check
