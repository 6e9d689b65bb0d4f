/// The host's OpenGL 4.5 core context. It outlives every module.
///
/// All modules of an engine share it, so each sets the state that it relies on before it draws.
#ifndef ORRERY_ABI_GL_H
#define ORRERY_ABI_GL_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_GL_ID "orrery.gl/1"

// NOLINTNEXTLINE(modernize-redundant-void-arg): in C, empty brackets are no prototype.
typedef void (*orr_gl_function)(void);

/// In pixels.
typedef struct orr_size {
    uint32_t width;
    uint32_t height;
} orr_size;

/// In pixels, from the bottom left corner.
typedef struct orr_offset {
    int32_t x;
    int32_t y;
} orr_offset;

typedef struct orr_gl {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Makes the context current on the simulation thread. Call it before each piece of work, since
    /// another engine may have used the thread. The first call may make the context, and fail.
    orr_status (*make_current)(const struct orr_gl* self, orr_error* error);

    /// After `make_current`. Null if there is no such function. It serves this context only.
    orr_gl_function (*find_function)(const struct orr_gl* self, orr_str name);

    /// The size of the picture in framebuffer 0, which the host shows after `present`. Zero if
    /// there is no window or it cannot be seen.
    orr_size (*window_size)(const struct orr_gl* self);

    /// Where that picture starts. The rest of the window is the host's. Null means zero.
    orr_offset (*window_offset)(const struct orr_gl* self);
} orr_gl;

ORR_END_C
#endif
