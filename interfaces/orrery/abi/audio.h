/// Makes the world heard: on the sound device in each `present` phase, or in memory on request.
/// What is heard comes from the tables of <orrery/abi/components/audio.h>, so only a host calls
/// this. All calls are for between ticks.
#ifndef ORRERY_ABI_AUDIO_H
#define ORRERY_ABI_AUDIO_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_AUDIO_ID "orrery.audio/1"

/// The channels are in a WAV file's order.
enum {
    ORR_SPEAKERS_STEREO = 0,
    ORR_SPEAKERS_HEADPHONES, ///< Two channels, through a head-related transfer function.
    ORR_SPEAKERS_MONO,
    ORR_SPEAKERS_QUAD,
    ORR_SPEAKERS_5_1,
    ORR_SPEAKERS_7_1
};

/// The frames a second of a mix in memory.
#define ORR_MIX_RATE 48000

/// Zero for unknown speakers.
static inline uint32_t orr_channel_count(uint32_t speakers) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): this header is C.
    static const uint8_t counts[] = {2, 2, 1, 4, 6, 8};
    return speakers < sizeof counts ? counts[speakers] : 0;
}

typedef struct orr_audio_counts {
    uint32_t playing; ///< On the device and in memory.
    uint32_t dropped; ///< Audible, and past the limit of voices.
    uint64_t started; ///< Ever, from their beginning or from elsewhere.
} orr_audio_counts;

typedef struct orr_audio {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// From now on, `present` plays the world on the default device, which is opened for the first
    /// sound. The device chooses its speakers, unless they are headphones. If there is none, or it
    /// goes away, that is one warning. A sound that cannot be loaded is one error in the log.
    void (*use_device)(const struct orr_audio* self, uint32_t speakers);

    /// The world's seconds in one real second, which bends every pitch. Zero is silence: a pause.
    void (*set_speed)(const struct orr_audio* self, float speed);

    /// Writes the next `frames` of a mix in memory, and then takes up the world as it now is. So a
    /// host asks for no frames at first, and after each tick for those that the tick lasted. The
    /// same calls on the same world give the same samples, none of them beyond full scale. Other
    /// `speakers` than the last call's begin a new mix. Fails if a sound cannot be loaded.
    orr_status (*mix)(const struct orr_audio* self, uint32_t speakers, uint32_t frames,
                      float* samples, orr_error* error);

    orr_audio_counts (*counts)(const struct orr_audio* self);
} orr_audio;

ORR_END_C
#endif
