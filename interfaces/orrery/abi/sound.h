/// The layout of a sound resource, and the decoder of those that are too long to keep as samples.
#ifndef ORRERY_ABI_SOUND_H
#define ORRERY_ABI_SOUND_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_SOUND_ID "orrery.sound/1"
#define ORR_SOUND_DECODER_ID "orrery.sound_decoder/1"

enum { ORR_MAX_SOUND_CHANNELS = 8 };

/// A frame is one sample for each channel, in a WAV file's order. Full scale is 1.
typedef struct orr_sound {
    uint32_t struct_size;
    uint32_t channels; ///< From 1 to ORR_MAX_SOUND_CHANNELS.
    uint32_t rate;     ///< Frames a second; at least 1.
    uint32_t padding;
    uint64_t frames;      ///< At least 1.
    const float* samples; ///< Null if it is streamed.
    orr_bytes file;       ///< If it is streamed: what the decoder reads.
} orr_sound;

/// One reader's place in a streamed sound.
typedef struct orr_sound_stream orr_sound_stream;

/// Any thread, with one at a time on each stream.
typedef struct orr_sound_decoder {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// The sound must live until the stream is closed, which its module does before it stops.
    orr_status (*open)(const struct orr_sound_decoder* self, const orr_sound* sound,
                       orr_sound_stream** stream, orr_error* error);

    /// Writes `count` frames from frame `first` on, all of which the sound must have. It is
    /// quickest where the last call left off.
    orr_status (*read)(const struct orr_sound_decoder* self, orr_sound_stream* stream,
                       uint64_t first, uint32_t count, float* samples, orr_error* error);

    void (*close)(const struct orr_sound_decoder* self, orr_sound_stream* stream);
} orr_sound_decoder;

ORR_END_C
#endif
