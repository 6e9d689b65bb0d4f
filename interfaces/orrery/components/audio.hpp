// The standard tables of sound. <orrery/abi/components/audio.h> has them for C, and
// docs/guides/audio.md says what they do.
#pragma once

#include <orrery/reflect.hpp>

#include <cstdint>

namespace orrery {

enum class Bus : std::uint32_t { effects, music, speech, ambience, menus };
ORRERY_ENUM(Bus, effects, music, speech, ambience, menus);

/// Narrows a sound to the directions around its entity's -Z. The angles are from that axis.
struct SoundCone {
    float inner_angle = pi; ///< Within it, the volume is full.
    float outer_angle = pi; ///< Here the volume has fallen to `outer_volume`.
    float outer_volume = 0;
};
ORRERY_STRUCT(SoundCone, (inner_angle, .min = 0, .max = 3.1416),
              (outer_angle, .min = 0, .max = 3.1416), (outer_volume, .min = 0, .max = 1));

/// Plays from its entity. With no `transform`, it has no place and plays as its file has it.
struct Sound {
    ResourceName file; ///< A sound file or a recipe.

    /// When it begins; zero is when the entity got this file. Set it to the present tick to play
    /// the sound again.
    std::uint64_t start_tick = 0;

    float volume = 1;
    float pitch = 1;  ///< A factor. At 2 it also plays twice as fast.
    float radius = 1; ///< Within it, distance does not lower the volume.

    /// Beyond the radius, the volume is multiplied by
    /// `radius / (radius + rolloff * (distance - radius))`.
    float rolloff = 1;

    SoundCone cone;
    Bus bus = Bus::effects; ///< Which of `audio.volume` applies.
    bool loop = false;
    bool spatial = true; ///< If not, the file's channels go straight to their speakers.
    Padding<6> padding;
};
ORRERY_REFLECT(Sound, "sound", ORR_TABLE_COMPONENT, 0, file, start_tick,
               (volume, .min = 0, .max = 16), (pitch, .min = 0.01, .max = 16), (radius, .above = 0),
               (rolloff, .min = 0), cone, bus, loop, spatial, padding);

/// Emit it to play a sound once. The fields that `sound` has too mean the same.
struct PlaySound {
    ResourceName file;
    Entity entity;  ///< It is heard from there while the entity lives, then from where it began.
    DVec3 position; ///< With no entity, it is heard from here.
    float volume = 1;
    float pitch = 1;
    float radius = 1;
    float rolloff = 1;
    Bus bus = Bus::effects;
    bool spatial = true;
    Padding<3> padding;
};
ORRERY_REFLECT(PlaySound, "play_sound", ORR_TABLE_EVENT, 0, file, entity, position, volume, pitch,
               radius, rolloff, bus, spatial, padding);

/// Plays once for each "hit" of its collider, or of any collider of its body, from the point of
/// contact. The fields that `sound` has too mean the same.
struct ImpactSound {
    ResourceName file;
    float volume = 1;
    float full_impulse = 1000; ///< In newton seconds. A weaker hit is quieter in proportion.
    float pitch = 1;
    float pitch_spread = 0; ///< Each hit's pitch strays by up to this share, the same on each run.
    float radius = 1;
    float rolloff = 1;
    Bus bus = Bus::effects;
    Padding<4> padding;
};
ORRERY_REFLECT(ImpactSound, "impact_sound", ORR_TABLE_COMPONENT, 0, file,
               (volume, .min = 0, .max = 16), (full_impulse, .above = 0),
               (pitch, .min = 0.01, .max = 16), (pitch_spread, .min = 0, .max = 0.9),
               (radius, .above = 0), (rolloff, .min = 0), bus, padding);

/// Hears the world, facing -Z with +X to its right.
struct Listener {
    float volume = 1; ///< Scales all that it hears.
};
ORRERY_REFLECT(Listener, "listener", ORR_TABLE_COMPONENT, 0, (volume, .min = 0, .max = 16));

/// A box around its entity, in which sounds leave a tail.
struct ReverbZone {
    Vec3 half_extents{5, 5, 5};
    float fade = 1;        ///< How far outside the box it dies away.
    float decay = 1.5F;    ///< The seconds in which the tail falls by 60 dB.
    float damping = 0.25F; ///< The share by which the highs die sooner.
    float volume = 0.5F;   ///< Of the tail.
};
ORRERY_REFLECT(ReverbZone, "reverb_zone", ORR_TABLE_COMPONENT, 0, (half_extents, .above = 0),
               (fade, .min = 0), (decay, .min = 0.1, .max = 20), (damping, .min = 0, .max = 0.9),
               (volume, .min = 0, .max = 1));

/// The volume of all sound, and of each bus.
struct Volumes {
    float master = 1;
    float effects = 1;
    float music = 1;
    float speech = 1;
    float ambience = 1;
    float menus = 1;
};
ORRERY_STRUCT(Volumes, (master, .min = 0, .max = 16), (effects, .min = 0, .max = 16),
              (music, .min = 0, .max = 16), (speech, .min = 0, .max = 16),
              (ambience, .min = 0, .max = 16), (menus, .min = 0, .max = 16));

/// How the scene's sound is mixed.
struct AudioSettings {
    Volumes volume;
    std::uint32_t voices = 64;        ///< Past this many at once, the least audible are dropped.
    float speed_of_sound = 343;       ///< For the Doppler effect.
    float doppler = 1;                ///< Scales that effect. Zero turns it off.
    float muffling = 0.9F;            ///< The share of the highs that a wall takes.
    std::uint32_t walls = UINT32_MAX; ///< The collider layers that muffle.
};
ORRERY_REFLECT(AudioSettings, "audio", ORR_TABLE_SINGLETON, 0, volume,
               (voices, .min = 1, .max = 512), (speed_of_sound, .min = 1),
               (doppler, .min = 0, .max = 16), (muffling, .min = 0, .max = 1), walls);

/// This player's own choices, which are no part of the world.
struct LocalAudio {
    Entity listener; ///< In place of the scene's.
    Volumes volume;  ///< They multiply the scene's.
};
ORRERY_REFLECT(LocalAudio, "local_audio", ORR_TABLE_SINGLETON, ORR_TABLE_LOCAL, listener, volume);

} // namespace orrery
