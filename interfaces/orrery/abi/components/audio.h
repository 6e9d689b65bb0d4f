/// The rows of the standard tables of sound. <orrery/components/audio.hpp> gives their defaults,
/// ranges and meanings.
#ifndef ORRERY_ABI_COMPONENTS_AUDIO_H
#define ORRERY_ABI_COMPONENTS_AUDIO_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

enum { ORR_BUS_EFFECTS = 0, ORR_BUS_MUSIC, ORR_BUS_SPEECH, ORR_BUS_AMBIENCE, ORR_BUS_MENUS };

typedef struct orr_sound_cone {
    float inner_angle;
    float outer_angle;
    float outer_volume;
} orr_sound_cone;

/// The component "sound".
typedef struct orr_sound_component {
    orr_blob file;
    uint64_t start_tick;
    float volume;
    float pitch;
    float radius;
    float rolloff;
    orr_sound_cone cone;
    uint32_t bus;
    bool loop;
    bool spatial;
    uint8_t padding[6];
} orr_sound_component;

/// The event "play_sound".
typedef struct orr_play_sound {
    orr_blob file;
    orr_entity entity;
    double position[3];
    float volume;
    float pitch;
    float radius;
    float rolloff;
    uint32_t bus;
    bool spatial;
    uint8_t padding[3];
} orr_play_sound;

typedef struct orr_impact_sound {
    orr_blob file;
    float volume;
    float full_impulse;
    float pitch;
    float pitch_spread;
    float radius;
    float rolloff;
    uint32_t bus;
    uint32_t padding;
} orr_impact_sound;

typedef struct orr_listener {
    float volume;
} orr_listener;

typedef struct orr_reverb_zone {
    float half_extents[3];
    float fade;
    float decay;
    float damping;
    float volume;
} orr_reverb_zone;

typedef struct orr_volumes {
    float master;
    float effects;
    float music;
    float speech;
    float ambience;
    float menus;
} orr_volumes;

/// The singleton "audio".
typedef struct orr_audio_settings {
    orr_volumes volume;
    uint32_t voices;
    float speed_of_sound;
    float doppler;
    float muffling;
    uint32_t walls;
} orr_audio_settings;

/// The local singleton "local_audio".
typedef struct orr_local_audio {
    orr_entity listener;
    orr_volumes volume;
} orr_local_audio;

ORR_END_C
#endif
