// What a module that runs Lua gets from its engine when it starts.
#pragma once

#include "tables.hpp"

#include <orrery/net.hpp>
#include <orrery/physics.hpp>
#include <orrery/plugin.hpp>
#include <orrery/scene.hpp>
#include <orrery/shell.hpp>

#include <map>
#include <string>
#include <utility>

namespace orrery::script {

/// Remembers for `present` which actions went down or up, however many ticks a frame ran.
class FrameEdges {
public:
    struct Edges {
        bool pressed = false;
        bool released = false;
        std::uint64_t last_tick = 0; ///< Of either.
    };

    /// An action is followed from the first time that it is asked for.
    Edges of(std::string_view action, std::uint32_t player);

    /// A tick that is made again adds only edges after the last that was seen.
    void observe(const orr_input& input, const Tick& tick);
    void end_frame();

private:
    std::map<std::pair<std::string, std::uint32_t>, Edges> followed_;
};

struct Services {
    using Needs = Interfaces<orr_scene>;
    using CanUse = Interfaces<orr_input, orr_physics, orr_net, orr_shell>;

    /// Adds the systems that keep `edges`.
    explicit Services(Setup& setup);

    [[nodiscard]] orr_net_status net_status() const;

    /// What lets a system touch any table that its phase allows.
    static Access all_tables() { return {.flags = ORR_ACCESS_READS_ALL | ORR_ACCESS_WRITES_ALL}; }

    /// The systems that show or play what `present` has written.
    static constexpr std::string_view presenters = "renderer.draw, audio.play, frame_edges";

    Host host;
    Entities world;
    SceneFiles scene_files;
    Read<WorldClock> clock;
    Write<Scripted> scripts;
    Write<LocalScript> local_scripts;
    Write<Signal> signals;
    Write<ScriptTimer> timers;
    FrameEdges edges;

    /// Each is null if nothing provides it.
    const orr_input* input;
    const orr_physics* physics;
    const orr_net* net;
    const orr_shell* shell;
};

} // namespace orrery::script
