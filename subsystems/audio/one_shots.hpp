#pragma once

#include "cue.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/system.hpp>

#include <cstdint>
#include <map>
#include <vector>

namespace orrery::audio {

/// Remembers the sounds that events began, tick by tick. An event lasts one tick and its sound
/// longer, so after a seek only this can tell what is still ringing.
class OneShots {
public:
    OneShots(World world, Clips& clips)
        : events_(world), contacts_(world), impact_sounds_(world), bodies_(world), clips_(&clips) {}

    void declare(Access& access) const;

    /// After every tick and every jump. The tick's events replace those that it had before.
    void observe(const Tick& tick);

    /// For when another world is loaded.
    void forget();

    /// Adds those that may be ringing, as of the last `observe`.
    void list(std::vector<Cue>& cues) const;

private:
    struct Moment {
        std::vector<Cue> cues;
        std::uint64_t reach = 0; ///< The last tick at which these, or earlier ones, may ring.
    };

    void add_events(std::vector<Cue>& cues) const;
    void add_impact(const Tick& tick, const ContactEvent& hit, bool of_a,
                    std::vector<Cue>& cues) const;
    void keep(std::vector<Cue> cues);
    [[nodiscard]] std::uint64_t last_tick_of(const Cue& cue) const;

    Read<PlaySound> events_;
    Read<ContactEvent> contacts_;
    Read<ImpactSound> impact_sounds_;
    Read<Body> bodies_;
    Clips* clips_;
    std::map<std::uint64_t, Moment> moments_;
    std::size_t cue_count_ = 0;
    std::uint64_t cursor_ = 0;
    std::uint64_t tick_ = 0;
    double dt_ = 0;
};

} // namespace orrery::audio
