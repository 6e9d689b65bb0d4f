#pragma once

#include "cue.hpp"

#include <orrery/system.hpp>

#include <cstdint>
#include <map>
#include <vector>

namespace orrery::audio {

/// Knows how far each `sound` component has played at any tick that it has seen. The world holds
/// only a sound's file and pitch of the moment, so this remembers when they changed.
class Playheads {
public:
    Playheads(World world, Clips& clips) : sounds_(world), clips_(&clips) {}

    void declare(Access& access) const { sounds_.declare(access); }

    /// After every tick and every jump.
    void observe(const Tick& tick);

    /// For when another world is loaded.
    void forget();

    /// Adds those that have begun, as of the last `observe`.
    void list(std::vector<Cue>& cues) const;

private:
    /// What of a row decides how far its sound has played. It has no entity if the slot is silent.
    struct Setting {
        Entity entity;
        ResourceName file;
        std::uint64_t start_tick = 0;
        float pitch = 0;
        bool loop = false;

        friend bool operator==(const Setting&, const Setting&) = default;
    };

    /// What a slot plays from `tick` until its next mark.
    struct Mark {
        std::uint64_t tick = 0;
        bool by_edit =
            false; ///< It came after its tick was made, so a replay shows it in the next.
        Setting setting;
        std::uint64_t began = 0;
        const Clip* clip = nullptr;
        double seconds = 0; ///< Into the clip, at `tick`.
    };

    /// The first `passed` marks lead to the present, and the rest are of a future that was made
    /// once.
    struct Track {
        std::vector<Mark> marks;
        std::size_t passed = 0;

        [[nodiscard]] const Mark* current() const {
            return passed != 0 ? &marks[passed - 1] : nullptr;
        }
    };

    void look_at(orr_run slots);
    void look_at(const Setting& now, Track& track);
    [[nodiscard]] Setting setting_of(std::uint32_t slot) const;
    [[nodiscard]] bool is_due(const Mark& mark) const;
    [[nodiscard]] double seconds_now(const Mark& mark) const;
    [[nodiscard]] Mark mark_for(const Setting& now, const Mark* before) const;
    void forget_oldest();

    Read<Sound> sounds_;
    Clips* clips_;
    std::map<std::uint32_t, Track> slots_;
    std::size_t mark_count_ = 0;
    std::uint64_t cursor_ = 0;
    std::uint64_t tick_ = 0;
    double dt_ = 0;
    bool jumped_ = false;
    std::uint64_t first_tick_ = UINT64_MAX; ///< Nothing is known of those before.
    std::uint64_t last_marked_tick_ = 0;
};

} // namespace orrery::audio
