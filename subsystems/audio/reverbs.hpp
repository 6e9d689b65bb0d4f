#pragma once

#include "openal.hpp"
#include "soundscape.hpp"

#include <array>
#include <memory>
#include <optional>
#include <span>

namespace orrery::audio {

/// How much of a voice goes to which reverberator.
struct Send {
    ALint slot = AL_EFFECTSLOT_NULL;
    float gain = 0;

    friend bool operator==(Send, Send) = default;
};

/// A reverberator for each of the zones nearest to the listener. Its device must be current.
class Reverbs {
public:
    /// `rooms` are nearest first. The tail of one that is no longer among them ends at once.
    void follow(std::span<const Room> rooms);

    /// To the zone around the sound, or else the one around the listener.
    [[nodiscard]] Send send_for(const Heard& heard) const;

private:
    struct Reverb {
        std::unique_ptr<AlSlot> slot; ///< Made when first needed, as even an idle one takes time.
        std::optional<Room> room;
    };

    void tune(Reverb& reverb, const Room& room) const;

    AlEffect effect_;
    std::array<Reverb, 4> reverbs_;
    std::size_t live_ = 0;
};

} // namespace orrery::audio
