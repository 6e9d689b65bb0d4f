/// Lets a batch of <orrery/abi/geometry.h> draw from a plugin's own buffer in the context of
/// <orrery/abi/gl.h>, so that what a compute shader writes is never read back. Only a renderer that
/// draws in that context provides it.
#ifndef ORRERY_ABI_GL_INSTANCES_H
#define ORRERY_ABI_GL_INSTANCES_H

#include <orrery/abi/geometry.h>

ORR_BEGIN_C

#define ORR_GL_INSTANCES_ID "orrery.gl_instances/1"

/// The buffers stay the plugin's, and must live until the batch is removed or given others. The
/// renderer sets the memory barrier that it needs.
typedef struct orr_gl_instance_source {
    uint32_t struct_size;
    uint32_t buffer; ///< Holds an array of `orr_instance`.
    uint64_t offset; ///< Of the first, in bytes; a multiple of four.

    /// If not zero, a buffer that holds how many instances to draw, as a 32-bit number at
    /// `count_offset`. That must not exceed the `count` with which the batch is shown.
    uint32_t count_buffer;
    uint32_t count_offset;

    /// Around all that is drawn, from the batch's origin. It serves culling and shadows.
    orr_bounds bounds;
} orr_gl_instance_source;

typedef struct orr_gl_instances {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Whenever <orrery/abi/geometry.h> may be called. From now on the batch ignores its own
    /// instances, so its capacity may be zero. Fails if a name is no buffer, or if the buffer is
    /// too small for what the batch shows.
    orr_status (*draw_from)(const struct orr_gl_instances* self, orr_geometry_handle batch,
                            const orr_gl_instance_source* source, orr_error* error);
} orr_gl_instances;

ORR_END_C
#endif
